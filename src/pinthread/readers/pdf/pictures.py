"""The parts of a PDF that have to be looked at: scanned pages, and pictures among the text."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pypdfium2.raw as raw  # type: ignore[import-untyped]

from pinthread.evidence.passages import Passage, enclosing
from pinthread.evidence.pins import WHOLE, Box, overlap
from pinthread.readers.items import Media, Picture, Tick
from pinthread.readers.layout.tokens import Token
from pinthread.readers.pdf.document import Document, upright

PAGE_PIXELS = 4_000_000
"""About 200 dots an inch on A4. Scanners disagree about page sizes, so inches are no guide."""
LEAST_SHARE = 0.004
"""Of the page. Anything smaller is an icon or a rule."""
MOST_PICTURES = 8
"""More on one page are the strips or layers of a single one."""
TRANSCRIBED_WORDS = 100
"""A picture under this many words is a scan with a text layer, or a backdrop."""


class Region(NamedTuple):
    page: int
    box: Box
    known: tuple[Box, ...]

    @property
    def work_s(self) -> float:
        return 0.5 + 4 * overlap(WHOLE, self.box)


def regions_of(page: Any, number: int, tokens: list[Token]) -> Iterator[Region]:
    if not tokens:  # A scan, or letters that were turned into outlines.
        if raw.FPDFPage_CountObjects(page):
            yield Region(number, WHOLE, ())
        return
    crop, rotation = page.get_bbox(), page.get_rotation()
    drawn = (upright(_bounds(image), crop, rotation) for image in _images(page))
    boxes = list(dict.fromkeys(filter(None, drawn)))
    if len(boxes) > MOST_PICTURES and sum(overlap(WHOLE, box) for box in boxes) > 0.1:
        boxes = [enclosing(boxes)]
    for box in boxes:
        is_within = any(other != box and overlap(box, other) > 0.999 for other in boxes)
        if overlap(WHOLE, box) >= LEAST_SHARE and not is_within:
            known = tuple(token.box for token in tokens if overlap(token.box, box) > 0.5)
            if len(known) < TRANSCRIBED_WORDS:
                yield Region(number, box, known)


def _images(page: Any) -> Iterator[Any]:
    images: Iterator[Any] = page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE])
    return images


def _bounds(image: Any) -> Box:
    """In the page's coordinates. Within a form, PDFium gives them in the form's."""
    bounds: Box = image.get_bounds()
    while (image := image.container) is not None:
        bounds = image.get_matrix().on_rect(*bounds)
    return bounds


def render(document: Document, regions: Sequence[Region], title: str | None) -> Iterator[Media]:
    seen = set()
    for region in regions:
        with document.page(region.page) as page:
            pixels = _pixels(page, region.box)
        # A logo on every page is read where it first appears.
        digest = hashlib.sha256(pixels).digest()
        if pixels.min() < pixels.max() and (region.box == WHOLE or digest not in seen):
            seen.add(digest)
            yield Picture(
                pixels, Passage("", title, page=region.page, box=region.box), region.known
            )
        yield Tick(region.work_s)


def _pixels(page: Any, box: Box) -> Any:
    width, height = page.get_size()
    scale = math.sqrt(PAGE_PIXELS / (width * height))
    margins = box[0] * width, (1 - box[3]) * height, (1 - box[2]) * width, box[1] * height
    return page.render(scale, crop=margins, rev_byteorder=True).to_numpy()[..., :3].copy()
