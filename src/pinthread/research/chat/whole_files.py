"""Read a few small files from end to end, for a question that no search can settle.

"What changed between these two contracts?" resembles none of the sentences that answer it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from pinthread.models.chat import Chat, Prompt
from pinthread.research.chat.exhibits import (
    Cited,
    Sentence,
    finds_nothing,
    lines_of,
    numbered,
    sentences_of,
)
from pinthread.research.chat.fitting import Errand, Request
from pinthread.research.chat.templates import template
from pinthread.research.tools import Tools
from pinthread.store.search import Found, Searcher

MAX_DOCUMENTS = 6
MAX_PASSAGES = 400
MAX_CHARACTERS = 100_000
"""Of all the files together: about forty pages, or a dozen calls with 4,096 tokens."""


@dataclass(frozen=True, slots=True)
class Selection:
    sentences: Sequence[Sentence]
    is_complete: bool
    """Whether the model saw every sentence, and finished saying which of them it needs."""


def small_files(searcher: Searcher) -> list[Found] | None:
    """Every passage in scope, in the order of its file; None if they are too much to read."""
    if len(searcher.scope.copies) > MAX_DOCUMENTS or searcher.size > MAX_PASSAGES:
        return None
    sql = "SELECT id FROM passages WHERE content_id = ? ORDER BY id"
    rows = (row for id_ in searcher.scope.copies for row in searcher.database.execute(sql, (id_,)))
    passages = [found for found in searcher.fetch([id_ for (id_,) in rows]) if found.passage.text]
    are_few = len({found.document for found in passages}) <= MAX_DOCUMENTS
    are_short = sum(len(found.passage.text) for found in passages) <= MAX_CHARACTERS
    return passages if are_few and are_short else None


def select(tools: Tools, chat: Chat, passages: Sequence[Found]) -> Selection:
    """Have the model read the passages in parts that fit, and say which sentences it needs."""
    question, everything = tools.question.text, sentences_of(passages)
    order = {sentence: position for position, sentence in enumerate(everything)}

    def in_order(sentences: Sequence[Sentence]) -> list[Sentence]:
        return sorted(sentences, key=order.__getitem__)

    def prompt(part: Sequence[Sentence]) -> Prompt:
        evidence = numbered([each.exhibit for each in in_order(part)])
        return template("select").prompt(evidence=evidence, question=question)

    chosen: list[Sentence] = []
    is_complete = True
    errand = Errand(tools, chat, "read", question, passages)
    for part, reply in errand.send_in_parts(Request(_side_by_side(everything), prompt)):
        shown, cited = in_order(part), Cited.parse(reply.text, len(part))
        chosen += (shown[number] for number in cited.numbers)
        is_complete &= not reply.cut and (cited.is_grounded or finds_nothing(lines_of(reply)))
    return Selection(in_order(chosen), is_complete)


def _side_by_side(sentences: Sequence[Sentence]) -> list[Sentence]:
    """By how far through its file each is, so that a part holds the same stretch of every file."""
    files: dict[str, list[Sentence]] = {}
    for sentence in sentences:
        files.setdefault(sentence.found.source, []).append(sentence)
    depth = {each: n / len(file) for file in files.values() for n, each in enumerate(file)}
    return sorted(sentences, key=depth.__getitem__)
