"""Reasons not to call an answer `answered`, however sure the readers are.

Readers find the nearest thing to an answer. Code checks what they do not: that it is about the
right thing, is the only one, and has not been taken back.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import regex

from pinthread.evidence.operations import same_value
from pinthread.evidence.passages import CELL_SEPARATOR
from pinthread.research.kinds import kind_asked, misfit
from pinthread.research.names import bare, names_in
from pinthread.research.nodes import Quote
from pinthread.research.question import Question
from pinthread.research.quotes import places_of, sentences
from pinthread.research.subjects import NAMED, naming
from pinthread.research.tools import Tools
from pinthread.store.search import Found

RIVALLED = "Another quote fits the question as well, and says something else."
MAX_RIVALS = 4
CLEAR_MARGIN = 3.0
"""The pointer's margin from which another sentence is taken to give an answer of its own."""
LEAST_COVERAGE = 0.3
"""The share of the question that the quotes must repeat."""

_REVISED = regex.compile(
    r"\b(?:no longer|changed|moved|postponed|replaced|raised|lowered|revised|corrected"
    r"|cancell?ed|instead)\b"
)
_QUALIFIED = regex.compile(
    r"\b(?:old|former(?:ly)?|previous(?:ly)?|original(?:ly)?|planned|proposed|not|never)\b"
)
QUALIFIED_WORDS = 6
"""So far before a value, such a word is taken to be about it."""
_CONTINUES = regex.compile(r"(?:It|This|That|They|But|However|Now|Later|Since then)\b")


@dataclass(frozen=True, slots=True)
class Doubt:
    reason: str
    quotes: Sequence[Quote] = ()
    """What else the user should see."""
    keeps_answer: bool = True
    other_answer: str | None = None
    """What another source gives instead."""


def unstated(question: Question, quotes: Sequence[Quote]) -> Doubt | None:
    """Why the quotes may not state what is asked. The last of them gives the answer."""
    said, own = [quote.in_context for quote in quotes], quotes[-1]
    # A row is one of many like it, so without the exact match its value is no guess at all.
    is_prose = not own.found.passage.headers
    if doubt := uncomputed(question, said):
        return replace(doubt, keeps_answer=is_prose)
    if question.asks_for_count and regex.search(r"\p{Sc}", own.value or ""):
        return Doubt("These have to be counted, and no quote states the result.", (), False)
    if name := question.name_absent_from([quote.found.passage.in_context for quote in quotes]):
        return Doubt(f"These sources do not mention {name.text}.", (), is_prose)
    return _misattributed(question, quotes)


def _misattributed(question: Question, quotes: Sequence[Quote]) -> Doubt | None:
    """A passage may have a paragraph on each of several things, and readers mix them up."""
    own, passage = quotes[-1], quotes[-1].found.passage
    bridges = [quote.value for quote in quotes[:-1] if quote.value][-1:]
    paragraph = own.with_lead_in.removeprefix(passage.heading).lstrip()
    opens_with_name = any(n.start == 0 and len(n.terms) > 1 for n in names_in(paragraph))
    if "\n\n" in passage.text and opens_with_name:
        meant = bridges or [name.text for name in question.sure_names]
        here = set(bare(own.with_lead_in))
        if meant and all(here.isdisjoint(bare(name)) for name in meant):
            return Doubt(f"This quote seems not to be about {meant[0]}.")
    return None


def uncomputed(question: Question, texts: Sequence[str]) -> Doubt | None:
    if word := question.operation_beyond(texts):
        return Doubt(f"“{word}” has to be worked out, and no quote states the result.")
    return None


def unworded(question: Question, quotes: Sequence[Quote]) -> Doubt | None:
    own = quotes[-1]
    coverage = 1 - question.share(question.left_after(quote.in_context for quote in quotes))
    if coverage < LEAST_COVERAGE or not places_of(own.value or "", own.in_context):
        return Doubt("The quotes do not say this in so many words.")
    return None


