"""Quotes with as much of their context as is needed to read them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import regex

from pinthread.evidence.passages import Passage
from pinthread.research.names import bare
from pinthread.research.quotes import sentences, sentences_around
from pinthread.research.verifier.pronouns import (
    antecedent,
    has_pronoun,
    named_subject,
    with_subject,
)
from pinthread.store.pins import Quoted

_DESCRIPTION = regex.compile(r"(?:The|This) \p{Ll}")


@dataclass(frozen=True, slots=True)
class Excerpt:
    quotes: tuple[Quoted, ...]
    heading: str
    """What the quotes are about, where they do not say so themselves."""
    body: str

    @property
    def text(self) -> str:
        return f"{self.heading}: {self.body}" if self.heading else self.body

    @property
    def document(self) -> tuple[str | None, ...]:
        """Equal for excerpts of one file's content, attachment or row of a corpus."""
        found = self.quotes[0].found
        return found.content_hash, found.passage.part, found.passage.record

    @property
    def rows(self) -> list[Passage]:
        return [quote.found.passage for quote in self.quotes if quote.found.passage.headers]


def readings(quote: Quoted) -> list[Excerpt]:
    """The quote's whole sentences, once for each subject that a pronoun in them may stand for."""
    passage = quote.found.passage
    if passage.headers:
        return [Excerpt((quote,), passage.heading, passage.prose)]
    start, end = sentences_around(passage, (quote.start, quote.end))
    body = passage.text[start:end]
    before = [passage.text[a:b] for a, b in sentences(passage) if b <= start]
    topic = topic_of(passage)
    if has_pronoun(body):
        nearest = antecedent(body, before)
        subjects = _distinct([nearest, topic]) or [passage.section or passage.title or ""]
        return [Excerpt((quote,), passage.heading, with_subject(body, s)) for s in subjects]
    # "The film" is the last thing that its paragraph named as a subject.
    paragraph = passage.text.rfind("\n", 0, start)
    near = [passage.text[a:b] for a, b in sentences(passage) if paragraph < a < start]
    described = _distinct(map(named_subject, near))[-1:] if _DESCRIPTION.match(body) else []
    heading = " – ".join(_distinct([passage.heading, *described]))
    if near and (full := named_subject(near[0])) and full not in body:
        body = regex.sub(rf"^{regex.escape(full.split()[-1])}\b(?! \p{{Lu}})", lambda _: full, body)
    return [Excerpt((quote,), heading, body)]


def joined(excerpts: Sequence[Excerpt]) -> Excerpt:
    """Several excerpts as one. Each keeps its own heading, unless they all share one."""
    quotes = tuple(quote for excerpt in excerpts for quote in excerpt.quotes)
    if len({excerpt.heading for excerpt in excerpts}) == 1:
        return Excerpt(quotes, excerpts[0].heading, "\n".join(_distinct(e.body for e in excerpts)))
    return Excerpt(quotes, "", "\n".join(_distinct(excerpt.text for excerpt in excerpts)))


def topic_of(passage: Passage) -> str | None:
    """The heading, if the passage opens by describing it, as an encyclopedia's entry does."""
    opening = set(bare(passage.text)[:8])
    for heading in filter(None, (passage.section, passage.title)):
        name = heading.partition(" (")[0]
        words = [word for word in bare(name) if len(word) > 1]
        if 2 * len(opening.intersection(words)) >= len(words) > 0:
            return name
    return None


def _distinct(texts: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))
