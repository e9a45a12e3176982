"""What a model wrote as its answer, with each citation resolved to what it was shown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pinthread.evidence.answers import Claim
from pinthread.evidence.passages import Passage
from pinthread.evidence.pins import Pin
from pinthread.models.chat import Reply
from pinthread.research.chat.exhibits import (
    CITATION,
    Cited,
    Exhibit,
    as_spelt,
    finds_nothing,
    lines_of,
)
from pinthread.research.quotes import sentences
from pinthread.store.terms import terms

SENTENCE_TERMS = 4
"""A short answer with this many words, which is no quote, states something to be checked."""

_CITED_AFTER_STOP = re.compile(rf"([.!?。！？])((?:\s*,?\s*{CITATION})+)\.?")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    exhibits: tuple[Exhibit, ...]
    is_grounded: bool

    @property
    def pins(self) -> tuple[Pin, ...]:
        return tuple(exhibit.pin for exhibit in self.exhibits if exhibit.pin)

    @property
    def claim(self) -> Claim:
        """Supported only until the verifier has read the quotes."""
        return Claim(self.text, self.pins, "supported" if self.is_grounded else "unsupported")

    @property
    def grounds(self) -> str:
        return "\n".join(f"{exhibit.text}\n{exhibit.heading}" for exhibit in self.exhibits)

    @property
    def quoted(self) -> str | None:
        """The text as its grounds spell it, if they have it."""
        return as_spelt(self.text, self.grounds)

    @property
    def is_sentence(self) -> bool:
        return len(terms(self.text)) >= SENTENCE_TERMS and not self.quoted

    @property
    def rests_on_computation(self) -> bool:
        return len(self.pins) < len(self.exhibits)


@dataclass(frozen=True, slots=True)
class Draft:
    short: Statement | None
    """None if the model found no answer, or wrote none."""
    sentences: tuple[Statement, ...]
    found_nothing: bool
    cut: bool

    @property
    def sources(self) -> set[str]:
        statements = (self.short, *self.sentences)
        return {pin.source for each in statements if each for pin in each.pins}

    @classmethod
    def parse(cls, reply: Reply, shown: Sequence[Exhibit]) -> "Draft":
        def statement(text: str) -> Statement:
            cited = Cited.parse(text, len(shown))
            return Statement(cited.text, tuple(shown[n] for n in cited.numbers), cited.is_grounded)

        lines = lines_of(reply)
        if not lines or finds_nothing(lines):
            return cls(None, (), finds_nothing(lines), reply.cut)
        short = statement(lines[0])
        written = (statement(text) for line in lines[1:] for text in _sentences(line))
        # A line such as "In detail:" only announces what follows.
        said = tuple(dict.fromkeys(each for each in written if each.text[-1:] not in ":："))
        if not short.exhibits and not re.search(CITATION, lines[0]):
            # Models often cite only in the explanation.
            repeat = (s for s in said if s.is_grounded and as_spelt(short.text, s.text))
            if (source := next(repeat, None)) is not None:
                short = Statement(short.text, source.exhibits, True)
        return cls(short if short.text else None, said, False, reply.cut)


def figures(text: str) -> set[str]:
    """Without their marks, which differ between languages."""
    return {re.sub(r"[.,]", "", figure) for figure in _FIGURE.findall(text)}


def _sentences(line: str) -> list[str]:
    """Each with its citations, which may stand before its full stop or after it."""
    text = _CITED_AFTER_STOP.sub(r"\2\1", line)
    return [text[start:end] for start, end in sentences(Passage(text))]
