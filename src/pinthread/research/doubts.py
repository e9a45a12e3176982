"""Reasons not to call an answer `answered`, however sure the readers are.

Readers find the nearest thing to an answer. Code checks what they do not: that it is about the
right thing, is the only one, and has not been taken back.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from pinthread.evidence.passages import CELL_SEPARATOR
from pinthread.research.candidates import Candidate
from pinthread.research.claims import Quote
from pinthread.research.leads import Lead, passages_of
from pinthread.research.names import bare, names_in
from pinthread.research.question import Question
from pinthread.research.quotes import places_of, sentences

RELIABLE = 0.7
"""The probability from which an answer may be `answered`."""
LEAST_COVERAGE = 0.3
"""The share of the question that the quotes must repeat."""

_REVISED = regex.compile(
    r"\b(?:old|former(?:ly)?|previous(?:ly)?|original(?:ly)?|planned|proposed|no longer|not|never"
    r"|changed|moved|postponed|replaced|raised|lowered|revised|corrected|cancell?ed|instead)\b"
)
_CONTINUES = regex.compile(r"(?:It|This|That|They|But|However|Now|Later|Since then)\b")


@dataclass(frozen=True, slots=True)
class Doubt:
    reason: str
    quotes: Sequence[Quote] = ()
    """What else the user should see."""
    keeps_answer: bool = True


def doubt_about(
    question: Question, best: Candidate, quotes: Sequence[Quote], leads: Sequence[Lead]
) -> Doubt | None:
    """The first reason that applies. The last of `quotes` is the one that gives the answer."""
    said = [quote.in_context for quote in quotes]
    # A row is one of many like it, so without the exact match its value is no guess at all.
    is_prose = not best.lead.found.passage.headers
    if word := question.operation_beyond(said):
        return Doubt(
            f"“{word}” has to be worked out, and no quote states the result.", (), is_prose
        )
    if question.asks_for_count and regex.search(r"\p{Sc}", best.text):
        return Doubt("These have to be counted, and no quote states the result.", (), False)
    if name := question.name_absent_from([quote.found.passage.in_context for quote in quotes]):
        return Doubt(f"These sources do not mention {name.text}.", (), is_prose)
    if rival := _rival(question, best, quotes, leads):
        return Doubt("Another quote fits the question as well, and says something else.", [rival])
    if revision := _revision(question, best, quotes[-1]):
        return revision
    coverage = 1 - question.share(question.left_after(said))
    if best.place is None or coverage < LEAST_COVERAGE or not best.signals["coverage"]:
        return Doubt("The quotes do not say this in so many words.")
    if not best.confirmed or best.probability < RELIABLE:
        return Doubt("This is the likeliest reading of the quotes, but it could not be confirmed.")
    return None


def _rival(
    question: Question, best: Candidate, quotes: Sequence[Quote], leads: Sequence[Lead]
) -> Quote | None:
    """Another sentence that has all that ties the answer's to the question, and another value."""
    own = quotes[-1]
    asked = {*question.weights, *(term for q in quotes[:-1] for term in bare(q.value or ""))}
    ties = asked.intersection(bare(own.in_context))
    own_ties = asked.intersection(bare(own.statement))
    bridge = bare(quotes[-2].value or "") if len(quotes) > 1 else ()
    for found in passages_of(leads):
        if not set(bridge).issubset(bare(found.passage.in_context)):
            continue
        for place in sentences(found.passage):
            other = Quote(found, place)
            if (
                own_ties
                and all((found, place) != (quote.found, quote.place) for quote in quotes)
                and own_ties.issubset(bare(other.statement))
                and ties.issubset(bare(other.in_context))
                and not places_of(best.text, other.statement)
                and _has_value_like(best, other, asked)
            ):
                return other
    return None


def _has_value_like(best: Candidate, other: Quote, asked: set[str]) -> bool:
    """Whether `other` fills the answer's column, or has a new figure or name where it is one."""
    own, passage = best.lead.found.passage, other.found.passage
    if own.headers and passage.headers and best.place:
        column = own.headers[own.text.count(CELL_SEPARATOR, 0, best.place[0])]
        cells = zip(passage.headers, passage.text.split(CELL_SEPARATOR), strict=True)
        return any(header == column and cell for header, cell in cells)
    if regex.search(r"\d", best.text):
        return any(term.isdigit() for term in set(bare(other.statement)) - asked)
    new_names = (n for n in names_in(other.statement) if n.start and asked.isdisjoint(n.terms))
    return best.text[0].isupper() and any(new_names)


def _revision(question: Question, best: Candidate, own: Quote) -> Doubt | None:
    """A word such as "old" or "moved" that the question lacks, in the quote or what follows it."""
    after = [Quote(own.found, place) for place in sentences(own.found.passage) if place > own.place]
    after = [quote for quote in after[:1] if _CONTINUES.match(quote.statement)]
    known = bare(f"{question.text} {best.text}")
    for quote in (*after, own):
        for word in _REVISED.findall(quote.statement):
            if bare(word)[0] not in known:
                return Doubt(f"The source says “{word}”, so this may not hold.", after)
    return None
