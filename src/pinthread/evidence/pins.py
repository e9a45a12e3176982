"""A pin: the exact place in a source that something rests on."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Literal, TypeVar, cast

from pinthread.evidence.plain import Plain

Box = tuple[float, float, float, float]
"""x0, y0, x1, y1 as fractions of the upright page or picture, from the top left."""

T = TypeVar("T")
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


def map_pins(value: T, change: Callable[[Pin], Pin]) -> T:
    """A copy of a hit, answer or run in which each pin has been through `change`."""

    def visit(item: Any) -> Any:
        if isinstance(item, Pin):
            return change(item)
        if isinstance(item, list | tuple):
            return type(item)(map(visit, item))
        if is_dataclass(item) and not isinstance(item, type):
            return replace(item, **{f.name: visit(getattr(item, f.name)) for f in fields(item)})
        return item

    return cast(T, visit(value))


def pins_in(value: object) -> list[Pin]:
    """Every pin within a hit, answer or run."""
    found: list[Pin] = []

    def collect(pin: Pin) -> Pin:
        found.append(pin)
        return pin

    map_pins(value, collect)
    return found
