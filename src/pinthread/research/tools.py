"""The tools of one run. Every call is recorded, so that the run can be shown later."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pinthread.evidence.runs import Step, Tool
from pinthread.models.read import Span, Written, point_at_answer, write_answer
from pinthread.models.rerank import relevance
from pinthread.research import hops
from pinthread.research.context import context_of
from pinthread.research.leads import Lead
from pinthread.research.question import Question
from pinthread.research.quotes import Range, sentences
from pinthread.store.reports import Progress
from pinthread.store.search import Found, Searcher

MAX_SENTENCES = 40


@dataclass
class Tools:
    question: Question
    searcher: Searcher
    subject: Searcher | None
    """The files that the question points at, if any."""
    progress: Progress

    def __post_init__(self) -> None:
        self.steps: list[Step] = []
        self.model_calls = 0
        self._started = 0.0

    def search(self) -> list[Lead]:
        """Find the passages that the question itself leads to."""
        self._begin("Searching", model_calls=2)
        leads = hops.first_hop(self.question, self.searcher, self.subject)
        self._record("search", self.question.text, found=_likeliest_first(leads))
        return leads

    def follow(self, lead: Lead) -> list[Lead]:
        """Find the passages that the names in one passage lead to."""
        self._begin("Following names", model_calls=1)
        leads = hops.next_hop(self.question, lead, self.searcher)
        best = max(leads, key=lambda new: new.probability, default=None)
        bridge = best.bridge.text if best and best.bridge else ""
        self._record("follow", bridge, given=[lead.found], found=_likeliest_first(leads))
        return leads

    def write(self, query: str, leads: Sequence[Lead]) -> Written:
        """Have the first reader answer from some passages together."""
        self._begin("Reading", model_calls=1)
        written = write_answer(query, context_of(self.question, leads))
        self._record("read", query, given=[lead.found for lead in leads], result=written.text)
        return written

    def point(self, query: str, found: Found) -> Span:
        """Have the second reader point at the answer in one passage."""
        self._begin("Checking", model_calls=1)
        span = point_at_answer(query, found.passage.in_context)
        self._record("read", query, given=[found], result=span.text if span.margin > 0 else None)
        return span

    def best_sentences(self, passages: Sequence[Found]) -> list[tuple[Found, Range]]:
        """Choose each passage's most relevant sentence, in any language."""
        self._begin("Choosing quotes", model_calls=1)
        chosen = []
        for found in passages:
            text, ranges = found.passage.text, sentences(found.passage)[:MAX_SENTENCES]
            scores = relevance([(self.question.text, text[start:end]) for start, end in ranges])
            chosen.append((found, ranges[scores.index(max(scores))]))
        self._record("read", self.question.text, given=passages)
        return chosen

    def _begin(self, what: str, model_calls: int) -> None:
        self.progress(0, 0, what)
        self.model_calls += model_calls
        self._started = time.perf_counter()

    def _record(
        self,
        tool: Tool,
        query: str,
        given: Iterable[Found] = (),
        found: Iterable[Found] = (),
        result: str | None = None,
    ) -> None:
        pins = tuple(f.pin() for f in given), tuple(f.pin() for f in found)
        seconds = round(time.perf_counter() - self._started, 3)
        self.steps.append(Step(tool, query, *pins, result, seconds))


def _likeliest_first(leads: Iterable[Lead]) -> list[Found]:
    return [lead.found for lead in sorted(leads, key=lambda lead: -lead.probability)]
