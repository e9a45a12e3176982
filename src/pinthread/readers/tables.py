"""What tables have in common in any format: merged cells, and finding the header."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pinthread.readers import limits
from pinthread.readers.blocks import HEADING_CHARS, Block, Paragraph, Row

_VALUE = re.compile(
    r"(?P<year>(?:1[5-9]|20)\d\d)"
    r"|(?P<date>\d{4}[-/]\d\d?(?:[-/]\d\d?.*)?|\d\d?([-/.])\d\d?\3\d{2,4}.*)"
    r"|(?P<number>[-+−(]?[$€£¥₩]? ?[-−]?\.?\d[\d.,' ]*+[%$€£)]?)"
)
_SAMPLE_ROWS = 50


class MergedCell(NamedTuple):
    text: str
    columns: int
    rows: int


def value_type(cell: str) -> str:
    """Classify a cell as "year", "date", "number" or "text"."""
    match = _VALUE.fullmatch(cell)
    return (match and match.lastgroup) or "text"


def starts_with_header(rows: Sequence[Sequence[str]]) -> bool:
    """Assume so, unless the first row has a figure of the same type as those below it.

    Years above amounts are a header; an amount above amounts is data.
    """
    first, *body = rows[:_SAMPLE_ROWS]
    if all(next(filter(None, row), ":").endswith((":", "：")) for row in (first, *body)):
        return False  # A form, with its labels down the side.
    for column, cell in enumerate(first):
        if (own := value_type(cell)) != "text":
            below = Counter(value_type(r[column]) for r in body if column < len(r) and r[column])
            if below[own] * 2 >= below.total():
                return False
    return True


def spread(rows: list[list[MergedCell]]) -> list[list[str]]:
    """Make a rectangular grid, repeating each merged cell wherever it reaches."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    size = width = 0
    for top, row in enumerate(rows):
        left = 0
        for cell in row:
            while left in grid[top]:
                left += 1
            covered = grid[top : top + cell.rows]
            size += cell.columns * len(covered)
            width = max(width, left + cell.columns)
            if max(size, width * len(rows)) > limits.TABLE_CELLS:
                raise limits.too_large(f"{limits.TABLE_CELLS:,} cells in a table")
            for target in covered:
                target.update(dict.fromkeys(range(left, left + cell.columns), cell.text))
    return [[row.get(column, "") for column in range(width)] for row in grid]


def _continues_header(upper: list[str], lower: list[str], below: list[str]) -> bool:
    """Whether `lower` names the columns that a merged cell in `upper` groups."""
    divided = any(
        name and name == neighbour and lower[column] != lower[column + 1]
        for column, (name, neighbour) in enumerate(pairwise(upper))
    )
    merged_down = any(name and name == under for name, under in zip(upper, lower, strict=True))
    over_figures = any(value_type(value) == "number" for value in below)
    is_data = any(value_type(value) == "number" for value in lower)
    return divided and not is_data and (merged_down or over_figures)


def merge_headers(rows: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """Name each column by its header cells from the top down, as in "2024 Q1"."""
    columns = zip(*rows, strict=True)
    return tuple(" ".join(dict.fromkeys(filter(None, column))) for column in columns)


def table_blocks(
    grid: list[list[str]], header_rows: int | None, caption: str | None
) -> Iterator[Block]:
    """Yield a row for each line of `grid`. Where `header_rows` is None, judge by the values."""
    # A first row that is one cell across the whole table is its title.
    if len(grid) > 1 and len(grid[0]) > 1 and len(set(grid[0])) == 1 and not caption:
        caption, grid = grid[0][0], grid[1:]
        header_rows = header_rows and header_rows - 1
    if header_rows is None:
        header_rows = int(len(grid) > 1 and starts_with_header(grid))
    while 0 < header_rows < len(grid) - 1 and _continues_header(
        *grid[header_rows - 1 : header_rows + 2]
    ):
        header_rows += 1
    body = [row for row in grid[header_rows:] if any(row)]
    if not body:
        header_rows, body = 0, [row for row in grid if any(row)]
    if caption and (not body or len(caption) > HEADING_CHARS):
        yield Paragraph(caption)
        caption = None
    headers = merge_headers(grid[:header_rows])
    for row in body:
        yield Row(tuple(row), headers or ("",) * len(row), caption)
