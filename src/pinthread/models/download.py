"""Fetch a checkpoint's files, showing how far it has come."""

import textwrap
from collections.abc import Sequence
from typing import Any

from huggingface_hub import hf_hub_download
from rich import progress
from tqdm import tqdm

from pinthread.errors import PinthreadError
from pinthread.terminal import STDERR


def download(name: str, revision: str, files: Sequence[str], megabytes: int) -> list[str]:
    """The files' paths in the Hugging Face cache. The client retries, and locks each file."""
    STDERR.print(f"Downloading {name} ({megabytes} MB, once)", highlight=False, soft_wrap=True)
    columns = progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn()
    bar = progress.Progress(
        *columns, console=STDERR, transient=True, disable=not STDERR.is_terminal
    )

    class Relay(tqdm):  # type: ignore[misc]
        """The client draws with tqdm, whose lines would pile up above any other bar."""

        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})
            self.task = bar.add_task("", total=self.total, completed=self.n)

        def update(self, n: float | None = 1) -> None:
            bar.update(self.task, total=self.total, advance=n)

        def update_transfer(self, *_: Any, **__: Any) -> None:
            """With these two methods, the client draws no second bar of bytes on the wire."""

        set_transfer_postfix_str = update_transfer

        def close(self) -> None:
            bar.update(self.task, visible=False)

    try:
        with bar:
            return [hf_hub_download(name, f, revision=revision, tqdm_class=Relay) for f in files]
    except Exception as error:  # The client's errors share no narrower base.
        cause = error.__cause__ or error
        reason = textwrap.shorten(str(cause), 80) or type(cause).__name__
        raise PinthreadError(
            f"Could not download the model {name} ({reason}). "
            "Check the connection and the free disk space, then try again."
        ) from error
