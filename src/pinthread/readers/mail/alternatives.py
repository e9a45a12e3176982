"""One message in two forms, as text and as HTML, read once without losing what only one says."""

import re
from collections.abc import Iterator
from itertools import pairwise

from pinthread.readers.blocks import Block, Paragraph, Row
from pinthread.readers.characters import UNSPACED

_WORD = re.compile(f"(?=\\w)[{UNSPACED}]|[^\\W_{UNSPACED}]+")
_SENTENCE_BREAK = re.compile(r"\n|(?<=[.!?]) |(?<=[。！？])")
# What the text form spells out, and HTML leaves to markup: links, pictures and list numbers.
_MARKUP = re.compile(r"(?:https?://|mailto:|cid:)\S+|\[image:[^\]\[]*\]|^[> ]*\d+[.)](?: |$)")
_SHARED_PAIRS = 0.7


def missing_from(chosen: list[Block], other: list[Block]) -> Iterator[Block]:
    """The sentences and rows of `other` with a word, or an order of words, that `chosen` lacks."""
    known = [word for block in chosen for word in _words(_text(block))]
    words, pairs = set(known), set(pairwise(known))
    for block in chosen:
        if isinstance(block, Row):
            names = _words(" ".join((block.caption or "", *block.headers)))
            words.update(names)
            pairs.update(pairwise(names + _words(_text(block))))

    def is_new(text: str) -> bool:
        own = _words(_MARKUP.sub(" ", text))
        shared = sum(pair in pairs for pair in pairwise(own))
        return not words.issuperset(own) or shared < _SHARED_PAIRS * (len(own) - 1)

    for block in other:
        if isinstance(block, Row):
            if is_new(_text(block)):
                yield block
        elif sentences := list(filter(is_new, _SENTENCE_BREAK.split(block.text))):
            yield Paragraph("\n".join(sentence.strip() for sentence in sentences))


def _text(block: Block) -> str:
    return " ".join(block.values) if isinstance(block, Row) else block.text


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())
