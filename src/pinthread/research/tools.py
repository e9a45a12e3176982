"""The tools of one run. Every call is recorded, so that the run can be shown later."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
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
_DOING: dict[Tool, str] = {
    "plan": "Planning",
    "search": "Searching",
    "follow": "Following names",
    "read": "Reading",
    "compute": "Working it out",
    "write": "Writing",
}


@dataclass
class Call:
    """What a tool call has to report when it ends."""

    query: str
    found: Sequence[Found] = ()
    result: str | None = None
    model_calls: int = 1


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

    def search(self) -> list[Lead]:
        """Find the passages that the question itself leads to."""
        with self.call("search", self.question.text) as call:
            leads = hops.first_hop(self.question, self.searcher, self.subject)
            call.found, call.model_calls = _likeliest_first(leads), 2
        return leads

    def follow(self, lead: Lead) -> list[Lead]:
        """Find the passages that the names in one passage lead to."""
        with self.call("follow", "", [lead.found]) as call:
            leads = hops.next_hop(self.question, lead, self.searcher)
            best = max(leads, key=lambda new: new.probability, default=None)
            call.query = best.bridge.text if best and best.bridge else ""
            call.found = _likeliest_first(leads)
        return leads

    def write(self, query: str, leads: Sequence[Lead]) -> Written:
        """Have the first reader answer from some passages together."""
        with self.call("read", query, [lead.found for lead in leads]) as call:
            written = write_answer(query, context_of(self.question, leads))
            call.result = written.text
        return written

    def point(self, query: str, found: Found) -> Span:
        """Have the second reader point at the answer in one passage."""
        with self.call("read", query, [found]) as call:
            span = point_at_answer(query, found.passage.in_context)
            call.result = span.text if span.margin > 0 else None
        return span

    def best_sentences(self, passages: Sequence[Found]) -> list[tuple[Found, Range]]:
        """Choose each passage's most relevant sentence, in any language."""
        chosen = []
        with self.call("read", self.question.text, passages):
            for found in passages:
                text, ranges = found.passage.text, sentences(found.passage)[:MAX_SENTENCES]
                scores = relevance([(self.question.text, text[start:end]) for start, end in ranges])
                chosen.append((found, ranges[scores.index(max(scores))]))
        return chosen

    @contextmanager
    def call(self, tool: Tool, query: str, given: Iterable[Found] = ()) -> Iterator[Call]:
        """Time and record the block as one step, also when it fails."""
        self.progress(0, 0, _DOING[tool])
        call, started = Call(query), time.perf_counter()
        try:
            yield call
        finally:
            pins = tuple(f.pin() for f in given), tuple(f.pin() for f in call.found)
            seconds = round(time.perf_counter() - started, 3)
            self.steps.append(Step(tool, call.query, *pins, call.result, seconds))
            self.model_calls += call.model_calls


def _likeliest_first(leads: Iterable[Lead]) -> list[Found]:
    return [lead.found for lead in sorted(leads, key=lambda lead: -lead.probability)]
