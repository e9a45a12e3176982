"""CSV and TSV as people save them: any usual separator, title rows, gaps and ragged rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from pinthread.errors import UnreadableFileError
from pinthread.evidence.passages import Passage
from pinthread.readers import limits
from pinthread.readers.blocks import Block, Paragraph, Row, to_passages
from pinthread.readers.characters import one_line, read_text
from pinthread.readers.tables import merge_headers, starts_with_header, value_type

_SEPARATOR_HINT = re.compile(r'"?sep=([^\n"])"?[,;\t]*\n', re.IGNORECASE)
_LINE = re.compile(r".*\n|.+")
_SAMPLE_ROWS = 100

# The module's own limit, 131,072, is shared by the process, so it is only ever raised.
csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARS))


class _Record(NamedTuple):
    number: int
    """The row that a spreadsheet would show it in."""
    values: list[str]
    """Without the blank cells at the end."""


def read(path: Path) -> Iterator[Passage]:
    text = read_text(path)
    if hint := _SEPARATOR_HINT.match(text):
        text, separator = text[hint.end() :], hint[1]
    else:
        # On a tie the earlier one wins, and a comma is the likeliest to be part of a value.
        separator = max("\t;,|", key=lambda candidate: _regularity(text, candidate))
    records = _records(text, separator)
    sample = list(islice(records, _SAMPLE_ROWS))
    if sample:
        start = _table_start(sample)
        notes = [" ".join(filter(None, record.values)) for record in sample[:start]]
        blocks = chain(map(Paragraph, notes[1:]), _rows(sample[start:], records))
        yield from to_passages(blocks, title=notes[0] if notes else None)


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in _LINE.finditer(text))


def _regularity(text: str, separator: str) -> float:
    """The share of the first rows that `separator` cuts into the same number of cells.

    `csv.Sniffer` gives up on title rows and ragged rows, which this tolerates.
    """
    rows = csv.reader(_lines(text[: limits.ROW_CHARS]), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(filter(None, rows), _SAMPLE_ROWS))
    split = [count for width, count in widths.items() if width > 1]
    # Rows of other widths count for something: they are ragged, but they were split.
    return (max(split) + sum(split)) / (2 * widths.total()) if split else 0.0


def _split(text: str, separator: str) -> Iterator[list[str]]:
    """Split into rows and cells. A quotation mark that is never closed spoils only its line."""
    lines = list(_lines(text))
    start = wasted = 0
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        rows = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        good = 0
        with suppress(csv.Error):
            for row in rows:
                good = rows.line_num
                yield row
            return
        start += good + 1
        wasted += rows.line_num - good
        if wasted > 10 * len(lines):  # Starting over for ever would take quadratic time.
            raise UnreadableFileError(f"damaged: quotation marks do not pair up (line {start})")
        line = lines[start - 1]
        if line.count('"') % 2 or len(line) > limits.ROW_CHARS:
            yield line.split(separator)
        else:
            yield next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _records(text: str, separator: str) -> Iterator[_Record]:
    for number, row in enumerate(_split(text, separator), 1):
        if len(row) > limits.TABLE_COLUMNS or sum(map(len, row)) > limits.ROW_CHARS:
            limit = f"{limits.ROW_CHARS:,} characters or {limits.TABLE_COLUMNS:,} columns in a row"
            raise limits.too_large(f"{limit} (row {number})")
        values = [one_line(cell) for cell in row]
        while values and not values[-1]:
            values.pop()
        if values:
            yield _Record(number, values)


def _table_start(sample: list[_Record]) -> int:
    """Count the titles and notes above the table: rows much narrower than is usual."""
    widths = Counter(len(record.values) for record in sample if len(record.values) > 1)
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    for index, (_, values) in enumerate(sample):
        alone = sum(map(bool, values)) == 1 and len(values) < usual
        if not alone and len(values) * 2 > usual:
            # A list in one column may have an odd wide row, which starts no table.
            return index if widths.total() * 3 > len(sample) else 0
    return 0


def _header(rows: list[list[str]]) -> tuple[Sequence[str], int]:
    """Return the names of the columns, and how many rows they take up."""
    if len(rows) < 2 or not starts_with_header(rows):
        return (), 0
    upper, lower = _padded(rows[0], len(rows[1])), _padded(rows[1], len(rows[0]))
    # A merged cell is saved as its text and then blanks, above the names that it groups.
    grouped = any(name and not after for name, after in pairwise(upper))
    if grouped and len(rows) > 2 and _figures(lower) == 0 < _figures(rows[2]) and all(lower[1:]):
        groups: list[str] = []
        for name in upper:
            groups.append(name or (groups[-1] if groups else ""))
        return merge_headers([groups, lower]), 2
    return rows[0], 1


def _figures(values: Sequence[str]) -> int:
    return sum(value_type(value) != "text" for value in values)


def _rows(sample: list[_Record], rest: Iterator[_Record]) -> Iterator[Block]:
    headers, header_rows = _header([record.values for record in sample])
    # Columns that are empty on the left are a margin, not part of the table.
    margin = min(next(i for i, value in enumerate(values) if value) for _, values in sample)
    for number, values in chain(sample[header_rows:], rest):
        left = 0 if any(values[:margin]) else margin
        width = max(len(values), len(headers))
        yield Row(
            _padded(values, width)[left:],
            _padded(headers, width)[left:],
            cells=f"{_column_name(left)}{number}:{_column_name(width - 1)}{number}",
        )


def _padded(values: Sequence[str], width: int) -> tuple[str, ...]:
    return (*values, *[""] * (width - len(values)))


def _column_name(index: int) -> str:
    """0 is A, 25 is Z and 26 is AA."""
    rest, letter = divmod(index, 26)
    return (_column_name(rest - 1) if rest else "") + chr(ord("A") + letter)
