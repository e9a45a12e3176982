"""PDF, which stores where glyphs and pictures are drawn and nothing about paragraphs or tables."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pinthread.evidence.passages import Passage
from pinthread.readers.blocks import to_passages
from pinthread.readers.items import Later
from pinthread.readers.layout.structure import parse
from pinthread.readers.layout.tokens import Token
from pinthread.readers.pdf import pictures
from pinthread.readers.pdf.document import Document
from pinthread.readers.pdf.glyphs import tokens_of


def read(path: Path, password: str | None = None) -> Iterator[Passage | Later]:
    regions: list[pictures.Region] = []

    def pages(document: Document) -> Iterator[list[Token]]:
        for number in range(1, document.page_count + 1):
            with document.page(number) as page:
                tokens = tokens_of(page)
                regions.extend(pictures.regions_of(page, number, tokens))
            yield tokens

    with Document(path, password) as document:
        title, blocks = parse(pages(document))
        yield from to_passages(blocks, title)
        if regions:
            work_s = sum(region.work_s for region in regions)
            yield Later(work_s, partial(pictures.render, document, regions, title))
