"""Make filters of the cells, numbers and dates that a question mentions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import cast

from pinthread.evidence.operands import Incomputable
from pinthread.evidence.ordering import FILTERS
from pinthread.evidence.units import converted
from pinthread.evidence.values import Date, Number, parse
from pinthread.research.tables import vocabulary
from pinthread.research.tables.columns import Column
from pinthread.research.tables.mentions import Mention, columns_meant, month_named, topic
from pinthread.research.tables.query import Filter, Test, has_words, items_of, select
from pinthread.research.tables.table import Table
from pinthread.research.tables.vocabulary import key

_LINKS = {"is", "was", "are", "were", "as", "the", "a", "named", "called", "equal", "to"}
_CHOICES: tuple[Test, ...] = ("is", "has", "equal", "month")
"""Tests for which a second value means "or". A second bound means "and"."""


@dataclass
class Conditions:
    """Takes the mentions that make filters. `left` holds the others, or None in their place."""

    table: Table
    mentions: Sequence[Mention]
    filters: list[Filter] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.left: list[Mention | None] = list(self.mentions)
        self._last_place = 0
        for place in range(len(self.left)):
            mention = self.left[place]
            if mention and mention.is_cell:
                self._cell(place, mention)
            elif mention and mention.kind in ("value", "month"):
                self._value(place, mention)
            elif mention and mention.is_column:
                self._presence(place, mention)

    def _cell(self, place: int, mention: Mention) -> None:
        columns = mention.columns
        if bound := self._header_beside(place, columns):
            columns = (bound,)
        elif len(columns) > 1:
            # In "the manager of Ada", Ada is not the manager.
            asked = [
                column
                for other in filter(None, self.left)
                for column in other.columns
                if other.kind == "header" and other.words == column.words
            ]
            earlier = [c for c in columns if c.name in (f.column for f in self.filters[-1:])]
            own = [c for c in columns if c is self.table.label and not c.repeats]
            if any(m.is_column and {*m.columns} & {*columns} - {*own} for m in self.mentions):
                own = []
            columns = tuple(earlier or own or [c for c in columns if c not in asked] or columns)
        column = self._one(columns, mention)
        if mention.kind == "within":
            cells = [cell for cell in column.distinct if has_words(key(cell), mention.words)]
            if len(cells) > 1 or mention.text.islower():
                self.doubts.append(
                    f"“{mention.text}” was taken to mean cells such as “{cells[0]}”."
                )
        test: Test = "is" if mention.kind == "cell" else "has"
        self._add(place, Filter(column.name, test, (mention.text,)))

    def _presence(self, place: int, mention: Mention) -> None:
        """A column that is a condition by itself: "paid", or "with a coupon"."""
        column = mention.columns[0]
        if column.is_yes_or_no and not self._is_asked_for(place):
            yes = tuple(cell for cell in column.distinct if cell.lower() in vocabulary.YES)
            self._add(place, Filter(column.name, "is", yes or ("yes",)))
        elif column.kind != "amount" and "" in column.shown and mention.kind == "header":
            follows = any(m.is_cell or m.value for m in self.mentions[place + 1 : place + 4])
            having = {"with", "have", "has", "without", "no", "missing"}
            if not follows and having.intersection(self._words_before(place, 2)):
                self._add(place, Filter(column.name, "filled"))

    def _value(self, place: int, mention: Mention) -> None:
        if mention.value == Number(Decimal(len(self.table.ids))) and (
            self._words_before(place, 1) in (["all"], ["the"], ["these"])
        ):
            self.left[place] = None  # "All 5,000 rows" leaves none out.
            return
        text, test = mention.text, self._test(place)
        columns = self._columns_for(place, mention, test)
        if not columns:
            self.left[place] = topic(text, self.table) if test == "equal" else None
            self.left[place] = self.left[place] or Mention("unknown", text)
            return
        column = self._one(columns, mention)
        if mention.kind == "month":
            # In "January to March 2024", the year is January's too.
            later = next((m.value for m in self.mentions[place + 1 : place + 3] if m.value), None)
            if isinstance(later, Date) and later.month:
                text = f"{month_named(text)} {later.year}"
            elif test == "equal":
                text, test = month_named(text) or text, "month"
            else:
                self.left[place] = Mention("unknown", text)
                return
        elif isinstance(mention.value, Number) and column.kind == "amount":
            text = _in_unit_of(column, mention.value)
        rule = Filter(column.name, test, (text,))
        if test in _CHOICES and select(self.table, (rule,)) == ([], {}):
            self.left[place] = Mention("unknown", mention.text)
        else:
            self._add(place, rule)

    def _test(self, place: int) -> Test:
        """How the value at `place` is to be compared. Takes the words that say so."""
        for after in range(place + 1, min(place + 3, len(self.left))):
            if (cue := self._cue(after)) in ("or above", "or below"):
                self.left[after] = None
                return "atleast" if cue == "or above" else "atmost"
        for before in self._before(place):
            if (cue := self._cue(before)) in FILTERS:
                self.left[before] = None
                return cast(Test, cue)
        if any(m.cue in ("gap", "than") for m in self.mentions):
            return "equal"
        if self._opens_range(place):
            for before in self._before(place):
                if self._cue(before) == "between":
                    self.left[before] = None
            return "atleast"
        if place > 1 and self._opens_range(place - 2):
            return "atmost"
        return "atmost" if self._words_before(place, 1) == ["by"] else "equal"

    def _opens_range(self, place: int) -> bool:
        near = self.mentions[place : place + 3]
        if len(near) < 3 or not {near[0].kind, near[2].kind} <= {"value", "month"}:
            return False
        joint = near[1].text.lower()
        return joint in ("to", "through", "until") or (
            joint == "and" and "between" in self._words_before(place, 2)
        )

    def _columns_for(self, place: int, mention: Mention, test: Test) -> Sequence[Column]:
        value, figures, times = (
            mention.value,
            self.table.of_kind("amount"),
            self.table.of_kind("time"),
        )
        is_year = isinstance(value, Number) and value.is_like_a_year
        if not isinstance(value, Number):
            return self._nearest(place, times) or times
        by_size = {"than", "over", "above", "under", "below", "least", "most"}
        if is_year and not by_size.intersection(self._words_before(place, 1)):
            return self._nearest(place, times) or times
        if bound := self._header_beside(place, figures):
            return [bound]
        if test == "equal":
            is_of = self._words_before(place, 1) == ["of"]  # "an age of 41"
            return self._nearest(place, figures, keep=True) if is_of else []
        if test == "atmost" and self.filters and self._opens_range(place - 2):
            return [self.table.columns[self.filters[-1].column]]
        meant = [
            c for word in self._words_before(place, 2) for c in columns_meant(word, self.table)
        ]
        united = [c for c in figures if value.unit and _unit_of(c) == value.unit]
        fitting = self._nearest(place, united or figures, keep=True)
        return meant[:1] or fitting or united or (times if is_year else []) or figures

    def _nearest(self, place: int, columns: Sequence[Column], keep: bool = False) -> list[Column]:
        """The one of `columns` that is mentioned nearest. Takes the mention if it is close by."""
        for other in sorted(range(len(self.left)), key=lambda n: abs(n - place)):
            mention = self.mentions[other]
            if mention.is_column and (found := [c for c in mention.columns if c in columns]):
                if abs(other - place) <= 3 and not self._is_asked_for(other):
                    self.left[other] = replace(mention, cue="filtered") if keep else None
                return found
        return []

    def _header_beside(self, place: int, columns: Sequence[Column]) -> Column | None:
        """The column named right at a value, as in "the North region" or "status is open"."""
        before = place - 1
        while before > 0 and (self.left[before] is None or self._is_link(before)):
            before -= 1
        for other in (place + 1, before):
            mention = self.left[other] if 0 <= other < len(self.left) else None
            if mention and mention.is_column:
                for column in filter(columns.__contains__, mention.columns):
                    if column.kind == "amount":
                        self.left[other] = replace(mention, cue="filtered")
                        return column
                    if set(mention.words) <= set(column.words):
                        self.left[other] = None
                        return column
        return None

    def _add(self, place: int, rule: Filter) -> None:
        self.left[place] = None
        for before in self._before(place, past_columns=True):
            if self._cue(before) == "not":
                self.left[before], rule = None, replace(rule, negated=True)
        between = [m.text.lower() for m in self.mentions[self._last_place + 1 : place]]
        self._last_place = place
        last = self.filters[-1] if self.filters else None
        same = last and (last.column, last.test) == (rule.column, rule.test)
        if last and same and rule.test in _CHOICES and (last.negated or not rule.negated):
            self.filters[-1] = replace(last, values=tuple(dict.fromkeys(last.values + rule.values)))
            cells = self.table.columns[rule.column].distinct if rule.test == "is" else ()
            if "and" in between and any(len(items_of(cell)) > 1 for cell in cells):
                self.doubts.append(f"“And” was taken to mean any of these under {rule.column}.")
            return
        if last and ("or" in between or (last.negated and between in (["and"], ["to"]))):
            self.doubts.append(f"It is unclear how “{last}” goes with “{rule}”.")
        self.filters.append(rule)

    def _one(self, columns: Sequence[Column], mention: Mention) -> Column:
        if len(columns) > 1:
            names = f"{columns[0].name}, though it could mean {columns[1].name}"
            self.doubts.append(f"“{mention.text}” was looked for under {names}.")
        return columns[0]

    def _before(self, place: int, past_columns: bool = False) -> list[int]:
        """The place of the last word before `place` that is unused and may bear on it, if any."""
        for other in range(place - 1, -1, -1):
            mention = self.left[other]
            if mention is None:
                if self.mentions[other].is_cell or self.mentions[other].value:
                    break
            elif mention.kind != "filler":
                names_column = mention.cue == "filtered" or mention.kind in ("topic", "sense")
                if not (past_columns and names_column):
                    return [other]
        return []

    def _words_before(self, place: int, count: int) -> list[str]:
        return " ".join(m.text for m in self.mentions[:place]).lower().split()[-count:]

    def _cue(self, place: int) -> str:
        mention = self.left[place]
        return mention.cue if mention else ""

    def _is_link(self, place: int) -> bool:
        return self.mentions[place].text.lower() in _LINKS or self._cue(place) == "not"

    def _is_asked_for(self, place: int) -> bool:
        """Whether it follows "which", "what is the" or "by"."""
        said = [word for word in self._words_before(place, 3) if word not in _LINKS]
        return bool({"which", "what", "by", "per", "each"}.intersection(said[-1:]))


def _unit_of(column: Column) -> str:
    value = next(filter(None, column.values), None)
    headed = parse(f"1 {column.unit}")
    return next((v.unit for v in (value, headed) if isinstance(v, Number) and v.unit), "")


def _in_unit_of(column: Column, bound: Number) -> str:
    """Ten million is 10 under Population (millions), and 2 km is 2000 under Height (m)."""
    one = parse(f"1 {column.unit}")
    assert isinstance(one, Number)
    amount = converted(bound.amount, bound.unit, one.unit)
    if amount is None:
        raise Incomputable(f"{bound} cannot be compared with {column.name}.")
    if not column.unit:
        return str(bound)
    return f"{amount / one.amount if abs(amount) * 1000 >= one.amount else amount:f}"
