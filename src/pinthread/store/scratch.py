"""Folders for attachments while they are read.

They lie within the library, so that what a kill leaves of them is found again and erased.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from pinthread.store.database import Database

PREFIX = ".reading-"


@contextmanager
def scratch_folder(database: Database) -> Iterator[Path]:
    sweep(database)
    with database.transaction():  # So that no other process sweeps it before it is locked.
        folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=database.folder))
        lock = FileLock(folder / "lock")
        lock.acquire()
    try:
        yield folder
    finally:
        lock.release()
        shutil.rmtree(folder, ignore_errors=True)


def sweep(database: Database) -> None:
    """Erase the folders of processes that have died."""
    with database.transaction():
        for folder in database.folder.glob(f"{PREFIX}*"):
            with suppress(Timeout, FileNotFoundError):
                with FileLock(folder / "lock", timeout=0):
                    pass
                shutil.rmtree(folder, ignore_errors=True)
