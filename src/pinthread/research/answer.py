"""From a question to a recorded run: search, follow, read, and decide how far to trust it."""

import math
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from pinthread.evidence.answers import Answer, Status, Usage
from pinthread.evidence.runs import Run
from pinthread.models.language import is_english
from pinthread.research.candidates import Candidate, candidates, overlap
from pinthread.research.chains import explore
from pinthread.research.claims import Quote, checked, quotes_for, quotes_from
from pinthread.research.context import worth_reading
from pinthread.research.judge import Signals, probability
from pinthread.research.leads import Lead
from pinthread.research.question import Question
from pinthread.research.quotes import places_of
from pinthread.research.tools import Tools
from pinthread.store.reports import Progress
from pinthread.store.search import Found, Searcher

CONSULTED = 10
QUOTES_SHOWN = 3
RELIABLE = 0.7
"""The probability from which an answer may be `answered`."""
ABSENT = 0.4
"""The probability from which the files are taken not to tell."""
UNRELATED = 0.15
"""The share of the question below which a sentence is about something else."""
WORTH_SHOWING = -4.0
"""The reranker's logit from which a passage is on the question's subject."""
WORTH_SHOWING_UNASKED = -1.5
"""The same, for a passage in another language to overturn a "not found" in English."""

ENGLISH_ONLY = "The built-in readers know only English, so these quotes are not yet an answer."


@dataclass(frozen=True, slots=True)
class Finding:
    status: Status
    answer: str | None = None
    missing: str | None = None
    quotes: Sequence[Quote] = ()
    chained: bool = False


NOT_FOUND = Finding("not_found", missing="No passage gives what the question asks for.")


def research(text: str, searcher: Searcher, subject: Searcher | None, progress: Progress) -> Run:
    """Answer from the searcher's scope. `subject` covers the files that the question points at."""
    started, clock = datetime.now(UTC), time.perf_counter()
    tools = Tools(Question(text, searcher), searcher, subject, progress)
    leads = explore(tools.search(), tools.follow) if is_english(text) else tools.search()
    finding = _find(tools, leads)

    claims, graph = checked(finding.quotes, searcher, finding.chained)
    if finding.status == "answered" and any(claim.verdict != "supported" for claim in claims):
        finding = Finding("partial", finding.answer, "A quote is no longer in its file.")
    answer = Answer(
        run=secrets.token_hex(5),
        question=text,
        status=finding.status,
        answer=finding.answer,
        missing=finding.missing,
        claims=claims,
        graph=graph,
        consulted=tuple(found.pin() for found in _passages(leads)[:CONSULTED]),
        unread=searcher.scope.unread,
        usage=Usage(round(time.perf_counter() - clock, 3), tools.model_calls, len(tools.steps)),
    )
    return Run(answer, tuple(tools.steps), started.isoformat(timespec="seconds"))


def _find(tools: Tools, leads: Sequence[Lead]) -> Finding:
    """Read what the readers can read. Failing that, quote what they cannot."""
    english = is_english(tools.question.text)
    finding = NOT_FOUND
    if readable := [lead for lead in leads if english and all(map(is_english, lead.texts))]:
        finding = (_judge if tools.question.is_closed else _extract)(tools, readable)

    unreadable = [x for x in leads if not x.parent and not (english and is_english(x.texts[-1]))]
    least = WORTH_SHOWING_UNASKED if english else WORTH_SHOWING
    relevant = [lead for lead in unreadable if lead.signals["relevance"] > least]
    outranked = finding.status == "partial" and leads[0] in relevant
    if relevant and (finding is NOT_FOUND or outranked):
        relevant.sort(key=lambda lead: -lead.signals["relevance"])
        best = tools.best_sentences(_passages(relevant)[:QUOTES_SHOWN])
        return Finding("partial", None, ENGLISH_ONLY, [Quote(*sentence) for sentence in best])
    return finding


def _extract(tools: Tools, leads: Sequence[Lead]) -> Finding:
    """Answer a question whose answer should stand in a passage."""
    question = tools.question
    best = next(iter(candidates(tools, worth_reading(leads))), None)
    if best is None or _is_absent(question, best, leads):
        return NOT_FOUND
    quotes = quotes_for(question, best, leads)
    if word := question.operation_beyond(quote.in_context for quote in quotes):
        missing = f"“{word}” has to be worked out, and no quote states the result."
        # A row is one of many like it, so its value is no likelier than any other.
        guess = None if best.lead.found.passage.headers else best.text
        return Finding("partial", guess, missing, quotes, chained=True)
    doubt = _doubt(question, best, quotes)
    return Finding("partial" if doubt else "answered", best.text, doubt, quotes, chained=True)


def _is_absent(question: Question, best: Candidate, leads: Sequence[Lead]) -> bool:
    unrelated = not best.confirmed and best.signals["coverage"] < UNRELATED
    return unrelated or probability("absent", absence_signals(question, best, leads)) > ABSENT


def absence_signals(question: Question, best: Candidate, leads: Sequence[Lead]) -> Signals:
    """What tells a question that the files do not answer from one that is only hard to read."""
    shared = ("margin", "doubt", "link", "coverage", "names_missing")
    return {
        **{name: best.signals[name] for name in shared},
        "answer": best.probability,
        "relevance": max(lead.signals["relevance"] for lead in leads),
        "question_length": math.log(1 + len(question.weights)),
        "unknown": question.share(question.unknown),
        "unknown_name": question.names_among(question.unknown),
    }


def _doubt(question: Question, best: Candidate, quotes: Sequence[Quote]) -> str | None:
    """Why the user should not rely on this answer; None if there is no reason."""
    said = [quote.in_context for quote in quotes]
    if question.names_missing(quote.found.passage.in_context for quote in quotes) >= 0.5:
        return "The sources do not mention everything that the question names."
    if best.place is None or 1 - question.share(question.left_after(said)) < 0.3:
        return "The quotes do not say this in so many words."
    if not best.confirmed or best.probability < RELIABLE:
        return (
            "This is the likeliest reading of the quotes, but a second reading did not bear it out."
        )
    return None


def _judge(tools: Tools, leads: Sequence[Lead]) -> Finding:
    """Answer yes, no or one of the question's options. No quote can confirm that."""
    question = tools.question
    chosen = worth_reading(leads)
    texts = [lead.found.passage.in_context for lead in chosen]
    on_topic = max(lead.signals["relevance"] for lead in chosen) > WORTH_SHOWING
    if question.share(question.left_after(texts)) > (0.7 if on_topic else 0.45):
        return NOT_FOUND
    written = tools.write(question.text, chosen).text
    missing = "This is a small model's judgement of the quotes; please check it against them."
    return Finding(
        "partial", _option(question, written, texts), missing, quotes_from(question, chosen)
    )


def _option(question: Question, written: str, texts: Sequence[str]) -> str | None:
    """The reader's choice, as the question or else a source spells it."""
    if written.lower() in ("yes", "no"):
        return written.lower()
    for text in (question.text, *texts):
        for start, end in places_of(written, text):
            return text[start:end]
    nearest = max(question.names, key=lambda name: overlap(name.text, written), default=None)
    return nearest.text if nearest and overlap(nearest.text, written) else None


def _passages(leads: Sequence[Lead]) -> list[Found]:
    return list(dict.fromkeys(lead.found for lead in leads))
