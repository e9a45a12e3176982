"""What `plan` is measured against: no retrieval, one retrieval, and IRCoT.

Each is a strategy over the same library and model. None pins its answer, so none is `answered`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pinthread.errors import UsageError
from pinthread.evidence.passages import Passage
from pinthread.models.chat import Chat, Prompt
from pinthread.models.read import write_answer
from pinthread.research.chat.fitting import Errand, Request
from pinthread.research.chat.templates import template
from pinthread.research.finding import Finding
from pinthread.research.quotes import sentences
from pinthread.research.tools import Tools
from pinthread.store.search import Found

ONE_SHOT_PASSAGES = 5
SUBJECT_PASSAGES = 5
MAX_PARAGRAPHS = 15
MAX_PARAGRAPH_WORDS = 350
MAX_SENTENCES = 10
NEEDS_A_MODEL = "IRCoT needs a chat model: give --model, such as a hub name."

_CONCLUSION = re.compile(r"(?:thus|so|therefore|hence)\b", re.I)
_ANSWER_IS = re.compile(r".*answer is\b:?", re.I)


def closed_book(tools: Tools) -> Finding:
    """Answer from the model's memory."""
    return _read(tools, "closed_book", _pointed_at(tools))


def one_shot(tools: Tools) -> Finding:
    """Search once, as `pinthread search` does, and read the best passages."""
    with tools.call("search", tools.question.text) as call:
        hits = tools.searcher.search(tools.question.text, ONE_SHOT_PASSAGES, "hybrid")
        call.found, call.model_calls = [found for found, _ in hits], 2
    return _read(tools, "one_shot", _joined(_pointed_at(tools), call.found))


@dataclass(frozen=True, slots=True)
class Ircot:
    """Retrieval interleaved with a chain of thought (Trivedi et al., ACL 2023).

    A chat model cannot be made to continue a text, so each sentence of its reasoning is a turn.
    Two changes spare the baseline time: a repeated sentence ends the reasoning, and the reader
    gets the same prompt with another last turn, so that it need not read the paragraphs again.
    """

    k: int = 4
    """The paragraphs that each BM25 search retrieves."""

    def __call__(self, tools: Tools) -> Finding:
        if tools.chat is None:
            raise UsageError(NEEDS_A_MODEL)
        notes = template("ircot", __package__).notes
        paragraphs = self._retrieve(tools, tools.question.text, _pointed_at(tools), given=())
        turns: list[str] = []
        for count in range(1, MAX_SENTENCES + 1):
            reply = _reply(tools, tools.chat, "ircot", paragraphs, turns)
            sentence = next((reply[start:end] for start, end in sentences(Passage(reply))), None)
            if sentence is None or sentence in turns:
                break
            turns += sentence, notes["next"]
            if _ANSWER_IS.match(sentence) or count == MAX_SENTENCES:
                break
            # After a conclusion, the latest factual sentence is one that was searched for already.
            if not _CONCLUSION.match(sentence):
                paragraphs = self._retrieve(tools, sentence, paragraphs, given=paragraphs)
        turns = [*(turns[:-1] or ["…"]), notes["answer"]]
        return _finding(_reply(tools, tools.chat, "ircot", paragraphs, turns), paragraphs)

    def _retrieve(
        self, tools: Tools, query: str, paragraphs: Sequence[Found], given: Sequence[Found]
    ) -> list[Found]:
        with tools.call("search", query, given) as call:
            call.found = tools.searcher.fetch(tools.searcher.keyword(query, self.k))
            call.model_calls = 0
        return _joined(paragraphs, call.found)[:MAX_PARAGRAPHS]


def _pointed_at(tools: Tools) -> list[Found]:
    """What the question points at is a part of it, so every method is shown that."""
    return tools.subject.shortlist(tools.question.text, SUBJECT_PASSAGES) if tools.subject else []


def _joined(first: Sequence[Found], second: Sequence[Found]) -> list[Found]:
    """Each text once, though a file that is pointed at may be a copy of a record."""
    by_text: dict[str, Found] = {}
    for found in (*first, *second):
        by_text.setdefault(found.passage.in_context, found)
    return list(by_text.values())


def _read(tools: Tools, wording: str, passages: Sequence[Found]) -> Finding:
    if tools.chat:
        return _finding(_reply(tools, tools.chat, wording, passages), passages)
    with tools.call("read", tools.question.text, passages) as call:
        call.result = write_answer(tools.question.text, _paragraphs(passages)).text
    return _finding(call.result, passages)


def _reply(
    tools: Tools, chat: Chat, wording: str, passages: Sequence[Found], turns: Sequence[str] = ()
) -> str:
    question = tools.question.text

    def prompt(shown: Sequence[Found]) -> Prompt:
        fields = {"paragraphs": _paragraphs(shown), "question": question}
        return template(wording, __package__).prompt(*turns, **fields)

    [(_, reply)] = Errand(tools, chat, "read", question, passages).send([Request(passages, prompt)])
    return reply.text


def _paragraphs(passages: Sequence[Found]) -> str:
    return "\n".join(" ".join(f.passage.in_context.split()[:MAX_PARAGRAPH_WORDS]) for f in passages)


def _finding(reply: str, consulted: Sequence[Found]) -> Finding:
    answer = _ANSWER_IS.sub("", reply).strip().removesuffix(".") or None
    return Finding("partial", answer, "A baseline does not check its answer.", consulted=consulted)
