"""What a reader can yield beside passages."""

from collections.abc import Callable
from dataclasses import dataclass

from pinthread.evidence.pins import Box


@dataclass(frozen=True, slots=True)
class Gap:
    """Something in the file that could not be read, although the rest could."""

    reason: str


@dataclass(frozen=True, slots=True)
class Enclosed:
    """A file within a file: an attachment, or a picture in a document."""

    name: str
    """Its suffix chooses the reader, and the whole becomes the `part` of its pins."""
    load: Callable[[], bytes]
    """Called, if at all, before the reader is resumed."""
    page: int | None = None
    section: str | None = None
    title: str | None = None
    frame: Box | None = None
    """Where the whole of a picture is drawn on the page, unturned. Pins then refer to the page."""
