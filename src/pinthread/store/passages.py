"""Passages as rows: their text, their keywords and their vector."""

import json
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from pinthread.evidence.passages import Passage, Spoken, Word
from pinthread.evidence.pins import Box
from pinthread.models.embed import DIMENSIONS, Space, unit
from pinthread.store.database import Database
from pinthread.store.terms import characters, codes, terms

WORD_LAYOUT = struct.Struct("<3I4f")  # start, end, line, box
VECTOR_TYPE = np.dtype("<f2")
_PLAIN = "text", "title", "section", "record", "page", "cells", "via", "part", "start_s", "end_s"
OPENING_TERMS = 12
"""A passage tends to name its subject this early, which stands in for a title."""


@dataclass(frozen=True, slots=True)
class Prepared:
    """A passage with all the slow work done, so that the transaction only has to write it."""

    columns: tuple[object, ...]
    keywords: tuple[str, str, str]
    space: Space | None
    """None for a picture."""
    vector: bytes


def prepare(passage: Passage, space: Space | None, vector: np.ndarray) -> Prepared:
    words = b"".join(WORD_LAYOUT.pack(*word[:3], *word.box) for word in passage.words)
    lists = passage.headers, passage.stored, passage.spoken, passage.box and _rounded(passage.box)
    columns = (
        *(getattr(passage, name) for name in _PLAIN),
        *(json.dumps(items, ensure_ascii=False) if items else None for items in lists),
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
        if passage.space is None:
            database.execute("INSERT INTO pictures VALUES (?, ?)", (row.lastrowid, passage.vector))
            continue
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
    _, content_id, *plain, headers, stored, spoken, box, packed = row
    return content_id, Passage(
        **dict(zip(_PLAIN, plain, strict=True)),
        headers=tuple(json.loads(headers or "[]")),
        stored=tuple(json.loads(stored or "[]")),
        spoken=tuple(Spoken(*word) for word in json.loads(spoken or "[]")),
        box=box and _rounded(json.loads(box)),
        words=tuple(
            Word(start, end, line, _rounded(edges))
            for start, end, line, *edges in WORD_LAYOUT.iter_unpack(packed or b"")
        ),
    )


def _rounded(box: Sequence[float]) -> Box:
    x0, y0, x1, y1 = (round(edge, 4) for edge in box)
    return x0, y0, x1, y1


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
