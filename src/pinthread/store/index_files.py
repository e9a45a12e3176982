"""The saved vector index of a large library, one file for each space.

A file is derived from SQLite and may lag behind it. Passage ids only rise, so what it lacks is
always a **tail** of recent passages, which is searched exactly until it is worth folding in.
"""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pinthread.models.embed import DIMENSIONS, Space
from pinthread.store.database import Database
from pinthread.store.passages import load_vectors

if TYPE_CHECKING:  # Numba takes a second to load, which a small library never pays.
    from pinthread.index import Index

LARGE = 50_000
"""Passages in a space from which it gets an index."""
TAIL_SHARE = 0.1


def open_index(database: Database, space: Space, stored_ids: np.ndarray) -> "Index | None":
    """The index for these passages, with a short tail at most; None if they are too few for one."""
    if len(stored_ids) < LARGE:
        return None
    from pinthread.index import Index

    index = _load(database, space, stored_ids) or Index(DIMENSIONS)
    last = int(index.ids.max(initial=0))
    if (stored_ids > last).sum() > TAIL_SHARE * len(stored_ids):
        tail_ids, tail = load_vectors(database, space, after=last)
        index.add(tail, tail_ids)
        _save(database, space, index)
    return index


def update(database: Database) -> None:
    """Build or extend the indexes now, so that the next search need not."""
    if (database.one("SELECT max(id) FROM passages") or 0) >= LARGE:
        for space in Space:
            open_index(database, space, _stored_ids(database, space))


def erase_removed(database: Database) -> None:
    """Wipe the vectors of deleted passages from the files."""
    with database.transaction():
        for unfinished in database.folder.glob(".vectors-*"):  # Left by a kill during a save.
            shutil.rmtree(unfinished)
    for space in Space:
        if _path(database, space).exists():
            stored_ids = _stored_ids(database, space)
            if len(stored_ids) >= LARGE and (index := _load(database, space, stored_ids)):
                _save(database, space, index)
            else:
                _path(database, space).unlink(missing_ok=True)


def _load(database: Database, space: Space, stored_ids: np.ndarray) -> "Index | None":
    """None if the file is missing, damaged, or made from other vectors than the library's."""
    from pinthread.index import Index, IndexFileError

    with suppress(FileNotFoundError, IndexFileError):
        index = Index.load(_path(database, space))
        if len(shared := np.intersect1d(index.ids, stored_ids, assume_unique=True)):
            ids, vectors = load_vectors(database, space, after=int(shared[-1]) - 1, limit=1)
            distances = index.search(vectors, 1, allowed=ids)[1]
            if distances.size and not distances.any():
                return index
    return None


def _save(database: Database, space: Space, index: "Index") -> None:
    # Under the write lock, so that a passage which another process has erased cannot come back.
    with database.transaction():
        index.remove(np.setdiff1d(index.ids, _stored_ids(database, space)))
        index.save(_path(database, space))


def _stored_ids(database: Database, space: Space) -> np.ndarray:
    rows = database.execute("SELECT passage_id FROM vectors WHERE space = ?", (space,))
    return np.fromiter((row[0] for row in rows), np.int64)


def _path(database: Database, space: Space) -> Path:
    return database.folder / f"vectors-{space.name.lower()}.index"
