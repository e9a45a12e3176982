"""One row of a sheet, before anything is known of the table that it belongs to."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from pinthread.readers import limits


class Merge(NamedTuple):
    """A merged cell where it crosses one row: the columns `left:right`."""

    left: int
    right: int
    value: str
    stored: str
    from_above: bool


class Record(NamedTuple):
    number: int
    """The row that a spreadsheet would show it in."""
    values: list[str]
    """As displayed, without the blank cells at the end. A merged value is in its first cell."""
    stored: Sequence[str] = ()
    merges: Sequence[Merge] = ()

    @classmethod
    def of(
        cls,
        number: int,
        values: list[str],
        stored: Sequence[str] = (),
        merges: Sequence[Merge] = (),
    ) -> Self | None:
        """Trim a row, or return None if it is blank."""
        if len(values) > limits.TABLE_COLUMNS or sum(map(len, values)) > limits.ROW_CHARS:
            limit = f"{limits.ROW_CHARS:,} characters or {limits.TABLE_COLUMNS:,} columns in a row"
            raise limits.too_large(f"{limit} (row {number})")
        while values and not values[-1]:
            values.pop()
        return cls(number, values, stored[: len(values)], merges) if values else None

    @property
    def left(self) -> int:
        """The first column with a value, of its own or from a merged cell."""
        own = next(column for column, value in enumerate(self.values) if value)
        return min([own, *(merge.left for merge in self.merges)])

    @property
    def alone(self) -> bool:
        """Whether it is a single cell, as titles and notes are."""
        single = sum(map(bool, self.values)) == 1
        return single and not any(merge.from_above for merge in self.merges)

    def filled(self, width: int, *, stored: bool = False) -> tuple[str, ...]:
        """Exactly `width` cells, with each merged value wherever it reaches."""
        cells = list(padded(self.stored if stored and self.stored else self.values, width))
        for merge in self.merges:
            value = merge.stored if stored else merge.value
            cells[merge.left : merge.right] = [value] * (min(merge.right, width) - merge.left)
        return tuple(cells)

    def within(self, left: int, right: int) -> Self | None:
        """The same row with only the columns `left:right` left in it."""
        values = [""] * left + self.values[left:right]
        stored = [*[""] * left, *self.stored[left:right]] if self.stored else ()
        merges = [merge for merge in self.merges if left <= merge.left < right]
        return self.of(self.number, values, stored, merges)


def padded(values: Sequence[str], width: int) -> tuple[str, ...]:
    return (*values[:width], *[""] * (width - len(values)))


def column_name(index: int) -> str:
    """0 is A, 25 is Z and 26 is AA."""
    rest, letter = divmod(index, 26)
    return (column_name(rest - 1) if rest else "") + chr(ord("A") + letter)
