"""Find what each word of a question stands for in one table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, get_args

from pinthread.evidence.dates import MONTH, MONTHS
from pinthread.evidence.units import UNIT
from pinthread.evidence.values import Value, values_in
from pinthread.research.tables import vocabulary
from pinthread.research.tables.columns import Column
from pinthread.research.tables.query import has_words, items_of
from pinthread.research.tables.table import Source, Table
from pinthread.research.tables.vocabulary import CUES, FILLERS, WORD, Key, key
from pinthread.store.terms import terms

Kind = Literal[
    "cue", "header", "cell", "value", "month", "part", "period",
    "sense", "topic", "filler", "within", "unknown",
]  # fmt: skip
"""Of two readings of the same words, the earlier kind wins; of two lengths, the longer.

`part` is a header's main word, `sense` another word for it, `topic` a word of the table's name,
and `within` some words of a cell.
"""
MAX_WORDS = 12
_TRAILING = re.compile(rf".+ed|sold|paid|spent|due|usd|eur|gbp|\d+|{UNIT}")


@dataclass(frozen=True, slots=True)
class Mention:
    kind: Kind
    text: str
    columns: tuple[Column, ...] = ()
    """Those that it may name, or be a value of."""
    cue: str = ""
    value: Value | None = None
    sources: tuple[Source, ...] = ()
    """For a topic, those that go by it."""

    @property
    def words(self) -> Key:
        return key(self.text)

    @property
    def is_column(self) -> bool:
        return self.kind in ("header", "part", "sense", "period")

    @property
    def is_cell(self) -> bool:
        return self.kind in ("cell", "within")


def mentions_in(question: str, table: Table) -> list[Mention]:
    """Cut the whole question into mentions, in order."""
    question = re.sub(r"n['’]t\b", " not", question).replace("_", " ")
    words = list(WORD.finditer(question))
    reader = _Reader(question, table)
    options = []
    for first, word in enumerate(words):
        for last in range(first, min(first + MAX_WORDS, len(words))):
            text = question[word.start() : words[last].end()]
            options += [(first, last, each) for each in reader.readings(text, first == 0)]
    for start, end, value in values_in(question):
        inside = [n for n, word in enumerate(words) if start < word.end() and word.start() < end]
        if inside:
            options.append(
                (inside[0], inside[-1], Mention("value", question[start:end], value=value))
            )

    rank = get_args(Kind).index
    chosen: dict[int, Mention] = {}
    taken: set[int] = set()
    for first, last, mention in sorted(options, key=lambda o: (o[0] - o[1], rank(o[2].kind))):
        if taken.isdisjoint(range(first, last + 1)):
            taken.update(range(first, last + 1))
            chosen[first] = mention
    return [chosen[first] for first in sorted(chosen)]


def names_something_else(question: str, mentions: Sequence[Mention]) -> bool:
    """Whether two words side by side make a thing that the table lacks.

    Ben Okoro and Anna Holt are no "Ben Holt", and Unit cost is no "shipping cost".
    """
    for a, b in pairwise(mentions):
        if f"{a.text} {b.text}" in question:
            are_halves = a.kind == b.kind == "within" and set(a.columns) & set(b.columns)
            is_another = a.kind == "unknown" and b.kind == "part" and len(b.words) == 1
            if are_halves or (is_another and all(c.words[0] != b.words[0] for c in b.columns)):
                return True
    return False


def topic(text: str, table: Table) -> Mention | None:
    """`text` as a word of the name of the table's files, sheets or headings."""
    wanted = _heading_terms(text)
    sources = []
    for source in table.sources:
        for heading in map(_heading_terms, source.headings):
            # "Sales 2023–2024" is not the table of 2023.
            years = {term for term in heading if len(term) == 4 and term.isdigit()}
            if wanted and has_words(heading, wanted) and not (len(years) > 1 and years & {*wanted}):
                sources.append(source)
                break
    return Mention("topic", text, sources=tuple(sources)) if sources else None


def month_named(text: str) -> str | None:
    found = re.fullmatch(MONTH, text)
    return found and next(name for name in MONTHS if name.startswith(text[:3].title()))


def columns_meant(word: str, table: Table) -> tuple[Column, ...]:
    """The columns of figures that another word asks for: Salary for "earns"."""
    named = {w for source in table.sources for heading in source.headings for w in key(heading)}
    senses = [(headers, words) for headers, words in vocabulary.SENSES if word in words]
    figures = table.of_kind("amount")
    direct = [c for c in figures if any(_main_word(c) in headers for headers, _ in senses)]
    if word in vocabulary.OF_TOTALS:
        direct = [column for column in direct if column.adds_up]
    # "Amount" is spending in a table of expenses, and revenue in one of sales.
    inherited = word in vocabulary.MONEY or any(h & named for h, _ in senses)
    plain = [c for c in figures if inherited and vocabulary.PLAIN_AMOUNTS.issuperset(c.words)]
    return tuple(direct or plain)


