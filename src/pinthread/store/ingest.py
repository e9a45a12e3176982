"""Read and embed files, keeping every core busy and memory level."""

import pickle
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, TypeVar

import numpy as np

from pinthread import readers
from pinthread.errors import PinthreadError, UnreadableFileError
from pinthread.evidence.passages import Passage
from pinthread.models import embed
from pinthread.store import files, passages
from pinthread.store.database import Database

IN_FLIGHT = 128
"""Passages that the cores may be ahead of the writer. They may belong to many small files."""
SPOOL_BYTES = 16 * 2**20

T = TypeVar("T")


@dataclass(slots=True)
class Reading:
    """One file on its way in. A large file's passages wait on disk for its one transaction."""

    path: str
    kind: str | None = None
    signature: str | None = None
    content_hash: str | None = None
    problem: str | None = None
    unreachable: bool = False
    """The problem is not the content's, so what the library holds of the file may still be true."""
    count: int = 0
    finished: bool = False
    spool: IO[bytes] = field(default_factory=lambda: SpooledTemporaryFile(SPOOL_BYTES))  # noqa: SIM115

    def passages(self) -> Iterator[passages.Prepared]:
        self.spool.seek(0)
        return (pickle.load(self.spool) for _ in range(self.count))


_Embedding = tuple[Passage, embed.Space, Future[np.ndarray]]


def read_files(database: Database, paths: Iterable[str]) -> Iterator[Reading]:
    """Yield a file after each passage, for progress, and once more when it is `finished`."""
    for reading, embedding in _ahead(_start(database, paths), IN_FLIGHT):
        if embedding is None:
            reading.finished = True
            with reading.spool:
                yield reading
        else:
            passage, space, vector = embedding
            pickle.dump(passages.prepare(passage, space, vector.result()), reading.spool)
            reading.count += 1
            yield reading


def content_id(database: Database, reading: Reading) -> int | None:
    sql = "SELECT id FROM contents WHERE hash = ? AND kind = ?"
    found: int | None = database.one(sql, reading.content_hash, reading.kind)
    return found


def _start(database: Database, paths: Iterable[str]) -> Iterator[tuple[Reading, _Embedding | None]]:
    started: set[tuple[str, str | None]] = set()  # Read, but perhaps not yet written.
    for path in paths:
        reading = Reading(path, readers.kind(Path(path)))
        try:
            reading.signature = files.signature(path)
            if not Path(path).is_file():
                raise UnreadableFileError("not a regular file")
            # An unsupported file may be huge: let the reader refuse it before it is hashed.
            reading.content_hash = files.content_hash(path) if reading.kind else ""
            content = reading.content_hash, reading.kind
            if content not in started and content_id(database, reading) is None:
                for passage in readers.read(Path(path)):
                    yield reading, (passage, *_embed(passage))
                if files.signature(path) != reading.signature:
                    raise UnreadableFileError("it changed while it was read; add it again")
                started.add(content)
        except UnreadableFileError as error:
            reading.problem = str(error)
        except OSError as error:
            reading.problem, reading.unreachable = f"cannot be opened: {error.strerror}", True
        yield reading, None


def _embed(passage: Passage) -> tuple[embed.Space, Future[np.ndarray]]:
    space = embed.space_of(passage.in_context)
    return space, embed.embed_later(passage.in_context, space)


def _ahead(items: Iterable[T], distance: int) -> Iterator[T]:
    """The same items, drawn `distance` early."""
    waiting: deque[T] = deque()
    for item in items:
        waiting.append(item)
        if len(waiting) > distance:
            yield waiting.popleft()
    yield from waiting


def check_embedding(database: Database) -> None:
    """Refuse to search or extend vectors that another model made."""
    if (stored := database.get("embedding")) not in (None, embed.IDENTITY):
        raise PinthreadError(
            f"The library {database.folder} was embedded with {stored}, which this version does "
            "not use. Run `pinthread reembed` to bring it up to date; no file is read again."
        )


def reembed(database: Database) -> Iterator[int]:
    """Replace every vector at once, from the stored text. Yields the count done so far."""
    ids = [row[0] for row in database.execute("SELECT id FROM passages")]
    loaded = ((id_, passages.load(database, id_)) for id_ in ids)
    started = ((id_, *_embed(found[1])) for id_, found in loaded if found)
    database.execute("DROP TABLE IF EXISTS temp.fresh")
    database.execute("CREATE TEMP TABLE fresh (id INTEGER PRIMARY KEY, space, vector)")
    for done, (id_, space, vector) in enumerate(_ahead(started, IN_FLIGHT), 1):
        row = id_, space, passages.pack_vector(vector.result())
        database.execute("INSERT INTO fresh VALUES (?, ?, ?)", row)
        yield done
    with database.change():
        database.execute(
            "REPLACE INTO vectors SELECT id, space, vector FROM fresh JOIN passages USING (id)"
        )
        database.set("embedding", embed.IDENTITY)
    database.execute("DROP TABLE temp.fresh")
