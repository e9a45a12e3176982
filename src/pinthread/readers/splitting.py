"""Cut prose into stretches that the embedding model can see whole."""

import re
from collections.abc import Iterator
from functools import cache

from semantic_text_splitter import TextSplitter

from pinthread.readers.characters import HANGUL, UNSPACED

PASSAGE_CHARS = 1_000
"""About 256 tokens of English."""

_DENSE = re.compile(f"[{UNSPACED}{HANGUL}]")
_DENSE_WEIGHT = 3
_WINDOW_CHARS = 20_000


def spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield `(start, end)` of each stretch, cut at a line's or a sentence's end where possible.

    Only white space lies between the stretches.
    """
    # The splitter sees a window at a time. That keeps its time linear on text without
    # separators, and lets the size follow the script where a document changes language.
    offset = 0
    while offset < len(text):
        window = text[offset : offset + _WINDOW_CHARS]
        chunks = _splitter(_capacity(window)).chunk_indices(window)
        advance = len(window)
        if offset + advance < len(text) and chunks and chunks[-1][0] > 0:
            advance, _ = chunks.pop()  # The window's edge cut it short: start there next time.
        for start, chunk in chunks:
            yield offset + start, offset + start + len(chunk)
        offset += advance


def _capacity(text: str) -> int:
    """Fewer characters for Chinese, Japanese and Korean, where one is nearly a token."""
    dense = 0 if text.isascii() else len(_DENSE.findall(text))
    return int(round(PASSAGE_CHARS / (1 + (_DENSE_WEIGHT - 1) * dense / len(text)), -1))


@cache
def _splitter(capacity: int) -> TextSplitter:
    return TextSplitter(capacity)
