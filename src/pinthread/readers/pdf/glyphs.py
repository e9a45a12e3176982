"""A page's glyphs, grouped into tokens."""

import ctypes
import math
import re
import sys
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import pypdfium2.raw as raw  # type: ignore[import-untyped]

from pinthread.evidence.pins import Box
from pinthread.readers import limits
from pinthread.readers.characters import UNSPACED
from pinthread.readers.layout.tokens import Token, spell
from pinthread.readers.pdf.document import upright

_LINE_END_HYPHENS = "\x02\xad\ufffe"
_UNSPACED = re.compile(f"[{UNSPACED}]")
_UNSPACED_RUN = 3
_BOLD_NAME = re.compile(r"bold|black|heavy|demi|-medi$|^(cm|sf)(ss)?bx|[-_]bd?$", re.IGNORECASE)


class _Run(NamedTuple):
    """Glyphs that touch. `bounds` is left, bottom, right, top in the PDF's own coordinates."""

    first_index: int
    glyphs: str
    bounds: Box
    spaced: bool


def tokens_of(page: Any) -> list[Token]:
    """Those that are within the page as it is shown."""
    rotation, crop = page.get_rotation(), page.get_bbox()
    page.set_rotation(0)  # PDFium can reverse the lines of a rotated page. The file is untouched.
    tokens: list[Token] = []
    with closing(page.get_textpage()) as text_page:
        count = text_page.count_chars()
        if count > limits.PDF_PAGE_CHARS:
            raise limits.too_large(f"{limits.PDF_PAGE_CHARS:,} characters on a page")
        for run in _runs(text_page.raw, count):
            text, box = spell(run.glyphs), upright(run.bounds, crop, rotation)
            if text and box:
                tokens.append(_token(text_page.raw, run, text, box))
    page.set_rotation(rotation)
    return tokens


def _runs(text_page: Any, count: int) -> Iterator[_Run]:
    """Group glyphs up to a space, a gap or a change of size. This loop is most of the cost."""
    rect = raw.FS_RECTF()
    glyphs, first, spaced, closed = "", 0, False, False
    left = bottom = right = top = extent = 0.0
    for index in range(count):
        glyph = chr(min(raw.FPDFText_GetUnicode(text_page, index), sys.maxunicode))
        if glyph.isspace():
            if glyphs:
                yield _Run(first, glyphs, (left, bottom, right, top), spaced)
                glyphs, spaced = "", False
            # PDFium invents line ends, also around superscripts, so they prove no space.
            spaced = spaced or glyph not in "\r\n"
            continue
        raw.FPDFText_GetLooseCharBox(text_page, index, rect)
        x0, y0, x1, y1 = rect.left, rect.bottom, rect.right, rect.top
        if glyphs:
            gap = max(x0 - right, left - x1, y0 - top, bottom - y1)
            # A raised or lowered figure shares neither a long edge nor a short one with the run.
            shifted = glyph.isdigit() and min(abs(y0 - bottom), abs(x0 - left)) > 0.2 * extent
            if closed or shifted or gap > 0.25 * extent:
                yield _Run(first, glyphs, (left, bottom, right, top), spaced)
                glyphs, spaced = "", False
        if glyphs:
            left, bottom, right, top = min(left, x0), min(bottom, y0), max(right, x1), max(top, y1)
        else:
            first, left, bottom, right, top = index, x0, y0, x1, y1
            extent = max(x1 - x0, y1 - y0)
        closed = glyph in _LINE_END_HYPHENS
        glyphs += "-" if closed else glyph
        if glyph > "\u2fff" and _UNSPACED.match(glyph):
            closed = len(glyphs) >= _UNSPACED_RUN or glyph in "。、，！？"
    if glyphs:
        yield _Run(first, glyphs, (left, bottom, right, top), spaced)


def _token(text_page: Any, run: _Run, text: str, box: Box) -> Token:
    index = run.first_index
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    raw.FPDFText_GetCharOrigin(text_page, index, x, y)
    # Rounded coarsely, so that the lines of a slightly crooked scan stay in one frame.
    slope_deg = math.degrees(math.atan2(matrix.b, matrix.a))
    angle_deg = round(slope_deg / 15) * 15 % 360 if math.isfinite(slope_deg) else 0
    cos, sin = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
    x0, y0, x1, y1 = run.bounds
    centre = ((x0 + x1) * cos + (y0 + y1) * sin) / 2
    length = (x1 - x0) * abs(cos) + (y1 - y0) * abs(sin)
    height = (x1 - x0) * abs(sin) + (y1 - y0) * abs(cos)
    size = raw.FPDFText_GetFontSize(text_page, index) * math.hypot(matrix.c, matrix.d)
    if not height / 4 < size < height * 4:  # Bitmap fonts state their size in units of their own.
        size = height
    font = _font_name(text_page, index)
    return Token(
        text=text,
        box=box,
        left=centre - length / 2,
        right=centre + length / 2,
        baseline=x.value * sin - y.value * cos,
        size=max(size, 0.1),
        angle_deg=angle_deg,
        font=font,
        bold=bool(_BOLD_NAME.search(font)),
        spaced=run.spaced,
        order=index,
    )


def _font_name(text_page: Any, index: int) -> str:
    """Without the prefix that marks a subset. The name tells weight better than PDFium's guess."""
    buffer = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text_page, index, buffer, len(buffer), None)
    return buffer.value.decode("latin-1").rpartition("+")[2]
