"""Read the passages that research has reached, and decide how far to trust the result."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pinthread.evidence.answers import Status
from pinthread.models.language import is_english
from pinthread.research.candidates import Candidate, candidates, overlap
from pinthread.research.claims import Quote, quotes_for, quotes_from
from pinthread.research.context import worth_reading
from pinthread.research.doubts import doubt_about
from pinthread.research.judge import Signals, probability
from pinthread.research.leads import Lead, passages_of
from pinthread.research.question import Question
from pinthread.research.quotes import places_of
from pinthread.research.tools import Tools

QUOTES_SHOWN = 3
ABSENT = 0.4
"""The probability from which the files are taken not to tell."""
UNRELATED = 0.15
"""The share of the question below which a sentence is about something else."""
ON_SUBJECT = -4.0
"""The reranker's logit from which a passage is on the question's subject."""
ON_POINT = 5.0
"""The reranker's logit from which a passage very likely holds the answer."""


@dataclass(frozen=True, slots=True)
class Finding:
    status: Status
    answer: str | None = None
    missing: str | None = None
    quotes: Sequence[Quote] = ()
    chain_length: int = 0
    """So many of the quotes, from the first, lead one to the next."""


NOT_FOUND = Finding("not_found", missing="No passage gives what the question asks for.")


def find(tools: Tools, leads: Sequence[Lead]) -> Finding:
    """Read what the readers can read. Failing that, quote what they cannot."""
    question = tools.question
    english = is_english(question.text)
    finding = NOT_FOUND
    if readable := [lead for lead in leads if english and all(map(is_english, lead.texts))]:
        finding = (_judge if question.is_closed else _extract)(tools, readable)

    direct = [x for x in leads if not x.parent and x.signals["relevance"] > ON_SUBJECT]
    foreign = [lead for lead in direct if lead not in readable]
    if foreign and (finding is NOT_FOUND or (finding.status == "partial" and leads[0] in foreign)):
        return _quote(tools, foreign, "The built-in readers know only English.")
    if finding is NOT_FOUND and question.is_only_names:
        naming = [lead for lead in direct if not question.name_absent_from(lead.texts)]
        return _quote(tools, naming, "The files mention this, but do not say it in a word.")
    return finding


def _quote(tools: Tools, leads: Sequence[Lead], why: str) -> Finding:
    if not leads:
        return NOT_FOUND
    best = passages_of(sorted(leads, key=lambda lead: -lead.signals["relevance"]))[:QUOTES_SHOWN]
    return Finding("partial", None, why, [Quote(*each) for each in tools.best_sentences(best)])


def _extract(tools: Tools, leads: Sequence[Lead]) -> Finding:
    """Answer a question whose answer should stand in a passage."""
    question = tools.question
    best = next(iter(candidates(tools, worth_reading(leads))), None)
    if best is None or _is_absent(question, best, leads):
        return NOT_FOUND
    quotes = quotes_for(question, best, leads)
    doubt = doubt_about(question, best, quotes, leads)
    if doubt is None:
        return Finding("answered", best.text, None, quotes, len(quotes))
    guess = best.text if doubt.keeps_answer else None
    return Finding("partial", guess, doubt.reason, [*quotes, *doubt.quotes], len(quotes))


def _is_absent(question: Question, best: Candidate, leads: Sequence[Lead]) -> bool:
    backed = best.confirmed or best.signals["relevance"] > ON_POINT
    if not backed and best.signals["coverage"] < UNRELATED:
        return True
    # A code or a row's key is exact: AB-12 tells nothing about AB-21.
    is_row = bool(best.lead.found.passage.headers)
    name = question.name_absent_from([lead.texts[-1] for lead in leads])
    if name and (is_row or name.is_code):
        return True
    return probability("absent", absence_signals(question, best, leads)) > ABSENT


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


def _judge(tools: Tools, leads: Sequence[Lead]) -> Finding:
    """Answer yes, no or one of the question's options. No quote can confirm that."""
    question = tools.question
    chosen = worth_reading(leads)
    texts = [lead.found.passage.in_context for lead in chosen]
    on_topic = max(lead.signals["relevance"] for lead in chosen) > ON_SUBJECT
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
