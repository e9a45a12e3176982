"""PDF, which stores where glyphs are drawn and nothing about paragraphs, columns or tables.

Each module rebuilds one level from geometry:

    extraction  glyphs     -> tokens, each with its box
    lines       tokens     -> fragments (runs without a wide gap) and lines
    columns     fragments  -> regions in reading order
    tables      lines      -> rows and headers
    paragraphs  lines      -> paragraphs, with wraps and hyphens undone
    structure   all that   -> blocks, with headings and a title

The stages only group and order tokens, so a wrong guess can misplace text but not lose it.
Page numbers alone are left out.
"""

from collections.abc import Iterator
from pathlib import Path

from pinthread.errors import UnreadableFileError
from pinthread.evidence.passages import Passage
from pinthread.readers.blocks import to_passages
from pinthread.readers.pdf.extraction import pages
from pinthread.readers.pdf.structure import parse


def read(path: Path) -> Iterator[Passage]:
    title, blocks = parse(pages(path))
    found = False
    for passage in to_passages(blocks, title):
        found = True
        yield passage
    if not found:
        raise UnreadableFileError("no text layer: it may be a scan, and OCR is not available yet")
