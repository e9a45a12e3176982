"""Make a query of a question, and note every word that the query does not account for."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import cast

from pinthread.evidence.values import Date
from pinthread.research.tables import vocabulary
from pinthread.research.tables.columns import Column
from pinthread.research.tables.conditions import Conditions
from pinthread.research.tables.mentions import (
    Mention,
    columns_meant,
    mentions_in,
    names_something_else,
)
from pinthread.research.tables.query import Aggregate, Period, Pick, Query, select
from pinthread.research.tables.remainder import Remainder
from pinthread.research.tables.table import Table
from pinthread.research.tables.vocabulary import ROWS

_AGGREGATES = ("median", "mean", "sum")
_BY_COUNT = {"most", "fewest", "least", "more", "fewer"}


@dataclass(frozen=True, slots=True)
class Intent:
    table: Table
    query: Query
    unknown: tuple[str, ...]
    """The words that the query leaves out."""
    links: int
    """How many of the question's words name a column or a cell."""
    doubts: tuple[str, ...]
    rival: Query | None = None
    """Another reading, which has to give the same answer."""


def intent_of(question: str, table: Table) -> Intent | None:
    """None if the question asks nothing that the table could give."""
    mentions = mentions_in(question, table)
    if names_something_else(question, mentions):
        return None
    conditions = Conditions(table, mentions)
    sources = list(table.sources)
    for mention in conditions.left:
        if mention and mention.kind == "topic":
            sources = [source for source in sources if source in mention.sources]
    if not sources:  # As in "January and February", of two files.
        topics = [m.sources for m in conditions.left if m and m.kind == "topic"]
        some = [each for each in topics if len(each) < len(table.sources)]
        sources = [source for source in table.sources if any(source in each for each in some)]
    reader = _Reader(table, conditions)
    query = reader.query()
    if query is None or not reader.is_about_the_table:
        return None
    narrowed = table.only(sources).without_copies()
    query = reader.settled(query, narrowed)
    links = sum(len(m.words) for m in mentions if m.is_column or m.is_cell)
    return Intent(narrowed, query, reader.unknown(), links, tuple(reader.doubts), reader.rival)


