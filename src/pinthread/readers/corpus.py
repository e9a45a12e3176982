"""JSON Lines corpora: one record a line, as retrieval data sets are published.

A record's text is kept verbatim, because evaluations check quotes against the original row.
"""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pinthread.errors import UnreadableFileError
from pinthread.evidence.passages import Passage
from pinthread.readers import limits
from pinthread.readers.blocks import HEADING_CHARS
from pinthread.readers.characters import encodable, encoding_of
from pinthread.readers.splitting import spans

WHOLE_RECORD_CHARS = 1_500
"""A record is a passage that its publisher chose, so a slightly long one is left whole."""

# A corpus can exceed memory, so its encoding is judged by this much. Decoding is strict:
# a later contradiction is reported, not guessed at.
_SAMPLE_BYTES = 32 * limits.MIB


def read(path: Path) -> Iterator[Passage]:
    for number, line in _lines(path):
        if line.strip():
            yield from _passages(_parse(line, number), number)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    number = 0
    try:
        with gzip.open(path) if path.name.lower().endswith(".gz") else path.open("rb") as stream:
            encoding = encoding_of(stream.read(_SAMPLE_BYTES) or b" ")
            stream.seek(0)
            # An ASCII start says nothing about the rest, and JSON's own encoding is UTF-8.
            text = io.TextIOWrapper(stream, "utf-8" if encoding == "ascii" else encoding)
            size = 0
            while line := text.readline(limits.CORPUS_LINE_CHARS + 1):
                number += 1
                size += len(line)
                if len(line) > limits.CORPUS_LINE_CHARS:
                    limit = f"{limits.CORPUS_LINE_CHARS:,} characters in a line (line {number})"
                    raise limits.too_large(limit)
                if size > limits.CORPUS_BYTES:
                    raise limits.too_large(f"{limits.CORPUS_BYTES // limits.MIB:,} MiB unpacked")
                yield number, line.lstrip("\ufeff")  # Joined files have a mark at each seam.
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise UnreadableFileError("damaged: not a complete gzip file") from error
    except UnicodeError as error:
        raise UnreadableFileError(f"damaged: undecodable bytes after line {number}") from error


def _parse(line: str, number: int) -> dict[str, Any]:
    try:
        row = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        raise UnreadableFileError(f"damaged: line {number} is not valid JSON") from error
    if not isinstance(row, dict) or not any(
        key in row and isinstance(row[key], str | None) for key in ("text", "contents")
    ):
        raise UnreadableFileError(
            f'not a corpus: line {number} should be an object with a "text" or "contents" string'
        )
    return row


def _passages(row: dict[str, Any], number: int) -> Iterator[Passage]:
    title, text = _title_and_text(row)
    record = next((row[key] for key in ("id", "_id") if row.get(key) is not None), number)
    if not text.strip():
        text = title
    if not text:
        return
    for start, end in [(0, len(text))] if len(text) <= WHOLE_RECORD_CHARS else spans(text):
        yield Passage(
            text[start:end], title=title[:HEADING_CHARS] or None, record=encodable(str(record))
        )


def _title_and_text(row: dict[str, Any]) -> tuple[str, str]:
    title = str(row.get("title") or "")
    text, contents = row.get("text"), row.get("contents")
    if not (text and isinstance(text, str)):
        text = contents if isinstance(contents, str) else ""
        # Search-R1 puts the title on the first line, in quotation marks.
        first, newline, body = text.partition("\n")
        quoted = 2 <= len(first) <= HEADING_CHARS and first[0] == first[-1] == '"'
        name = first[1:-1] if quoted else first
        if newline and (name == title or (quoted and not title)):
            title, text = name, body
    return encodable(title).strip(), encodable(text)
