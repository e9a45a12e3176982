"""Merged cells, carried down a sheet that is read one row at a time."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pinthread.readers.sheets import Merge, Record

Cells = tuple[int, list[str], list[str]]
"""A row's number, its values as displayed, and its values as stored."""


class Area(NamedTuple):
    """The rows numbered `top` to `bottom`, both included, and the columns `left:right`."""

    top: int
    bottom: int
    left: int
    right: int


def records(rows: Iterable[Cells], areas: Iterable[Area]) -> Iterator[Record]:
    waiting = sorted(areas, reverse=True)
    active: dict[int, tuple[Area, str, str]] = {}
    for number, shown, stored in rows:
        while waiting and waiting[-1].top <= number:
            area = waiting.pop()
            if area.top == number and 0 <= area.left < len(shown) and shown[area.left]:
                active[area.left] = area, shown[area.left], stored[area.left]
        merges = []
        for area, value, kept in list(active.values()):
            if area.bottom < number:
                del active[area.left]
                continue
            merges.append(Merge(area.left, area.right, value, kept, from_above=area.top < number))
            # Some programs keep the values that a merged cell covers.
            for column in range(area.left + (area.top == number), min(area.right, len(shown))):
                shown[column] = stored[column] = ""
        if record := Record.of(number, shown, () if stored == shown else stored, merges):
            yield record