class _Reader:
    def __init__(self, question: str, table: Table) -> None:
        self.table = table
        self.cells: dict[Key, dict[Column, str]] = defaultdict(dict)
        self.longer: list[tuple[Column, Key]] = []
        asked = set(key(question))
        for column in table.of_kind("text"):
            for cell in [] if column.is_yes_or_no else column.cells_like(asked):
                if not asked.isdisjoint(whole := key(cell)):
                    self.longer.append((column, whole))
                    for item in filter(asked.issuperset, items_of(cell)):
                        self.cells[item][column] = cell

    def readings(self, text: str, is_first: bool) -> Iterator[Mention]:
        words, columns = key(text), self.table.columns.values()
        if words in CUES:
            yield Mention("cue", text, cue=CUES[words])
        is_empty = FILLERS.issuperset(words)
        if named := tuple(c for c in columns if _is_header(text, c, is_empty)):
            exact = tuple(c for c in named if words in (c.words, key(c.name)))
            yield Mention("header", text, exact or named)
        # "IT" is a department, and "it" is not.
        holders = self.cells.get(words, {})
        is_small = is_empty and len(text) <= 3
        if holders and (not is_small or (text in holders.values() and not is_first)):
            yield Mention("cell", text, tuple(holders))
        is_tidy = words[0] not in FILLERS and words[-1] not in FILLERS
        if is_tidy and (parts := tuple(c for c in columns if _is_part(words, c))):
            yield Mention("part", text, parts)
        if is_tidy and not any(map(str.isdigit, words)):
            inside = dict.fromkeys(c for c, whole in self.longer if has_words(whole, words))
            if inside and not any((word,) in CUES for word in words):
                yield Mention("within", text, tuple(inside))
        whole_name = any(words == key(h) for s in self.table.sources for h in s.headings)
        if len(words) == 1:
            yield from self._one_word(text, words[0])
        elif whole_name and re.search(r"\.\w+$|\d", text) and (found := topic(text, self.table)):
            yield found

    def _one_word(self, text: str, word: str) -> Iterator[Mention]:
        if month_named(text) and (text != "may"):
            yield Mention("month", text)
        if word in ("year", "month") and (times := self.table.of_kind("time")):
            yield Mention("period", text, tuple(times))
        if meant := columns_meant(word, self.table):
            yield Mention("sense", text, meant)
        if word in FILLERS:
            yield Mention("filler", text)
        elif found := topic(text, self.table):
            yield found
        elif any(word in column.words[:-1] for column in self.table.columns.values()):
            # "Order" in "Order date" is what the rows are. "Net" in "Net pay" is not.
            kind: Kind = "topic" if word in vocabulary.EVENTS | vocabulary.PEOPLE else "unknown"
            yield Mention(kind, text, sources=tuple(self.table.sources))
        elif any(word in key(column.name + " " + column.unit) for column in self._with_units()):
            yield Mention("filler", text)
        yield Mention("unknown", text)

    def _with_units(self) -> list[Column]:
        return [column for column in self.table.columns.values() if column.unit]


def _is_header(text: str, column: Column, is_empty: bool) -> bool:
    words = key(text)
    if words in (column.words, key(column.name.replace("_", " "))):
        return True
    # In another form or order: "directed" for Director, "sold units" for Units sold.
    if is_empty or words[0] in FILLERS or words[-1] in FILLERS:
        return False
    return _stems(words) == _stems(column.words)


def _is_part(words: Key, column: Column) -> bool:
    if column.kind == "time" and words[-1].endswith("ed"):  # "released" for Release date
        return _stems(words) == _stems(column.words[:-1])
    return _main_word(column) in words and set(words) <= set(column.words)


def _main_word(column: Column) -> str:
    """What the column holds: "cost" in Unit cost, "calories" in Calories per portion."""
    words = list(column.words)
    if words[:2] == ["number", "of"]:
        words = words[2:]
    for place, word in enumerate(words):
        if place and word in ("per", "of", "in", "by", "at", "on"):
            return words[place - 1]
    while len(words) > 1 and (
        words[-1] in vocabulary.IDENTIFIERS or _TRAILING.fullmatch(words[-1])
    ):
        words.pop()
    return words[-1] if words else ""


def _stems(words: Key) -> list[str]:
    stems = terms(
        " ".join(word for word in words if word not in ("of", "the", "in", "were", "was"))
    )
    return sorted(re.sub(r"(?<=\w{4})(?:or|er)$", "", stem) for stem in stems)


def _heading_terms(text: str) -> Key:
    return tuple(terms(" ".join(month_named(word) or word for word in WORD.findall(text))))
