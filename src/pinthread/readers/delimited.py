"""CSV and TSV as people save them: any usual separator, title rows, gaps and ragged rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from pinthread.errors import UnreadableFileError
from pinthread.evidence.passages import Passage
from pinthread.readers import limits
from pinthread.readers.characters import one_line, read_text
from pinthread.readers.sheets import Record, sheet_passages

_SEPARATOR_HINT = re.compile(r'"?sep=([^\n"])"?[,;\t]*\n', re.IGNORECASE)
_LINE = re.compile(r".*\n|.+")
_SAMPLE_ROWS = 100

# The module's own limit, 131,072, is shared by the process, so it is only ever raised.
csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARS))


def read(path: Path) -> Iterator[Passage]:
    text = read_text(path)
    if hint := _SEPARATOR_HINT.match(text):
        text, separator = text[hint.end() :], hint[1]
    else:
        # On a tie the earlier one wins, and a comma is the likeliest to be part of a value.
        separator = max("\t;,|", key=lambda candidate: _regularity(text, candidate))
    yield from sheet_passages(_records(text, separator))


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


def _records(text: str, separator: str) -> Iterator[Record]:
    for number, row in enumerate(_split(text, separator), 1):
        if record := Record.of(number, [one_line(cell) for cell in row]):
            yield record
