"""Text that a command is given in a file."""

import sys
from pathlib import Path

from pinthread.errors import PinthreadError, UnreadableFileError, UsageError

MAX_BYTES = 1_000_000


def read_text(path: Path) -> str:
    """A file in any encoding; standard input for `-`."""
    from pinthread.readers.characters import decoded

    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UsageError(f"{path} is larger than {MAX_BYTES:,} bytes. Check it in parts.")
        return decoded(data)
    except OSError as error:
        raise PinthreadError(f"Cannot read {path}: {error.strerror}.") from error
    except UnreadableFileError as error:
        raise PinthreadError(f"{path} is {error}.") from error
