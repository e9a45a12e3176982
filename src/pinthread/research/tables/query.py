"""What to work out from a table: plain data, which a model could write as well as code."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pinthread.evidence.dates import MONTHS, Date
from pinthread.evidence.graph import Operand
from pinthread.evidence.operands import Incomputable, extents
from pinthread.evidence.ordering import FILTERS, side
from pinthread.research.tables.columns import Column
from pinthread.research.tables.table import Table
from pinthread.research.tables.vocabulary import Key, key

Test = Literal["is", "has", "filled", "month", "equal", "above", "below", "atleast", "atmost"]
Aggregate = Literal["lookup", "count", "distinct", "sum", "mean", "median", "min", "max"]
Period = Literal["year", "month"]
Pick = Literal["least", "most", "gap", "subtract"]

_ITEM_END = re.compile(r"[,;] | / ")


@dataclass(frozen=True, slots=True)
class Filter:
    """Keeps the rows whose cell passes the test with any of the values.

    `is` matches a cell or one item of a list in it, and `has` some of its words. `month` takes
    the names of months. The rest compare values, and a day is `equal` to its month and year.
    """

    column: str
    test: Test
    values: tuple[str, ...] = ()
    negated: bool = False

    def __str__(self) -> str:
        words = {"is": "", "equal": "", "has": "like", "filled": "filled in", "month": "in"}
        relation = words[self.test] if self.test in words else FILTERS[self.test][1]
        parts = self.column, "is", "not" * self.negated, relation, " or ".join(self.values)
        return " ".join(filter(None, parts))


@dataclass(frozen=True, slots=True)
class Query:
    operation: Aggregate
    column: str | None = None
    """What the operation works on. A count needs none, nor does a lookup without `pick`."""
    filters: tuple[Filter, ...] = ()
    group_by: str | None = None
    period: Period | None = None
    """How to group, if `group_by` holds dates."""
    pick: Pick | None = None
    """Chooses among the groups, or else the rows; or takes the difference of two groups."""
    against: str | None = None
    """A second column, for a difference between columns."""
    give: tuple[str, ...] = ()
    """The columns that a lookup shows."""

    def check(self, table: Table) -> None:
        """Raise `Incomputable` unless the query can be run on the table."""
        named = self.column, self.group_by, self.against, *(f.column for f in self.filters)
        for name in (*filter(None, named), *self.give):
            if name not in table.columns:
                raise Incomputable(f"{table.name} has no column called “{name}”.")
        if self.operation == "lookup" and (self.group_by or self.against or not self.give):
            raise Incomputable("A lookup names the columns to give, and has no groups.")
        if not self.column and self.operation != "count" and (self.pick or not self.give):
            raise Incomputable(f"“{self.operation}” needs a column to work on.")
        if self.pick and self.operation != "lookup" and not (self.group_by or self.against):
            raise Incomputable(f"“{self.pick}” needs groups to compare.")


def select(table: Table, filters: tuple[Filter, ...]) -> tuple[list[int], dict[int, Column]]:
    """The rows that pass, and those that might but for a cell that could not be read."""
    rows = list(range(len(table.ids)))
    unread: dict[int, Column] = {}
    for each in filters:
        column = table.columns[each.column]
        passes = _test(each, column)
        outcomes = {row: passes(row) for row in rows}
        rows = [row for row in rows if outcomes[row] is None or outcomes[row] != each.negated]
        unread |= {row: column for row in rows if outcomes[row] is None}
    return [r for r in rows if r not in unread], {r: unread[r] for r in rows if r in unread}


def items_of(cell: str) -> set[Key]:
    """The cell, and each item if it is a list."""
    return {key(cell), *map(key, _ITEM_END.split(cell))} - {()}


def has_words(whole: Key, part: Key) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(whole)} "


def _test(rule: Filter, column: Column) -> Callable[[int], bool | None]:
    if rule.test == "filled":
        return lambda row: bool(column.shown[row])
    if rule.test in ("is", "has"):
        wanted = set(map(key, rule.values))
        likely = column.cells_like(words[0] for words in wanted if words)
        if rule.test == "is":
            cells = {cell for cell in likely if wanted & items_of(cell)}
        else:
            cells = {c for c in likely if any(has_words(key(c), w) for w in wanted)}
        return lambda row: column.shown[row] in cells

    known: dict[object, bool | None] = {}

    def passes(row: int) -> bool | None:
        if (value := column.values[row]) is None:
            return None if column.shown[row] else rule.negated  # A blank is on neither side.
        if value not in known:
            if rule.test != "month":
                known[value] = _compares(column.exact(row), rule)
            elif isinstance(value, Date) and value.month:
                known[value] = MONTHS[value.month - 1] in rule.values
        return known.get(value)

    return passes


def _compares(text: str, rule: Filter) -> bool | None:
    (cell, *bounds), _ = extents([Operand(each) for each in (text, *rule.values)])
    sides = {side(cell, bound) for bound in bounds}
    passing = {0} if rule.test == "equal" else FILTERS[rule.test][0]
    return True if sides & passing else None if None in sides else False
