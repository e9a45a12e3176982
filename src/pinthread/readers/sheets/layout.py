"""Where one table on a sheet ends and another begins, below it or beside it.

An empty row or column is not enough, because people also put them inside tables. In doubt,
it is one table.
"""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, pairwise, takewhile
from operator import itemgetter

from pinthread.readers import limits
from pinthread.readers.sheets.records import Record, padded
from pinthread.readers.tables import starts_with_header, value_type

SAMPLE_ROWS = 100
_NEAR_ROWS = 12
_NO_VALUE = re.compile(r"\W*|n[./]?[ad]\.?|tb[acd]|none|null|nan|nil|unknown|#.*|.*\d.*", re.I)
"""What stands in a column of figures without being the name of a column."""


def tables(records: Iterable[Record]) -> Iterator[Iterator[Record]]:
    """Yield the rows of each table, with its title and notes. Read each before the next."""
    for _, numbered in groupby(_numbered(iter(records)), itemgetter(0)):
        rows = map(itemgetter(1), numbered)
        sample = list(islice(rows, SAMPLE_ROWS))
        gutters = _gutters(sample)
        if not gutters:
            yield chain(sample, rows)
            continue
        first, *others = pairwise([0, *gutters, limits.TABLE_COLUMNS])
        beside: dict[tuple[int, int], list[Record]] = {band: [] for band in others}
        for band in (_leftmost(chain(sample, rows), first, beside), *beside.values()):
            for _, numbered_band in groupby(_numbered(iter(band)), itemgetter(0)):
                yield map(itemgetter(1), numbered_band)


def _leftmost(
    rows: Iterable[Record], band: tuple[int, int], beside: dict[tuple[int, int], list[Record]]
) -> Iterator[Record]:
    """Stream the table in the columns `band`, and keep those `beside` it for later."""
    for row in rows:
        for other, kept in beside.items():
            if part := row.within(*other):
                kept.append(part)
        if part := row.within(*band):
            yield part


def _numbered(records: Iterator[Record]) -> Iterator[tuple[int, Record]]:
    """Pair each row with the number of its table, counted downwards."""
    ahead = deque(islice(records, _NEAR_ROWS))
    above: deque[Record] = deque(maxlen=_NEAR_ROWS)
    table = last_row = 0
    while ahead:
        record = ahead[0]
        empty_rows = record.number - last_row - 1
        if above and empty_rows > 0 and _starts_table(list(above), list(ahead), empty_rows):
            table += 1
            above.clear()
        if not record.alone:
            above.append(record)
        last_row = record.number
        yield table, ahead.popleft()
        ahead.extend(islice(records, 1))


def _starts_table(above: list[Record], ahead: list[Record], empty_rows: int) -> bool:
    """Whether `ahead` opens with a header, perhaps under a title, that `above` has no use for."""
    titles = len(list(takewhile(lambda record: record.alone, ahead)))
    rows = _unbroken(ahead[titles:])
    if len(above) < 2 or len(rows) < 2 or not starts_with_header([row.values for row in rows]):
        return False
    names, width = rows[0].values, max(len(row.values) for row in above)
    left = min(row.left for row in above)
    figures = _figure_columns(above[1:])
    is_brief = len(above) < _NEAR_ROWS and not (figures and len(above) > 2)
    if is_brief and (width - left) * 2 <= len(names) - rows[0].left:
        return False  # `above` is the notes of this table, such as "Author, Ada".
    under_figures = [names[column] for column in figures if column < len(names) and names[column]]
    if under_figures:
        return _are_years(under_figures) or not any(map(_NO_VALUE.fullmatch, under_figures))
    if any(map(is_name, (padded(names, c + 1)[c] for c in _figure_columns(rows[1:])))):
        return True
    moved = (rows[0].left, max(len(row.values) for row in rows)) != (left, width)
    set_apart = titles > 0 or empty_rows > 1
    return names == above[0].values or (moved and set_apart and all(names[rows[0].left :]))


def _unbroken(rows: list[Record]) -> list[Record]:
    """The first rows, as far as an empty one."""
    return [row for index, row in enumerate(rows) if row.number == rows[0].number + index]


def is_name(value: str) -> bool:
    """Whether it could name a column, unlike a figure or an "n/a"."""
    return not _NO_VALUE.fullmatch(value)


def _are_years(values: list[str]) -> bool:
    """Years in a run. Amounts that merely look like years rarely follow one another."""
    if len(values) < 2 or any(value_type(value) != "year" for value in values):
        return False
    return all(abs(int(a) - int(b)) == 1 for a, b in pairwise(values))


def _figure_columns(rows: Sequence[Record]) -> list[int]:
    """The columns in which most values are numbers or dates."""
    balance: Counter[int] = Counter()
    for row in rows:
        for column, value in enumerate(row.values):
            if value:
                balance[column] += -1 if value_type(value) == "text" else 1
    return sorted(+balance)


def _gutters(sample: list[Record]) -> list[int]:
    """The first column of each table that stands to the right of another."""
    wide = [row for row in sample if not row.alone]
    used = {column for row in wide for column, value in enumerate(row.values) if value}
    starts = sorted(column for column in used if column - 1 not in used)
    ends = sorted(column + 1 for column in used if column + 1 not in used)
    bands = [
        (start, [part for row in wide if (part := row.within(start, end)) and not part.alone])
        for start, end in zip(starts, ends, strict=True)
    ]
    return [start for (_, left), (start, right) in pairwise(bands) if _are_apart(left, right)]


def _are_apart(left: list[Record], right: list[Record]) -> bool:
    """Both have labels of their own, and differ in height or start with the same name."""
    if len(left) < 2 or len(right) < 2:
        return False
    if any(value_type(padded(row.values, row.left + 1)[-1]) == "number" for row in right[1:]):
        return False
    if left[0].filled(left[0].left + 1)[-1] == right[0].filled(right[0].left + 1)[-1]:
        return True
    # Columns that are filled in only some rows are no table, nor are those the sample cuts off.
    shorter = min(left, right, key=len)
    is_whole = len(shorter) == len(_unbroken(shorter)) < SAMPLE_ROWS - _NEAR_ROWS
    return is_whole and (left[0].number, left[-1].number) != (right[0].number, right[-1].number)
