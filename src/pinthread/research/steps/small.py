"""Plan and read with the embedded models.

The pointer is quick, and reads every step. The writer is asked only where the pointer is unsure.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import regex

from pinthread.evidence.plans import Plan
from pinthread.models.language import is_english
from pinthread.models.read import Span, Written
from pinthread.research import modules
from pinthread.research.candidates import overlap
from pinthread.research.judge import log_odds, probability
from pinthread.research.kinds import as_asked, kind_asked, misfit
from pinthread.research.names import bare, likeness, names_in
from pinthread.research.nodes import Quote
from pinthread.research.question import Question
from pinthread.research.quotes import Range, places_of, sentences, sentences_around
from pinthread.research.reading import Ask, Reading
from pinthread.research.steps.decomposition import decompose
from pinthread.research.subjects import NAMED, naming
from pinthread.research.tools import Tools
from pinthread.store.search import Found

MAX_PASSAGES = 3
WORTH_READING = 0.15
"""As a share of the best passage's probability."""
SURE_MARGIN = 7.0
SURE_PASSAGE = 0.6
WRITER_CHARACTERS = 1100
NO_MARGIN = -8.0
LISTED = 0.35
"""The probability from which a value belongs in a list."""

_BETWEEN_ITEMS = regex.compile(r",? and |[,;] ")


class SmallReader:
    def plan(self, tools: Tools) -> Plan | None:
        with tools.call("plan", tools.question.text) as call:
            plan = decompose(tools.question.text, modules.part(modules.PLANNER))
            call.result = str(plan) if plan else None
        return plan

    def read(self, tools: Tools, asks: Sequence[Ask]) -> list[list[Reading]]:
        steps = [_Step(tools, ask, Question(ask.question, tools.searcher)) for ask in asks]
        pairs = [(s.ask.question, found) for s in steps if not s.is_closed for found in s.passages]
        spans = dict(zip(pairs, tools.point(pairs) if pairs else [], strict=True))
        return [
            step.judged()
            if step.is_closed
            else step.extracted({found: spans[step.ask.question, found] for found in step.passages})
            for step in steps
        ]


@dataclass
class _Step:
    tools: Tools
    ask: Ask
    question: Question

    def __post_init__(self) -> None:
        self.is_closed = self.question.is_closed and not self.ask.many
        least = WORTH_READING * max(self.ask.passages.values(), default=0)
        likely = (found for found, chance in self.ask.passages.items() if chance >= least)
        readable = (found for found in likely if is_english(found.passage.in_context))
        self.passages = list(islice(readable, None if self.ask.many else MAX_PASSAGES))

    def judged(self) -> list[Reading]:
        """Yes or no, which only the writer can say, and no quote can confirm."""
        for found in self.passages[:1]:
            written = self._write([found])
            if (value := written.text.lower()) in ("yes", "no"):
                place = max(sentences(found.passage), key=lambda each: self._coverage(found, each))
                chance = self.ask.passages[found] * math.exp(written.log_probability)
                return [Reading(value, found, place, chance, {"guessed": 1})]
        return []

    def extracted(self, spans: dict[Found, list[Span]]) -> list[Reading]:
        written = None
        if self.passages and not self.ask.many and not self._is_sure(spans):
            written = self._write(self.passages[:2])
        readings: dict[tuple[Found, str], Reading] = {}
        for found, own in spans.items():
            for text, trimmed in self._texts(own, written):
                if reading := self._reading(text, trimmed, found, own, written):
                    readings.setdefault((found, reading.value), reading)
        ranked = sorted(readings.values(), key=lambda reading: -reading.probability)
        return list(_items(ranked)) if self.ask.many else ranked

    def _is_sure(self, spans: dict[Found, list[Span]]) -> bool:
        found = self.passages[0]
        return self.ask.passages[found] > SURE_PASSAGE and any(
            best.margin > SURE_MARGIN and not misfit(self.ask.question, best.text)
            for best in spans[found][:1]
        )

    def _write(self, passages: Sequence[Found]) -> Written:
        texts = [found.passage.in_context for found in passages]
        if sum(map(len, texts)) > WRITER_CHARACTERS:
            passages, texts = passages[:1], texts[:1]
        return self.tools.write(self.ask.question, "\n".join(texts), passages)

    def _texts(self, spans: Sequence[Span], written: Written | None) -> Iterator[tuple[str, bool]]:
        """What the readers gave; then the first name alone, and each of two that are joined."""
        texts = [span.text for span in spans] + ([written.text] if written else [])
        yield from ((text, False) for text in texts)
        if kind_asked(self.ask.question) not in ("date", "number") and not self.ask.many:
            best = (*texts[:1], *texts[len(spans) :])
            parts = (part for text in best for part in text.split(" and ")[:2])
            yield from ((name.text, True) for part in parts for name in names_in(part)[:1])

    def _reading(
        self, text: str, trimmed: bool, found: Found, spans: Sequence[Span], written: Written | None
    ) -> Reading | None:
        passage, question = found.passage, self.question
        if places := places_of(text, passage.text):
            around = {place: sentences_around(passage, place) for place in places}
            best = max(places, key=lambda each: self._coverage(found, around[each]))
            value, place = passage.text[slice(*best)], around[best]
        elif places := places_of(text, passage.heading):
            value = passage.heading[slice(*places[0])]
            place = max(sentences(passage), key=lambda each: self._coverage(found, each))
        else:
            return None
        words = set(bare(value))
        touching = (s.margin for s in spans if text in s.text or overlap(s.text, value) >= 0.5)
        margin = max([NO_MARGIN, *touching])
        trust = math.exp(written.log_probability) if written else 0
        agrees = overlap(value, written.text) if written else 0
        kind, is_subject = kind_asked(question.text), likeness(bare(value), passage) ** 2
        if kind == "person" and is_subject == 1 and naming(question, found) > NAMED:
            return None  # Asked for someone's father, readers give that someone's other name.
        signals = {
            "passage": log_odds(self.ask.passages[found]),
            "margin": margin,
            "no_answer": min(margin, 0),
            "behind_best": max(margin - max((span.margin for span in spans), default=0), -10),
            "is_sure": not written and bool(spans) and spans[0].text == text,
            "writer": trust * agrees,
            "writer_same": agrees == 1,
            "writer_other": trust * (1 - agrees),
            "doubt": written.doubt if written else 0,
            "misfit": misfit(question.text, value),
            "echo": words <= question.weights.keys(),
            "in_question": words <= self.tools.question.weights.keys(),
            "is_subject": is_subject,
            "unnamed": kind in ("person", "place") and not value[0].isupper(),
            "two_people": kind == "person" and " and " in value,
            "trimmed": trimmed,
            "trimmed_person": trimmed and kind == "person",
            "names_missing": question.names_missing([Quote(found, place).with_lead_in]),
            "coverage": self._coverage(found, place),
            "length": math.log(1 + len(value.split())),
        }
        value = as_asked(question.text, value)
        return Reading(value, found, place, probability("value", signals), signals)

    def _coverage(self, found: Found, place: Range) -> float:
        return self.question.share(bare(Quote(found, place).in_context))


def _items(ranked: Sequence[Reading]) -> Iterator[Reading]:
    """Each passage's best answer, cut into the names or things that it lists."""
    for reading in reversed({r.found: r for r in reversed(ranked)}.values()):
        if reading.probability >= LISTED:
            signals = {**reading.signals, "sampled": 1}
            has_figures = regex.search(r"\d, ", reading.value)
            for item in [reading.value] if has_figures else _BETWEEN_ITEMS.split(reading.value):
                yield Reading(item, reading.found, reading.place, reading.probability, signals)
