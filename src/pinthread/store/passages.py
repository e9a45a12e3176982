"""Passages as rows: their text, their keywords and their vector."""

import json
import struct
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pinthread.evidence.passages import Passage, Word
from pinthread.models.embed import DIMENSIONS, Space, unit
from pinthread.store.database import Database
from pinthread.store.terms import characters, codes, terms

WORD_LAYOUT = struct.Struct("<3I4f")  # start, end, line, box
VECTOR_TYPE = np.dtype("<f2")
OPENING_TERMS = 12
"""A passage tends to name its subject this early, which stands in for a title."""


@dataclass(frozen=True, slots=True)
class Prepared:
    """A passage with all the slow work done, so that the transaction only has to write it."""

    columns: tuple[object, ...]
    keywords: tuple[str, str, str]
    space: Space
    vector: bytes


def prepare(passage: Passage, space: Space, vector: np.ndarray) -> Prepared:
    words = b"".join(WORD_LAYOUT.pack(*word[:3], *word.box) for word in passage.words)
    columns = (
        *(passage.text, passage.title, passage.section, passage.record),
        *(passage.page, passage.cells, passage.via),
        json.dumps(passage.headers, ensure_ascii=False) if passage.headers else None,
        words or None,
    )
    body = terms(passage.prose)
    # The extra terms go last, so that they do not come between the words of a phrase.
    extra = codes(passage.in_context) + characters(passage.in_context)
    keywords = terms(passage.heading), body + extra, body[:OPENING_TERMS]
    heading, body_text, opening = map(" ".join, keywords)
    return Prepared(columns, (heading, body_text, opening), space, pack_vector(vector))


def pack_vector(vector: np.ndarray) -> bytes:
    return unit(vector).astype(VECTOR_TYPE).tobytes()


def insert(database: Database, content_id: int, passages: Iterable[Prepared]) -> None:
    for passage in passages:
        values = (content_id, *passage.columns)
        row = database.execute(f"INSERT INTO passages VALUES (NULL{', ?' * len(values)})", values)
        database.execute(
            "INSERT INTO keywords (rowid, heading, body, opening) VALUES (?, ?, ?, ?)",
            (row.lastrowid, *passage.keywords),
        )
        database.execute(
            "INSERT INTO vectors VALUES (?, ?, ?)", (row.lastrowid, passage.space, passage.vector)
        )


def load(database: Database, passage_id: int) -> tuple[int, Passage] | None:
    """The content's id and the passage; None if another process has just removed it."""
    row = database.execute("SELECT * FROM passages WHERE id = ?", (passage_id,)).fetchone()
    if row is None:
        return None
    _, content_id, text, title, section, record, page, cells, via, headers, packed = row
    words = tuple(
        Word(start, end, line, (round(x0, 4), round(y0, 4), round(x1, 4), round(y1, 4)))
        for start, end, line, x0, y0, x1, y1 in WORD_LAYOUT.iter_unpack(packed or b"")
    )
    headers = tuple(json.loads(headers or "[]"))
    return content_id, Passage(text, title, section, record, page, cells, via, headers, words)


def load_vectors(
    database: Database, space: Space, after: int, limit: int = -1
) -> tuple[np.ndarray, np.ndarray]:
    """The ids above `after` in order, and their vectors as float32."""
    cursor = database.execute(
        "SELECT passage_id, vector FROM vectors"
        " WHERE space = ? AND passage_id > ? ORDER BY 1 LIMIT ?",
        (space, after, limit),
    )
    ids: list[int] = []
    packed = bytearray()
    for passage_id, vector in cursor:
        ids.append(passage_id)
        packed += vector
    vectors = np.frombuffer(packed, VECTOR_TYPE).reshape(-1, DIMENSIONS)
    return np.array(ids, np.int64), vectors.astype(np.float32)
