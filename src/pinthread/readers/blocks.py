"""The shape that documents share. Readers find blocks; this module makes passages of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from pinthread.evidence.passages import CELL_SEPARATOR, Passage, Word
from pinthread.readers.items import Enclosed, Gap
from pinthread.readers.splitting import spans

HEADING_CHARS = 300
"""A heading is repeated with every passage under it, so anything longer counts as prose."""


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    page: int | None = None
    words: tuple[Word, ...] = ()


@dataclass(frozen=True, slots=True)
class Row:
    """A table row. `values` and `headers` are equally long, and hold no tab or newline."""

    values: tuple[str, ...]
    headers: tuple[str, ...]
    caption: str | None = None
    cells: str | None = None
    page: int | None = None
    words: tuple[Word, ...] = ()
    stored: tuple[str, ...] = ()


Block = Heading | Paragraph | Row
Item = Passage | Enclosed | Gap


def to_passages(blocks: Iterable[Block], title: str | None = None) -> Iterator[Passage]:
    """Merge short paragraphs and cut long ones, never across a heading, a table or a page."""
    return (item for item in to_items(blocks, title) if isinstance(item, Passage))


def to_items(blocks: Iterable[Block | Enclosed | Gap], title: str | None = None) -> Iterator[Item]:
    """As `to_passages`. Enclosed files stay in their place, and learn their title and section."""
    title = title[:HEADING_CHARS] if title else None
    section = None
    for _, run in groupby(_with_bare_headings(blocks, title), _run_key):
        paragraphs = []
        for block in run:
            if isinstance(block, Heading):
                section = block.text
            elif isinstance(block, Row):
                yield _row_passage(block, title, section)
            elif isinstance(block, Enclosed):
                yield replace(block, title=title, section=section)
            elif isinstance(block, Gap):
                yield block
            else:
                paragraphs.append(block)
        if paragraphs:
            yield from _prose_passages(paragraphs, title, section)


def _run_key(block: Block | Enclosed | Gap) -> tuple[type, int | None]:
    return type(block), block.page if isinstance(block, Paragraph) else None


def _with_bare_headings(
    blocks: Iterable[Block | Enclosed | Gap], title: str | None
) -> Iterator[Block | Enclosed | Gap]:
    """Repeat as a paragraph each heading that no passage would carry, so it can be found."""
    bare: str | None = None
    empty = True
    for block in blocks:
        if isinstance(block, Enclosed | Gap):  # Neither is sure to become a passage.
            yield block
            continue
        empty = False
        if isinstance(block, Heading) and len(block.text) > HEADING_CHARS:
            block = Paragraph(block.text)
        displaces = isinstance(block, Heading) or (isinstance(block, Row) and block.caption)
        if bare and bare != title and displaces:
            yield Paragraph(bare)
        bare = block.text if isinstance(block, Heading) else None
        yield block
    if last := (title if empty else bare):
        yield Paragraph(last)


def _row_passage(row: Row, title: str | None, section: str | None) -> Passage:
    return Passage(
        CELL_SEPARATOR.join(row.values),
        title=title,
        section=row.caption or section,
        page=row.page,
        cells=row.cells,
        headers=row.headers,
        words=row.words,
        stored=row.stored,
    )


def _prose_passages(
    paragraphs: list[Paragraph], title: str | None, section: str | None
) -> Iterator[Passage]:
    text = "\n".join(paragraph.text for paragraph in paragraphs)
    words: list[Word] = []
    offset = 0
    for paragraph in paragraphs:
        words += (w._replace(start=w.start + offset, end=w.end + offset) for w in paragraph.words)
        offset += len(paragraph.text) + 1
    for start, end in spans(text):
        yield Passage(
            text[start:end],
            title=title,
            section=section,
            page=paragraphs[0].page,
            words=_words_within(words, start, end),
        )


def _words_within(words: list[Word], start: int, end: int) -> tuple[Word, ...]:
    """The words that touch `start:end`, counted from `start`. One that is cut keeps its box."""
    first = bisect_right(words, start, key=lambda word: word.end)
    last = bisect_left(words, end, key=lambda word: word.start)
    return tuple(
        word._replace(start=max(word.start, start) - start, end=min(word.end, end) - start)
        for word in words[first:last]
    )
