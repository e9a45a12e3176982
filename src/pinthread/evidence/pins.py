"""A pin: the exact place in a source that something rests on."""

from dataclasses import dataclass
from typing import Literal

from pinthread.evidence.plain import Plain

Box = tuple[float, float, float, float]
"""x0, y0, x1, y1 as fractions of the upright page or picture, from the top left."""

Via = Literal["text", "ocr", "speech", "visual"]
Freshness = Literal["current", "changed", "missing"]


@dataclass(frozen=True, slots=True)
class Pin(Plain):
    """A quote on a page, a region of a picture or a moment of a recording."""

    source: str
    record: str | None = None
    page: int | None = None
    section: str | None = None
    box: Box | None = None
    start_s: float | None = None
    end_s: float | None = None
    via: Via = "text"
    quote: str | None = None
    boxes: tuple[Box, ...] | None = None
    cells: str | None = None
    part: str | None = None
    content_hash: str | None = None
    title: str | None = None
    freshness: Freshness = "current"
    """Whether the file still had this content when the pin was last handed out."""
