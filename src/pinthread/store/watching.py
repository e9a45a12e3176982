"""Wait for changes to files and folders."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pinthread.store.listing import is_clutter

QUIET_MS = 500
"""A file that is being saved or copied changes many times. Wait for this long a pause."""


def changes(roots: Sequence[Path], library: Path) -> Iterator[None]:
    """Yield as soon as the watch has begun, and then after each burst of changes."""
    from watchfiles import watch
    from watchfiles._rust_notify import WatchfilesRustInternalError

    def matters(_: object, path: str) -> bool:
        changed = Path(path)
        below = (changed.relative_to(root) for root in roots if changed.is_relative_to(root))
        is_ours = changed.is_relative_to(library)
        return not is_ours and any(not any(map(is_clutter, rest.parts)) for rest in below)

    while True:
        # A watch stays with the thing, not the name. So it starts again when a drive comes back,
        # or an editor replaces a file.
        identities = _identities(roots)
        present = [root for root, identity in zip(roots, identities, strict=True) if identity]
        if not present:
            yield
            while identities == _identities(roots):
                time.sleep(1)
            continue
        events = watch(
            *present,
            watch_filter=matters,
            step=QUIET_MS,
            debounce=60_000,
            rust_timeout=1000,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        with suppress(WatchfilesRustInternalError):  # Raised at a name that is not valid Unicode.
            for number, changed in enumerate(events):
                if identities != _identities(roots):
                    break
                if changed or not number:
                    yield


def _identities(roots: Sequence[Path]) -> list[tuple[int, int] | None]:
    def identity(root: Path) -> tuple[int, int] | None:
        try:
            status = os.stat(root)
        except OSError:
            return None
        return status.st_dev, status.st_ino

    return [identity(root) for root in roots]
