"""Every row of a table. A search gives the best few rows, and a total needs them all."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pinthread.evidence.passages import CELL_SEPARATOR
from pinthread.store.database import Database
from pinthread.store.scope import Scope

_SAME_TABLE = "content_id, part, title, section, headers"


@dataclass(frozen=True, slots=True, eq=False)
class Outline:
    """The rows of one content that share their headings and headers, on whatever page."""

    content_id: int
    part: str | None
    title: str | None
    section: str | None
    headers: tuple[str, ...]
    first_id: int
    last_id: int
    scanned: bool
    """Whether any of the rows was read from a picture."""


class Row(NamedTuple):
    id: int
    """Of its passage."""
    shown: list[str]
    stored: list[str] | None


def outlines(database: Database, scope: Scope) -> list[Outline]:
    """The tables in scope, in the order in which they were read."""
    # A corpus has no tables, and may have millions of passages.
    found = database.execute(
        f"""SELECT {_SAME_TABLE}, min(id), max(id), max(via = 'ocr') FROM passages
            WHERE headers IS NOT NULL AND content_id IN (
                SELECT id FROM contents
                WHERE kind != 'corpus' AND id IN (SELECT value FROM json_each(?)))
            GROUP BY {_SAME_TABLE} ORDER BY min(id)""",
        (json.dumps(list(scope.copies)),),
    )
    return [
        Outline(content, part, title, section, tuple(json.loads(headers)), first, last, bool(ocr))
        for content, part, title, section, headers, first, last, ocr in found
    ]


def rows_of(database: Database, outline: Outline) -> Iterator[Row]:
    found = database.execute(
        f"""SELECT id, text, stored FROM passages WHERE id BETWEEN ?1 AND ?2
            AND ({_SAME_TABLE}) IS (SELECT {_SAME_TABLE} FROM passages WHERE id = ?1)
            ORDER BY id""",
        (outline.first_id, outline.last_id),
    )
    for passage_id, text, stored in found:
        yield Row(passage_id, text.split(CELL_SEPARATOR), stored and json.loads(stored))
