"""Evidence as a model sees it: numbered sentences. A number is all that it can cite."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePath

import regex

from pinthread.evidence.pins import Pin
from pinthread.models.chat import Reply
from pinthread.research.quotes import Range, places_of, sentences
from pinthread.store.search import Found

CITATION = r"[\[【［]\s*\d{1,6}(?:\s*[,;–-]\s*\d{1,6})*\s*[\]】］]"

_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)](?= [A-Z]))\s+|^(?:short )?answer\s*:\s*", re.I)
_NOTHING = re.compile(r"\W*not[ _]found\b", re.I)
_NOT_LATIN = regex.compile(r"[^\p{Latin}\P{L}]")


@dataclass(frozen=True, slots=True)
class Exhibit:
    text: str
    heading: str
    pin: Pin | None
    """None for a result that code has computed."""


@dataclass(frozen=True, slots=True)
class Sentence:
    found: Found
    place: Range

    @property
    def exhibit(self) -> Exhibit:
        passage = self.found.passage
        text = passage.prose if passage.headers else passage.text[slice(*self.place)]
        return Exhibit(text, passage.heading, self.found.pin(*self.place))


@dataclass(frozen=True, slots=True)
class Cited:
    """Something that a model wrote, and what it gave as its grounds."""

    text: str
    numbers: tuple[int, ...]
    """Positions among the exhibits that were shown, from 0."""
    is_grounded: bool
    """Whether it cites something, and only what was shown."""

    @classmethod
    def parse(cls, line: str, shown: int) -> "Cited":
        numbers: list[int] = []
        for citation in re.findall(CITATION, line):
            for first, last in re.findall(r"(\d+)(?:\s*[–-]\s*(\d+))?", citation):
                numbers += [*range(int(first), min(int(last or 0), shown)), int(last or first)]
        real = tuple(dict.fromkeys(number - 1 for number in numbers if 1 <= number <= shown))
        text = re.sub(rf"\s*{CITATION}(?:\s*,?\s*{CITATION})*", "", line).strip()
        return cls(text, real, bool(real) and len(real) == len(set(numbers)))


def sentences_of(passages: Iterable[Found]) -> list[Sentence]:
    return [Sentence(found, place) for found in passages for place in sentences(found.passage)]


def numbered(exhibits: Sequence[Exhibit]) -> str:
    """Each on one line, under its source. Nothing in a file can pass for a number or a heading."""
    sources = {each.pin.source for each in exhibits if each.pin}
    names = {source: PurePath(source).name for source in sources}
    if len(set(names.values())) < len(sources):
        names = {source: "/".join(PurePath(source).parts[-3:]) for source in sources}

    def heading(entry: tuple[int, Exhibit]) -> str:
        pin, own = entry[1].pin, entry[1].heading
        if pin is None:
            return own
        # Each record of a corpus is a source of its own.
        name = names[pin.source] if pin.record is None else "" if own else pin.record
        return " – ".join(filter(None, (name, pin.part, own)))

    lines = []
    for title, group in groupby(enumerate(exhibits, 1), heading):
        lines += [f"# {_flat(title)}", *(f"[{n}] {_flat(each.text)}" for n, each in group)]
    return "\n".join(lines)


def lines_of(reply: Reply) -> list[str]:
    """The reply's finished lines, without their bullets and emphasis."""
    lines = reply.text.replace("**", "").split("\n")
    if reply.cut and not re.search(rf"{CITATION}\W*$", lines[-1]):
        lines.pop()
    return [_BULLET.sub("", line.strip()) for line in lines if any(map(str.isalnum, line))]


def finds_nothing(lines: Sequence[str]) -> bool:
    return bool(lines and _NOTHING.match(lines[0]))


def as_spelt(value: str, text: str) -> str | None:
    """The value as `text` spells it; None if it is not there."""
    value = value.strip(" \"“”'`")
    for wanted in (value.rstrip(".。"), value):
        spellings = [text[start:end] for start, end in places_of(wanted, text)]
        # Places are found by Latin letters and digits. Other scripts have to match as well.
        other = _NOT_LATIN.findall(wanted.casefold())
        for spelling in spellings:
            if not other or _NOT_LATIN.findall(spelling.casefold()) == other:
                return spelling
    return None


def _flat(text: str) -> str:
    return re.sub(CITATION, lambda cited: f"({cited[0][1:-1]})", " ".join(text.split()))
