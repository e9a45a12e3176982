"""The top of a table on a sheet: its title and notes, and the rows that name its columns."""

from collections import Counter
from collections.abc import Sequence

from pinthread.readers.sheets.layout import is_name
from pinthread.readers.sheets.records import Record, padded
from pinthread.readers.tables import merge_headers, starts_with_header, value_type

_MAX_HEADER_ROWS = 4
_UNIT_CHARS = 15


def table_start(sample: list[Record]) -> int:
    """Count the titles and notes above the table: rows much narrower than is usual."""
    wide = [record for record in sample if not record.alone]
    if not wide:  # A list. A first line that is set apart from it is its title.
        return int(len(sample) > 2 and sample[1].number - sample[0].number > 1 == _step(sample[1:]))
    margin = min(record.left for record in wide)
    widths = Counter(len(record.values) - margin for record in wide)
    usual = max(widths, key=lambda width: (widths[width], width))
    for index, record in enumerate(sample):
        width = len(record.values) - margin
        # Of two columns, often only the second is named.
        if width == usual == 2 or (not record.alone and width * 2 > usual):
            # A list in one column may have an odd wide row, which starts no table.
            if len(wide) == 1 and len(sample) > 2 and index < len(sample) - 1:
                return 0
            if len(wide) * 3 <= len(sample) and not _runs_on(sample[index:]):
                return 0
            while index and _groups_columns(sample[index - 1], sample[index], margin):
                index -= 1
            return index
    return 0


def header(rows: list[Record]) -> tuple[tuple[str, ...], int]:
    """Return the names of the columns, and how many rows they take up."""
    if len(rows) < 2 or not starts_with_header([record.values for record in rows]):
        return (), 0
    depth = _depth(rows)
    names = _names(rows, depth)
    if len(rows) > depth + 1 and _holds_units(rows[depth], rows[depth + 1]):
        width = max(len(names), len(rows[depth].values))
        units = [unit.strip("-–—") for unit in padded(rows[depth].values, width)]
        return merge_headers([padded(names, width), units]), depth + 1
    return names, depth


def _names(rows: list[Record], depth: int) -> tuple[str, ...]:
    width = max(len(record.values) for record in rows[:depth])
    if any(record.merges for record in rows[:depth]):
        width = max(len(record.values) for record in rows[: depth + 1])
        return merge_headers([record.filled(width) for record in rows[:depth]])
    levels = [padded(record.values, width) for record in rows[:depth]]
    return merge_headers([*(_carried(levels, n) for n in range(depth - 1)), levels[-1]])


def _holds_units(row: Record, below: Record) -> bool:
    """Whether a row has no label, and only words such as "kg" above the figures."""
    pairs = zip(row.values, padded(below.values, len(row.values)), strict=True)
    units = [(value, under) for value, under in pairs if value.strip("-–—")]
    return (row.left > below.left and bool(units)) and all(
        len(unit) <= _UNIT_CHARS
        and (is_name(unit) or unit.strip("()[]") in ("%", "$", "€", "£", "¥", "₩"))
        and value_type(under) != "text"
        for unit, under in units
    )


def _step(rows: list[Record]) -> int:
    return rows[1].number - rows[0].number


def _runs_on(rows: list[Record]) -> bool:
    return len(rows) > 1 and not rows[1].alone


def _groups_columns(upper: Record, lower: Record, margin: int) -> bool:
    """Whether a row that is narrow enough for a note is the top of a stacked header."""
    if _step([upper, lower]) > 1:
        return False
    if upper.alone:
        return any(margin < merge.left < merge.right - 1 for merge in upper.merges)
    return bool(upper.merges) or upper.left != lower.left


def _depth(rows: list[Record]) -> int:
    depth = 1
    for index in range(1, min(_MAX_HEADER_ROWS, len(rows) - 1)):
        upper, lower, below = rows[index - 1 : index + 2]
        if not _divides(upper, lower) or not _are_names(lower, below):
            break
        certain = any(merge.from_above for merge in lower.merges) or (
            bool(upper.merges) and upper.left != lower.left
        )
        if certain or any(value_type(value) != "text" for value in below.values):
            depth = index + 1
    return depth


def _divides(upper: Record, lower: Record) -> bool:
    """Whether a name in `upper` stands above several cells of `lower`."""
    if upper.merges:
        return any(merge.from_above for merge in lower.merges) or any(
            all(padded(lower.values[m.left : m.right], 2)) for m in upper.merges
        )
    # A merged cell is saved as its text and then blanks, above the names that it groups.
    in_group = False
    for name, under in zip(padded(upper.values, len(lower.values)), lower.values, strict=True):
        if name:
            in_group = bool(under)
        elif under and in_group:
            return True
    return False


def _are_names(row: Record, below: Record) -> bool:
    """Years and dates can name columns, as long as the row below has none there."""
    types = map(value_type, row.values)
    under = map(value_type, padded(below.values, len(row.values)))
    return all(
        own == "text" or (own != "number" and own != other)
        for own, other in zip(types, under, strict=True)
    )


def _carried(levels: list[tuple[str, ...]], level: int) -> Sequence[str]:
    """Repeat each name of a level over the blanks after it, as far as its own group goes."""
    names: list[str] = []
    for column, name in enumerate(levels[level]):
        new_group = not names or any(above[column] for above in levels[:level])
        named_below = any(below[column] for below in levels[level + 1 :])
        names.append(name or (names[-1] if named_below and not new_group else ""))
    return names