class _Reader(Remainder):
    """Knows the shapes that a question about a table takes."""

    rival: Query | None = None
    may_add = False

    def query(self) -> Query | None:
        counts, much = self._cue("count"), self._cue("quantity")
        group = self._group()
        cues = {m.cue for m in self.left}
        aggregate = cast(Aggregate | None, next((a for a in _AGGREGATES if a in cues), None))
        said = aggregate and self._cue(aggregate)
        if aggregate != "sum" and self._column_called("total"):
            self._cue("sum")
        if self._cue("gap"):
            return self._difference("gap", aggregate)
        if "than" in cues and (counts or much) and cues & {"most", "least"}:
            self._cue("than")
            return self._difference("subtract", aggregate, reverse=not self._cue("most"))
        if cues & {"most", "least"}:
            pick: Pick = "most" if "most" in cues else "least"
            return self._extreme(pick, aggregate, group, bool(counts))
        self.may_add = bool(counts or much or "total" in self.words)
        if counts and aggregate in (None, "sum") and (query := self._count(counts)):
            return _grouped(query, group)
        if aggregate or group or (self.may_add and not self._columns("text", "time")):
            column = self._measure(said or None)
            if column is None:
                return None
            if not aggregate and not group:
                return Query("lookup", None, self.filters, give=(column.name,))
            return _grouped(Query(aggregate or "sum", column.name, self.filters), group)
        return self._lookup()

    def settled(self, query: Query, table: Table) -> Query:
        """Decide what depends on the rows: "how many" is one cell, or the total of several."""
        if query.operation == "lookup" and not query.pick and not self.unknown():
            rows = select(table, query.filters)[0]
            column = table.columns[query.give[0]]
            several = max(Counter(table.origins[row] for row in rows).values(), default=0) > 1
            if column.kind == "amount" and (several or not query.filters):
                if self.may_add and column.adds_up and len(query.give) == 1:
                    return Query("sum", column.name, query.filters)
                if len({column.shown[row] for row in rows}) > 1:
                    self.doubts.append(f"{len(rows):,} rows fit, with different {column.name}.")
        elif query.operation == "count" and not (query.filters or query.group_by):
            # A table in a report may show five of a kind without saying that there are no more.
            if not self.names_the_table and not all(source.is_sheet for source in table.sources):
                self.doubts.append(f"That is how many {table.name} lists. There may be more.")
        elif query.operation == "sum" and query.column:
            column = table.columns[query.column]
            named = any(m.kind == "header" and column in m.columns for m in self.mentions)
            if not column.adds_up and not named and len(select(table, query.filters)[0]) > 1:
                self.doubts.append(f"{column.name} was added up, which may not be what is meant.")
        return query

    def _count(self, cue: Mention) -> Query | None:
        """None if what is counted is a column's figures, and not rows."""
        distinct = self._cue("distinct")
        after = self.mentions[self.mentions.index(cue) + 1 :]
        nouns: list[Mention] = []
        for mention in after:
            if mention.kind == "filler" and nouns:
                break
            if mention.cue != "distinct" and (mention.kind != "filler" or ROWS & {*mention.words}):
                nouns.append(mention)
        if not nouns:
            return None
        noun = next((m for m in nouns if m.is_column or self._is_a_row(m)), nouns[-1])
        if noun.is_column and noun in self.left and noun.columns[0].kind != "amount":
            column = self._take(noun)
            if any(", " in cell for cell in column.distinct) and column.repeats:
                self.doubts.append(f"A cell under {column.name} that lists several counts as one.")
            if distinct or column.repeats or "" in column.shown:
                return Query("distinct", column.name, self.filters, period=_period(noun))
            return Query("count", None, self.filters)
        if distinct:
            self.left.append(distinct)
        if not self._is_a_row(noun):
            if self._columns("amount"):
                return None
            if noun.is_cell and self._quantities and not noun.columns[0].repeats:
                return Query("lookup", None, self.filters, give=(self._quantities[0].name,))
            self._count_as_rows(noun)
        elif noun in self.left:
            self.left.remove(noun)
        return Query("count", None, self.filters)

    def _extreme(
        self, pick: Pick, aggregate: Aggregate | None, group: Mention | None, counts: bool
    ) -> Query | None:
        cue = self._cue(pick)
        assert cue
        word, place = cue.words[-1], self.mentions.index(cue)
        column = self._ranked_column(cue, place)
        if column is None and word not in _BY_COUNT and not counts:
            if word in vocabulary.OF_TIME or any(word in words for _, words in vocabulary.SENSES):
                return None  # "Oldest" and "cheapest" are about one thing, which the table lacks.
            column = self._measure(self._said(aggregate) if aggregate else cue, sure=False)
            if column is None:
                return None
        if column and column.kind == "time" and word in ("oldest", "youngest", "older", "younger"):
            pick = "least" if pick == "most" else "most"
        earlier = [m for m in self._columns("text", "time") if m in self.mentions[:place]]
        asked = (earlier[:1] if column is None else None) or self._columns("text", "time", "amount")
        asked = [m for m in asked if column not in m.columns]
        wants_row = {"which", "who", "whose", "when"}.intersection(self.words) or earlier
        if column and not wants_row and not self._choice() and not self._follows(asked, place):
            query = Query("max" if pick == "most" else "min", column.name, self.filters)
            if aggregate and not self._column_called("total"):
                self.doubts.append(f"The {aggregate} of what was not clear, so rows were compared.")
            return _grouped(query, group)
        if group:
            self.left.append(Mention("unknown", group.text))
        give = self._give(asked) or [self._choice() or self.table.label]
        period = _period(asked[0]) if asked else None
        grouped = Query(aggregate or "sum", None, self.filters, give[0].name, period, pick)
        if column is None:
            self._take_counted(place)
            return replace(grouped, operation="count")
        names = tuple(each.name for each in give)
        by_row = Query("lookup", column.name, self.filters, pick=pick, give=names)
        by_group = replace(grouped, column=column.name)
        has_groups = (give[0].repeats or period) and column.kind == "amount"
        if not has_groups or self._cue("single") or not (aggregate or column.adds_up):
            return by_row
        self.left += (Mention("unknown", name) for name in names[1:])
        if not aggregate and word not in _BY_COUNT and not period:
            self.rival = by_row
        return by_group

    def _ranked_column(self, cue: Mention, place: int) -> Column | None:
        word = cue.words[-1]
        meant = columns_meant(word, self.table)
        if word in vocabulary.OF_TIME and not meant:
            named = [m for m in self._columns("time") if m.kind != "period"]
            times = self.table.of_kind("time")
            if not named and not times:
                return None
            return self._take(named[-1] if named else replace(cue, columns=tuple(times)))
        figures = self._columns("amount")
        after = [m for m in figures if m in self.mentions[place:]]
        if meant and not (after and after[0] is self.mentions[place + 1]):
            return self._take(replace(cue, columns=meant))
        figures = sorted(after or figures, key=lambda m: m.kind == "sense")
        noun = self.mentions[place + 1 : place + 2]
        if word in _BY_COUNT and noun and self._is_a_row(noun[0]) and not noun[0].is_column:
            return None
        return self._take(figures[0]) if figures else None

    def _take_counted(self, place: int) -> None:
        """Take the word for the rows in "the most orders", and doubt any other."""
        for noun in [m for m in self.left if m in self.mentions[place:]]:
            is_key = noun.is_column and not noun.columns[0].repeats
            if self._is_a_row(noun) or is_key or noun.text in ("common", "frequent", "often"):
                self.left.remove(noun)
            elif noun.is_column or noun.kind == "topic":
                self._count_as_rows(noun)

    def _difference(
        self, pick: Pick, aggregate: Aggregate | None, reverse: bool = False
    ) -> Query | None:
        self._cue("between")
        if reverse:
            self._cue("least")
        sides, column = self._choice(), self._measure(None)
        if column is None:
            return None
        query = Query(aggregate or "sum", column.name, self.filters, pick=pick)
        if sides is None:
            others = [m for m in self._columns("amount") if column not in m.columns]
            if not others:
                return None
            first, second = [column.name, self._take(others[0]).name][:: -1 if reverse else 1]
            return replace(query, column=first, against=second)
        flipped = tuple(replace(f, values=f.values[::-1]) for f in self.filters)
        by_month = any(isinstance(m.value, Date) or m.kind == "month" for m in self.mentions)
        period: Period = "month" if by_month else "year"
        filters = flipped if reverse else self.filters
        query = replace(query, filters=filters, group_by=sides.name)
        return replace(query, period=period) if sides.kind == "time" else query

    def _lookup(self) -> Query | None:
        if not self.filters and not self._cue("list") and not self._cue("distinct"):
            return None
        fixed = {f.column for f in self.filters if len(f.values) == 1 and f.test in ("is", "equal")}
        asked = self._columns("text", "time", "amount")
        give = [c for c in self._give(asked) if c.name not in fixed]
        wants_rows = {"who", "whose", "which", "list"}.intersection(self.words)
        if not give and wants_rows and self.table.label.name not in fixed:
            give = [self.table.label]
        figures = self.table.of_kind("amount")
        if not give and len(figures) == 1 and any(m.kind == "topic" for m in self.left):
            # A chart called "Revenue" has no such word in its headers.
            give = [c for c in figures if all(map(str.isdigit, c.words))]
        if give and (sides := self._choice()) and sides not in give:
            give.insert(0, sides)
        return (
            Query("lookup", None, self.filters, give=tuple(c.name for c in give)) if give else None
        )

    def _follows(self, asked: list[Mention], place: int) -> bool:
        """Whether a row's name follows, as in "the cheapest product"."""
        named = not any(m.is_column for m in self.mentions if m not in asked)
        near = self.mentions[place : place + 3]
        return named and any(m in asked or m.kind == "topic" for m in near)


def _grouped(query: Query, group: Mention | None) -> Query:
    if group is None:
        return query
    return replace(query, group_by=group.columns[0].name, period=_period(group))


def _period(mention: Mention) -> Period | None:
    if mention.kind != "period":
        return None
    return "month" if mention.words == ("month",) else "year"