def disputed(
    tools: Tools, question: Question, quotes: Sequence[Quote], passages: Iterable[Found]
) -> Doubt | None:
    """Whether one of `passages` says otherwise than the last quote, or takes it back."""
    own = quotes[-1]
    rivals = list(islice(_rivals(question, quotes, passages), MAX_RIVALS))
    spans = tools.point_within(question.text, rivals) if rivals else []
    for rival, span in zip(rivals, spans, strict=True):
        # Rows are alike by design, so one that fits as well needs no reader to confirm it.
        if rival.found.passage.headers and own.found.passage.headers:
            return Doubt(RIVALLED, [rival])
        if (
            span
            and span.margin > CLEAR_MARGIN
            and _is_another_answer(question, span.text, own, rival)
        ):
            if rival.found.document == own.found.document:
                return Doubt(RIVALLED, [rival])
            sides = [replace(rival, value=span.text)]
            return Doubt("The sources disagree.", sides, other_answer=span.text)
    return _revision(question, own)


def _is_another_answer(question: Question, text: str, own: Quote, rival: Quote) -> bool:
    value = own.value or ""
    # "B, son of A" in a passage about B is taken by readers for a word on A's father.
    is_about_another = naming(question, own.found) > NAMED > naming(question, rival.found)
    if is_about_another and kind_asked(question.text) == "person":
        return False
    return (
        bool(places_of(text, rival.statement))
        and not misfit(question.text, text)
        and not same_value(text, value)
        and not any(set(bare(text)) <= set(bare(other)) for other in (value, question.text))
    )


def _rivals(
    question: Question, quotes: Sequence[Quote], passages: Iterable[Found]
) -> Iterator[Quote]:
    """Other sentences that have all that ties the answer's to the question, and another value."""
    own = quotes[-1]
    asked = {*question.weights, *(term for q in quotes[:-1] for term in bare(q.value or ""))}
    ties = asked.intersection(bare(own.in_context))
    own_ties = asked.intersection(bare(own.statement))
    bridge = bare(quotes[-2].value or "") if len(quotes) > 1 else ()
    for found in passages:
        if not set(bridge).issubset(bare(found.passage.in_context)):
            continue
        for place in sentences(found.passage):
            other = Quote(found, place)
            if (
                own_ties
                and all((found, place) != (quote.found, quote.place) for quote in quotes)
                and own_ties.issubset(bare(other.statement))
                and ties.issubset(bare(other.in_context))
                and not places_of(own.value or "", other.statement)
                and _has_value_like(own, other, asked)
            ):
                yield other


def _has_value_like(own: Quote, other: Quote, asked: set[str]) -> bool:
    """Whether `other` fills the answer's column, or has a new figure or name where it is one."""
    value, row, passage = own.value or "", own.found.passage, other.found.passage
    if row.headers and passage.headers and (places := places_of(value, row.text)):
        column = row.headers[row.text.count(CELL_SEPARATOR, 0, places[0][0])]
        cells = zip(passage.headers, passage.text.split(CELL_SEPARATOR), strict=True)
        return any(header == column and cell for header, cell in cells)
    if regex.search(r"\d", value):
        return any(term.isdigit() for term in set(bare(other.statement)) - asked)
    new_names = (n for n in names_in(other.statement) if n.start and asked.isdisjoint(n.terms))
    return value[:1].isupper() and any(new_names)


def _revision(question: Question, own: Quote) -> Doubt | None:
    """A word such as "old" or "moved" that the question lacks, in the quote or what follows it."""
    after = [Quote(own.found, place) for place in sentences(own.found.passage) if place > own.place]
    after = [quote for quote in after[:1] if _CONTINUES.match(quote.statement)]
    known = bare(f"{question.text} {own.value}")
    words = [word for quote in (*after, own) for word in _REVISED.findall(quote.statement)]
    words += [word for quote in after for word in _QUALIFIED.findall(quote.statement)]
    for start, _ in places_of(own.value or "", own.statement)[:1]:
        words += _QUALIFIED.findall(" ".join(own.statement[:start].split()[-QUALIFIED_WORDS:]))
    for word in words:
        if bare(word)[0] not in known:
            return Doubt(f"The source says “{word}”, so this may not hold.", after)
    return None
