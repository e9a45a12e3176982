"""Read the question whole, from the chains of passages that it leads to.

This answers questions of one step, and those that a plan gets wrong.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pinthread.research.candidates import Candidate, agreement, candidates, overlap, write_from
from pinthread.research.context import worth_reading
from pinthread.research.doubts import Doubt, disputed, unstated, unworded
from pinthread.research.judge import Signals, log_odds, probability
from pinthread.research.leads import Lead, passages_of
from pinthread.research.nodes import Quote
from pinthread.research.proposal import Proposal
from pinthread.research.question import Question
from pinthread.research.quotes import places_of
from pinthread.research.quoting import ON_SUBJECT
from pinthread.research.support import quotes_for, quotes_from
from pinthread.research.tools import Tools

ABSENT = 0.4
"""The probability from which the files are taken not to tell."""
UNRELATED = 0.15
"""The share of the question below which a sentence is about something else."""
ON_POINT = 5.0
"""The reranker's logit from which a passage very likely holds the answer."""
GUESSED = 0.5
"""The probability given to the writer's yes, no or choice. It is right little more often."""
JUDGEMENT = "This is a small model's judgement of the quotes; please check it against them."


@dataclass
class Whole:
    """Nothing is read until it is asked for."""

    tools: Tools
    leads: Sequence[Lead]
    others: Mapping[str, float] = field(default_factory=dict)
    """The plan's answers, with their probabilities."""
    on_the_way: Mapping[str, float] = field(default_factory=dict)
    """The values of its earlier steps. A reader that gives one of them has stopped short."""

    @cached_property
    def candidates(self) -> list[Candidate]:
        if not self.leads or self.tools.question.is_closed:
            return []
        return candidates(self.tools, worth_reading(self.leads))

    @property
    def answers(self) -> dict[str, float]:
        return {each.text: each.probability for each in reversed(self.candidates)}

    def proposal(self) -> Proposal | None:
        """None if the files seem not to tell."""
        question = self.tools.question
        if self.leads and question.is_closed:
            return self._judged()
        if not self.candidates or self._is_absent():
            return None
        quotes = self._quotes

        def doubt() -> Doubt | None:
            return (
                unstated(question, quotes)
                or disputed(self.tools, question, quotes, passages_of(self.leads))
                or unworded(question, quotes)
            )

        weakest = "This is the likeliest reading of the quotes, but it could not be confirmed."
        chance = probability("whole", self.signals())
        return Proposal(self.candidates[0].text, quotes, chance, weakest, doubt)

    def signals(self) -> Signals:
        """What tells whether the best candidate is right."""
        question, best = self.tools.question, self.candidates[0]
        chosen = worth_reading(self.leads)
        quoted = [quote.found.passage.in_context for quote in self._quotes]
        agrees, differs = agreement(best.text, self.others)
        rivals = (c.probability for c in self.candidates if overlap(c.text, best.text) < 0.5)
        return {
            **self.absence_signals(),
            "answer": log_odds(best.probability),
            "confirmed": best.confirmed,
            "rival": max(rivals, default=0),
            "plan_agrees": agrees,
            "plan_differs": differs,
            "stopped_short": agreement(best.text, self.on_the_way)[0] * (not agrees),
            "lead": best.lead.probability,
            "second_lead": sorted(lead.probability for lead in chosen)[-2:][0],
            "quoted": 1 - question.share(question.left_after(quoted)),
            "names_unquoted": question.names_missing(quoted),
            "length": best.signals["length"],
        }

    def absence_signals(self) -> Signals:
        """What tells a question that the files do not answer from one that is hard to read."""
        question, best = self.tools.question, self.candidates[0]
        shared = ("margin", "doubt", "link", "coverage", "names_missing")
        return {
            **{name: best.signals[name] for name in shared},
            "answer": best.probability,
            "relevance": max(lead.signals["relevance"] for lead in self.leads),
            "question_length": math.log(1 + len(question.weights)),
            "unknown": question.share(question.unknown),
            "unknown_name": question.names_among(question.unknown),
        }

    @cached_property
    def _quotes(self) -> list[Quote]:
        return quotes_for(self.tools.question, self.candidates[0], self.leads)

    def _is_absent(self) -> bool:
        best = self.candidates[0]
        backed = best.confirmed or best.signals["relevance"] > ON_POINT
        if not backed and best.signals["coverage"] < UNRELATED:
            return True
        # A code or a row's key is exact: AB-12 tells nothing about AB-21.
        is_row = bool(best.lead.found.passage.headers)
        name = self.tools.question.name_absent_from([lead.texts[-1] for lead in self.leads])
        if name and (is_row or name.is_code):
            return True
        return probability("absent", self.absence_signals()) > ABSENT

    def _judged(self) -> Proposal | None:
        """Yes, no or one of the question's options. No quote can confirm that."""
        question, chosen = self.tools.question, worth_reading(self.leads)
        texts = [lead.found.passage.in_context for lead in chosen]
        on_topic = max(lead.signals["relevance"] for lead in chosen) > ON_SUBJECT
        if question.share(question.left_after(texts)) > (0.7 if on_topic else 0.45):
            return None
        written = write_from(self.tools, question.text, chosen).text
        option = _option(question, written, texts)
        doubt = Doubt(JUDGEMENT, keeps_answer=option is not None)
        chance = GUESSED if option else 0
        quotes = quotes_from(question, chosen)
        return Proposal(option or "", quotes, chance, JUDGEMENT, lambda: doubt)


def _option(question: Question, written: str, texts: Sequence[str]) -> str | None:
    """The reader's choice, as the question or else a source spells it."""
    if written.lower() in ("yes", "no"):
        return written.lower()
    for text in (question.text, *texts):
        for start, end in places_of(written, text):
            return text[start:end]
    nearest = max(question.names, key=lambda name: overlap(name.text, written), default=None)
    return nearest.text if nearest and overlap(nearest.text, written) else None
