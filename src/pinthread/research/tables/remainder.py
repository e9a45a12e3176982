"""The words of a question that its filters leave over, and the columns that they ask for."""

from dataclasses import replace
from itertools import pairwise

from pinthread.research.tables import vocabulary
from pinthread.research.tables.columns import Column
from pinthread.research.tables.conditions import Conditions
from pinthread.research.tables.mentions import Mention
from pinthread.research.tables.table import Table
from pinthread.research.tables.vocabulary import EVENTS, PEOPLE, ROWS, key

_HARMLESS = {"by", "over", "each", "every", "through", "under", "up to", "per"}
"""Cues that are also everyday words, and may be left with nothing to apply to."""


class Remainder:
    """Takes from `left` each mention that is used, so that what stays was not understood."""

    def __init__(self, table: Table, conditions: Conditions) -> None:
        self.table, self.doubts = table, conditions.doubts
        self.filters = tuple(conditions.filters)
        self.mentions = conditions.mentions
        self.left = [m for m in conditions.left if m and m.kind != "filler"]
        self.words = [word for mention in self.mentions for word in mention.words]
        self._used: list[Column] = []

    @property
    def names_the_table(self) -> bool:
        return not {"table", "sheet", "spreadsheet", "column", "listed", *ROWS}.isdisjoint(
            self.words
        )

    @property
    def is_about_the_table(self) -> bool:
        linked = any(m.is_column or m.kind == "topic" for m in self.mentions)
        return bool(linked or self.filters or self.names_the_table or self._used)

    def unknown(self) -> tuple[str, ...]:
        return tuple(mention.text for mention in self.left if not self._is_harmless(mention))

    def _is_harmless(self, mention: Mention) -> bool:
        if mention.kind == "cue":
            return mention.cue in ("list", "single") or mention.text.lower() in _HARMLESS
        if mention.is_column:
            column = mention.columns[0]
            used = {*self._used, *(self.table.columns[rule.column] for rule in self.filters)}
            if mention.cue == "filtered" or used.intersection(mention.columns):
                return True
            # "Across all regions" changes nothing, but "discounted orders" may.
            is_plain = column.kind == "text" and "" not in column.shown
            return mention.kind == "sense" or (is_plain and set(mention.words) <= set(column.words))
        return mention.kind == "topic" or self._is_a_row(mention)

    def _count_as_rows(self, noun: Mention) -> None:
        """Rows of films are films, but a row of visitors by town is no visitor."""
        is_roll = vocabulary.IDENTIFIERS & {*self.table.label.words} or noun.is_cell
        if noun.kind != "unknown" and (self._quantities or noun.is_column or not is_roll):
            self.doubts.append(f"Each row was counted as one of the “{noun.text}”.")

    def _give(self, asked: list[Mention]) -> list[Column]:
        """The columns to show. "Who" and "when" name theirs only by kind."""
        give = list(dict.fromkeys(self._take(mention) for mention in asked))
        named = [mention for mention in asked if mention.kind != "sense"]
        if len(named) > 1 and "and" not in self.words:
            if len(named) == len(give) == 2 and give[1] is self.table.label:
                give.pop()  # "The capital of the country that …" asks for one thing.
            elif give[0] is not self.table.label:
                # "The age of the manager of Ada" is in another row.
                self.left.append(Mention("unknown", named[1].text))
        times = self.table.of_kind("time")
        if self.words[0] == "when" and not any(column in times for column in give):
            if not times:
                self.left.append(Mention("unknown", "when"))
            give = [self._take(Mention("part", "when", tuple(times)))] if times else give
        elif self.words[0] == "where" and not give:
            self.left.append(Mention("unknown", "where"))
        elif self.words[0] == "who" and all(column.kind != "text" for column in give):
            if not {*PEOPLE, "name"}.intersection(self.table.label.words):
                self.doubts.append(f"“Who” was taken to ask for {self.table.label.name}.")
            give = [self.table.label, *give]
        return give

    def _measure(self, cue: Mention | None, sure: bool = True) -> Column | None:
        """The column of figures that is named, or else the one that must be meant."""
        named = sorted(self._columns("amount"), key=lambda m: m.kind == "sense")
        if named:
            return self._take(named[0])
        if called := self._column_called("total") or (cue and self._column_called(cue.words[0])):
            self._used.append(called)
            return called
        filtered = [m for m in self.left if m.cue == "filtered"]
        figures = self.table.of_kind("amount")
        plain = [c for c in figures if vocabulary.PLAIN_AMOUNTS.intersection(c.words)]
        if not figures:
            return None
        guess = filtered[0].columns[0] if filtered else (plain or figures)[0]
        # In "the total amount over $500", the column that is filtered is also the one asked for.
        is_named = any(a == cue and guess in b.columns for a, b in pairwise(self.mentions))
        if not is_named and (len(figures) > 1 or not (sure or plain)):
            self.doubts.append(
                f"The question names no column of figures, so {guess.name} was used."
            )
        return guess

    def _group(self) -> Mention | None:
        """The column in "by region". "Per order" groups nothing, if each row is one."""
        for cue, mention in pairwise(self.left):
            if cue.cue != "each" or cue.text.lower() == "every" or not mention.is_column:
                continue
            column = mention.columns[0]
            if column.kind != "amount" and (column.repeats or mention.kind == "period"):
                self.left.remove(cue)
                return replace(mention, columns=(self._take(mention),))
        return None

    def _choice(self) -> Column | None:
        """The column of which the question names several values."""
        several = (f.column for f in self.filters if len(f.values) > 1 and not f.negated)
        return next((self.table.columns[name] for name in several), None)

    def _is_a_row(self, mention: Mention) -> bool:
        word = mention.words[-1]
        has_names = any("name" in column.words for column in self.table.columns.values())
        is_event = word in EVENTS and (mention.kind == "topic" or word == "item")
        is_person = word in PEOPLE and (has_names or mention.kind == "topic")
        if mention.is_column or (self._quantities and (is_person or word == "item")):
            return False
        return word in ROWS or is_event or is_person

    @property
    def _quantities(self) -> list[Column]:
        return [c for c in self.table.of_kind("amount") if vocabulary.QUANTITIES & {*c.words}]

    def _column_called(self, word: str) -> Column | None:
        called = (c for c in self.table.of_kind("amount") if c.words == key(word))
        return next(called, None) if word in self.words else None

    def _columns(self, *kinds: str) -> list[Mention]:
        return [m for m in self.left if m.is_column and not m.cue and m.columns[0].kind in kinds]

    def _said(self, cue: str) -> Mention | None:
        return next((mention for mention in self.mentions if mention.cue == cue), None)

    def _cue(self, cue: str) -> Mention | None:
        found = [mention for mention in self.left if mention.kind == "cue" and mention.cue == cue]
        self.left = [mention for mention in self.left if mention not in found]
        return found[0] if found else None

    def _take(self, mention: Mention) -> Column:
        self.left = [other for other in self.left if other != mention]
        column, *others = mention.columns
        if others:
            doubt = f"“{mention.text}” was taken for {column.name}, but could be {others[0].name}."
            self.doubts.append(doubt)
        self._used.append(column)
        return column
