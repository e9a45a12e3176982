"""From a question to a recorded run."""

import secrets
import time
from dataclasses import replace
from datetime import UTC, datetime

from pinthread.evidence.answers import Answer, Skipped, Usage
from pinthread.evidence.graph import Graph
from pinthread.evidence.runs import Run
from pinthread.models.language import is_english
from pinthread.research.chains import explore
from pinthread.research.claims import checked
from pinthread.research.findings import find
from pinthread.research.leads import passages_of
from pinthread.research.question import Question
from pinthread.research.tools import Tools
from pinthread.store.reports import Progress
from pinthread.store.search import Searcher

CONSULTED = 10


def research(text: str, searcher: Searcher, subject: Searcher | None, progress: Progress) -> Run:
    """Answer from the searcher's scope. `subject` covers the files that the question points at."""
    started, clock = _now(), time.perf_counter()
    tools = Tools(Question(text, searcher), searcher, subject, progress)
    leads = explore(tools.search(), tools.follow) if is_english(text) else tools.search()
    finding = find(tools, leads)

    claims, graph = checked(finding.quotes, searcher, finding.chain_length)
    if finding.status == "answered":
        if any(claim.verdict != "supported" for claim in claims):
            finding = replace(finding, status="partial", missing="A source has just changed.")
        elif subject and subject.scope.unread:
            missing = "A file that the question points at could not be read."
            finding = replace(finding, status="partial", missing=missing)
    answer = Answer(
        run=_new_id(),
        question=text,
        status=finding.status,
        answer=finding.answer,
        missing=finding.missing,
        claims=claims,
        graph=graph,
        consulted=tuple(found.pin() for found in passages_of(leads)[:CONSULTED]),
        unread=searcher.scope.unread,
        usage=Usage(round(time.perf_counter() - clock, 3), tools.model_calls, len(tools.steps)),
    )
    return Run(answer, tuple(tools.steps), started)


def unreadable(text: str, unread: tuple[Skipped, ...]) -> Run:
    """The run of a question whose files could not be read. That is not the files' silence."""
    missing = "The files to answer from could not be read."
    answer = Answer(
        _new_id(), text, "partial", None, missing, (), Graph(), (), unread, Usage(0, 0, 0)
    )
    return Run(answer, (), _now())


def _new_id() -> str:
    return secrets.token_hex(5)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
