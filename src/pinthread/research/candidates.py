"""Read the best passages in several ways, and weigh each answer that comes out.

Small readers often stop at the first hop of a long question. So the end of the best chain is also
read alone, with the question that is left for it. Both readings are done by both readers, and an
answer counts only if it stands in the passage.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pinthread.models.read import Span, Written
from pinthread.research.context import context_of
from pinthread.research.judge import Signals, logistic, probability
from pinthread.research.kinds import as_asked, misfit
from pinthread.research.leads import Lead, passages_of
from pinthread.research.names import bare
from pinthread.research.question import Question
from pinthread.research.quotes import Range, places_of, sentences_around
from pinthread.research.tools import Tools
from pinthread.store.terms import terms


@dataclass(frozen=True, slots=True)
class Reading:
    """What the two readers made of one question. `lead` is the passage that they settled on."""

    lead: Lead
    written: Written
    span: Span
    onward: bool

    def confirms(self, answer: str) -> bool:
        same = min(overlap(answer, self.written.text), overlap(answer, self.span.text)) >= 0.5
        return same and self.span.margin > 0 and self.written.doubt < 0


@dataclass(frozen=True, eq=False)
class Candidate:
    text: str
    lead: Lead
    place: Range | None
    """In the passage's text; None for an answer that stands only in its heading."""
    signals: Signals
    confirmed: bool
    """Both readers gave it, and neither would rather have given no answer."""

    @property
    def probability(self) -> float:
        """That this is the answer."""
        return probability("answer", self.signals)


def candidates(tools: Tools, leads: Sequence[Lead]) -> list[Candidate]:
    """The answers that `leads` offer, likeliest first."""
    question = tools.question
    written = write_from(tools, question.text, leads)
    holders = [lead for lead in leads if _locate(question, written.text, lead)]
    lead = max(holders or leads, key=lambda lead: _fit(question, written.text, lead))
    readings = [Reading(lead, written, _point(tools, question.text, lead), onward=False)]
    if linked := [lead for lead in leads if lead.parent]:
        last = max(linked, key=lambda lead: lead.probability)
        both = write_from(tools, last.query, [last]), _point(tools, last.query, last)
        readings.append(Reading(last, *both, onward=True))

    found = []
    for reading in readings:
        for source in (reading.written, reading.span):
            if located := _locate(question, source.text, reading.lead):
                signals = _signals(question, located, reading, readings, leads)
                text, place = located
                confirmed = any(each.confirms(text) for each in readings)
                text = as_asked(question.text, text)
                found.append(Candidate(text, reading.lead, place, signals, confirmed))
    return sorted(found, key=lambda candidate: -candidate.probability)


def write_from(tools: Tools, query: str, leads: Sequence[Lead]) -> Written:
    return tools.write(query, context_of(tools.question, leads), passages_of(leads))


def _point(tools: Tools, query: str, lead: Lead) -> Span:
    [spans] = tools.point([(query, lead.found)])
    return spans[0] if spans else Span("", 0)


def _locate(question: Question, answer: str, lead: Lead) -> tuple[str, Range | None] | None:
    """The answer as the passage spells it, in the sentence that is most like the question."""
    passage = lead.found.passage
    if places := places_of(answer, passage.text):
        start, end = max(places, key=lambda place: question.share(_words_around(lead, place)))
        return passage.text[start:end], (start, end)
    for start, end in places_of(answer, passage.heading):
        return passage.heading[start:end], None
    return None


def _words_around(lead: Lead, place: Range | None) -> tuple[str, ...]:
    passage = lead.found.passage
    if place is None or passage.headers:
        return bare(passage.in_context)
    start, end = sentences_around(passage, place)
    return bare(passage.text[start:end])


def _fit(question: Question, answer: str, lead: Lead) -> float:
    located = _locate(question, answer, lead)
    return lead.probability + (
        2 * question.share(_words_around(lead, located[1])) if located else 0
    )


def _signals(
    question: Question,
    located: tuple[str, Range | None],
    own: Reading,
    readings: Sequence[Reading],
    leads: Sequence[Lead],
) -> Signals:
    text, place = located
    lead = own.lead
    link = max(reading.lead.probability * reading.onward for reading in readings)
    before = [term for earlier in lead.texts[:-1] for term in bare(earlier)]
    nearby = [*before, *bare(lead.found.passage.heading), *_words_around(lead, place)]
    needed = lead.texts + [other.texts[-1] for other in leads if other.probability > 0.5]
    signals = {
        "link": link,
        "relevance": lead.signals["relevance"],
        # The pointer's "no answer" means little when the question reaches beyond its passage.
        "margin": own.span.margin,
        "direct_margin": min(own.span.margin, 0) * (1 - link),
        "doubt": own.written.doubt,
        "coverage": question.share(nearby),
        "names_missing": question.names_missing(needed),
        "misfit": misfit(question.text, text),
        "echo": not set(bare(text)) - question.weights.keys(),
        "length": math.log(1 + len(text.split())),
    }
    # Each of the four readings votes for the answer, as strongly as it is sure of its own.
    for reading in readings:
        name, trust = ("onward", link) if reading.onward else ("whole", 1)
        writer = math.exp(reading.written.log_probability) * overlap(text, reading.written.text)
        pointer = logistic(reading.span.margin / 3) * overlap(text, reading.span.text)
        signals |= {f"{name}_writer": trust * writer, f"{name}_pointer": trust * pointer}
    return signals


def agreement(answer: str, others: Mapping[str, float]) -> tuple[float, float]:
    """How far other answers, with their probabilities, speak for this one and against it."""
    same = max((chance * overlap(answer, text) for text, chance in others.items()), default=0)
    return same, max(others.values(), default=0) - same


def overlap(first: str, second: str) -> float:
    """The share of words that two answers have in common."""
    a, b = (set(bare(text) or terms(text)) for text in (first, second))
    return 2 * len(a & b) / (len(a) + len(b) or 1)
