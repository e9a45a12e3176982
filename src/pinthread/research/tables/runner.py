"""Run a query on every row of a table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pinthread.evidence.dates import MONTHS, Date
from pinthread.evidence.graph import Operand
from pinthread.evidence.operands import Incomputable, extents
from pinthread.evidence.operations import compute
from pinthread.evidence.values import Number, parse
from pinthread.research.tables.columns import Column
from pinthread.research.tables.ledger import MAX_FACTS, Ledger
from pinthread.research.tables.query import Query, select
from pinthread.research.tables.table import Table

MAX_LISTED = 50
MAX_CLAIMED = 5
_NOUNS = {"sum": "total", "mean": "average", "min": "lowest", "max": "highest"}


@dataclass(frozen=True, slots=True)
class Outcome:
    answer: str
    rows: Sequence[int]
    """Those that it was worked out from."""
    missing: str | None
    """What kept some rows out of it."""


def run(query: Query, table: Table, ledger: Ledger) -> Outcome:
    """Work the query out, with its evidence in `ledger`, or raise `Incomputable`."""
    query.check(table)
    rows, unread = select(table, query.filters)
    computed = [query.column, query.against] * (query.operation not in ("count", "distinct"))
    for name in filter(None, [*computed, query.period and query.group_by]):
        column = table.columns[name]
        unread |= {row: column for row in rows if column.shown[row] and not column.values[row]}
        rows = [row for row in rows if column.values[row]]
    missing = _unread(unread, len(rows)) if unread else None
    if not rows and (missing or query.operation != "count" or query.group_by):
        raise Incomputable(missing or f"{table.name} has no such figures{_where(query)}.")

    runner = _Runner(query, table, ledger)
    if query.group_by:
        answer = runner.by_group(query.group_by, rows)
    elif query.against:
        sides = [runner.aggregate(rows, name, shares=2) for name in (query.column, query.against)]
        answer = runner.conclude(query.pick or "gap", sides)
    elif query.operation == "lookup":
        answer = runner.show(runner.best(rows) if query.pick else rows)
    else:
        answer = runner.with_unit(ledger.claim(runner.aggregate(rows, query.column)))
    return Outcome(answer, rows, missing)


@dataclass(frozen=True)
class _Runner:
    query: Query
    table: Table
    ledger: Ledger

    def aggregate(
        self, rows: Sequence[int], name: str | None, group: str = "", shares: int = 1
    ) -> Operand:
        kind, operands, rows = self._operands(rows, name)
        if kind == "count":
            what = f"number of different values of {name}" if name else "number of rows"
        else:
            what = f"{_NOUNS.get(kind, kind)} {name} of {len(rows):,} row{'s' * (len(rows) != 1)}"
        about = f"The {what}{group}{_where(self.query)} in {self.table.name}"
        if not rows:  # A count of none still needs a place to point at.
            self.ledger.fact(self.table.ids[0], Operand(self.table.label.shown[0]))
        return self.ledger.aggregate(
            kind, operands, [self.table.ids[r] for r in rows], about, shares
        )

    def by_group(self, name: str, rows: Sequence[int]) -> str:
        groups = self._groups(self.table.columns[name], rows)
        pick, column = self.query.pick, self.query.column
        if not groups or (pick in ("gap", "subtract") and len(groups) != 2):
            raise Incomputable(f"There are {len(groups)} values of {name} to compare.")
        if not pick and len(groups) > MAX_LISTED:
            raise Incomputable(f"{name} has {len(groups):,} values, which are too many to list.")
        if len(groups) > MAX_LISTED:
            results = [
                Operand(compute(*self._operands(g, column)[:2]).value) for g in groups.values()
            ]
            labels = list(groups)
            groups = {labels[i]: groups[labels[i]] for i in self._ranked(results)[:MAX_LISTED]}
        results = [
            replace(self.aggregate(own, column, f" for {label}", len(groups)), label=label)
            for label, own in groups.items()
        ]
        if pick:
            ends = results if pick in ("gap", "subtract") else [results[self._ranked(results)[0]]]
            for end in ends:
                self.ledger.claim(end)
            return self.conclude(pick, results)
        for result in results[:MAX_CLAIMED]:
            self.ledger.claim(result)
        return "; ".join(f"{each.label}: {self.with_unit(each.text)}" for each in results)

    def conclude(self, pick: str, results: list[Operand]) -> str:
        if pick in ("gap", "subtract"):
            return self.with_unit(self.ledger.claim(self.ledger.operation(pick, results)))
        return self.ledger.claim(self._choose(results))

    def best(self, rows: Sequence[int]) -> list[int]:
        """The rows with the least or the most: several if they are tied."""
        assert self.query.column
        column, label = self.table.columns[self.query.column], self.table.label
        operands = [Operand(column.exact(row), label.shown[row] or None) for row in rows]
        order = self._ranked(operands)
        tied = [rows[i] for i in order if column.values[rows[i]] == column.values[rows[order[0]]]]
        leaders = [
            self.ledger.fact(self.table.ids[rows[i]], operands[i]) for i in order[:MAX_FACTS]
        ]
        extreme = "highest" if self.query.pick == "most" else "lowest"
        about = (
            f"Of {len(rows):,} rows{_where(self.query)}, the one with the {extreme} {column.name}"
        )
        self.ledger.claim(self._choose(leaders, about))
        return tied

    def show(self, rows: Sequence[int]) -> str:
        columns = [self.table.columns[name] for name in self.query.give]
        lines = {tuple(c.shown[row] for c in columns): row for row in reversed(rows)}
        filled = sorted(row for cells, row in lines.items() if any(cells))
        if not filled:
            raise Incomputable(f"{columns[0].name} is blank{_where(self.query)}.")
        said = []
        for number, row in enumerate(filled[:MAX_LISTED]):
            for column in filter(lambda column: column.shown[row], columns):
                operand = Operand(column.shown[row])
                self.ledger.fact(self.table.ids[row], operand, claimed=number < MAX_CLAIMED)
            cells = [_with_unit(c.shown[row], c) for c in columns if c.shown[row]]
            said.append(("; " if len(filled) == 1 else ", ").join(cells))
        rest = len(filled) - MAX_LISTED
        return "; ".join(said) + (f"; and {rest:,} more" if rest > 0 else "")

    def with_unit(self, text: str) -> str:
        if not self.query.column or self.query.operation in ("count", "distinct"):
            return text
        return _with_unit(_tidied(text), self.table.columns[self.query.column])

    def _operands(
        self, rows: Sequence[int], name: str | None
    ) -> tuple[str, list[Operand], Sequence[int]]:
        kind = self.query.operation
        if kind not in ("count", "distinct") and name:
            return kind, [Operand(self.table.columns[name].exact(row)) for row in rows], rows
        column = self.table.columns[name] if name else self.table.label
        if kind == "distinct":
            rows = [own[0] for own in self._groups(column, rows).values()]
        return "count", [Operand(column.shown[row]) for row in rows], rows

    def _groups(self, column: Column, rows: Sequence[int]) -> dict[str, list[int]]:
        groups: dict[str, list[int]] = defaultdict(list)
        spellings: dict[str, str] = {}
        for row in rows:
            label = column.shown[row]
            if self.query.period and isinstance(date := column.values[row], Date):
                by_month = self.query.period == "month" and date.month
                label = f"{MONTHS[by_month - 1]} {date.year}" if by_month else str(date.year)
            if label:
                groups[spellings.setdefault(label.casefold(), label)].append(row)
        # A difference takes its two sides in the order in which the query names them.
        named = [value.casefold() for each in self.query.filters for value in each.values]
        places = {value: place for place, value in enumerate(named)}
        return dict(sorted(groups.items(), key=lambda group: places.get(group[0].casefold(), 0)))

    def _ranked(self, operands: Sequence[Operand]) -> list[int]:
        by_value = extents(operands)[0].__getitem__
        return sorted(range(len(operands)), key=by_value, reverse=self.query.pick == "most")

    def _choose(self, operands: list[Operand], about: str = "") -> Operand:
        is_most = self.query.pick == "most"
        first, *others = (operands[index] for index in self._ranked(operands))
        if others and parse(first.text) == parse(others[0].text):
            bound = replace(first, label=None)
            return self.ledger.operation("atleast" if is_most else "atmost", [*operands, bound])
        return self.ledger.operation("most" if is_most else "least", operands, about)


def _where(query: Query) -> str:
    return f" where {' and '.join(map(str, query.filters))}" if query.filters else ""


def _with_unit(text: str, column: Column) -> str:
    value = parse(text) if column.unit else None
    return f"{text} {column.unit}" if isinstance(value, Number) and not value.unit else text


def _tidied(text: str) -> str:
    """A spreadsheet stores a third to 15 figures, and a total of thirds should not show them."""
    value = parse(text)
    if isinstance(value, Number) and len(value.amount.as_tuple().digits) > 14:
        return str(replace(value, amount=round(value.amount, max(2, 3 - value.amount.adjusted()))))
    return text


def _unread(unread: dict[int, Column], examined: int) -> str:
    row, column = next(iter(unread.items()))
    return (
        f"{examined:,} of {examined + len(unread):,} rows examined: “{column.shown[row]}” under"
        f" {column.name} is not one clear number or date."
    )
