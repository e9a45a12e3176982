"""Open a PDF, and hand out its pages under PDFium's lock."""

import math
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Self

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from pinthread.errors import UnreadableFileError
from pinthread.evidence.pins import Box
from pinthread.readers import limits

# PDFium is not thread-safe, even across documents. No generator holds the lock over a `yield`.
# It is re-entrant because the garbage collector may close an abandoned reader at any time.
_LOCK = threading.RLock()


class Document:
    def __init__(self, path: Path, password: str | None) -> None:
        with ExitStack() as stack, _LOCK:
            # Python opens the file, so that odd names work and a refusal comes with its cause.
            self._document = stack.enter_context(
                _open(stack.enter_context(path.open("rb")), password)
            )
            self.page_count = len(self._document)
            if self.page_count > limits.PDF_PAGES:
                raise limits.too_large(f"{limits.PDF_PAGES:,} pages")
            self._opened = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with _LOCK:
            self._opened.close()

    @contextmanager
    def page(self, number: int) -> Iterator[Any]:
        try:
            with _LOCK, closing(self._document[number - 1]) as page:
                yield page
        except pdfium.PdfiumError as error:
            raise UnreadableFileError(f"damaged: page {number} is broken") from error


def _open(stream: Any, password: str | None) -> Any:
    # A file that only restricts printing or copying opens with no password, but not a wrong one.
    for attempt in dict.fromkeys((None, password)):
        try:
            return closing(pdfium.PdfDocument(stream, attempt))
        except pdfium.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise UnreadableFileError("locked with a certificate or DRM") from error
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise UnreadableFileError("damaged, or not a PDF") from error
    cause = "the password is wrong" if password else "it needs a password; give it with --password"
    raise UnreadableFileError(f"locked: {cause}")


def upright(bounds: Box, crop: Box, rotation: int) -> Box | None:
    """Convert to fractions of the page as it is shown; None if that crops the text away."""
    width, height = crop[2] - crop[0], crop[3] - crop[1]
    if not (width > 0 and height > 0 and math.isfinite(sum(bounds))):
        return None
    x0, x1 = (bounds[0] - crop[0]) / width, (bounds[2] - crop[0]) / width
    y0, y1 = (crop[3] - bounds[3]) / height, (crop[3] - bounds[1]) / height
    if x1 <= 0 or y1 <= 0 or x0 >= 1 or y0 >= 1:
        return None
    for _ in range(rotation // 90):  # A quarter turn clockwise.
        x0, y0, x1, y1 = 1 - y1, x0, 1 - y0, x1
    x0, y0, x1, y1 = (round(min(max(edge, 0.0), 1.0), 4) for edge in (x0, y0, x1, y1))
    return x0, y0, x1, y1
