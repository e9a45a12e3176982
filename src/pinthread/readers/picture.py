"""Photos, screenshots and scans."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pi_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from pinthread.errors import UnreadableFileError
from pinthread.evidence.passages import Passage
from pinthread.evidence.pins import WHOLE
from pinthread.readers import limits
from pinthread.readers.items import Gap, Later, Media, Picture, Tick

MAX_PIXELS = 500_000_000
KEPT_PIXELS = 16_000_000
"""Larger pictures are shrunk as soon as they are decoded."""
WORK_S = 1.0
# Pillow goes by the content, and some of its other formats start outside programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF", "GIF", "BMP")

pi_heif.register_heif_opener(thumbnails=False)
Image.MAX_IMAGE_PIXELS = None  # We check the size ourselves, to name our own limit.


def read(path: Path) -> Iterator[Later]:
    with _opened(path) as image:
        yield Later(WORK_S * _page_count(image), partial(_pictures, path))


def _pictures(path: Path) -> Iterator[Media]:
    done = 0
    try:
        with _opened(path) as image:
            count = _page_count(image)
            while done < count:
                if done:  # A HEIC opens at its main picture, which need not be its first.
                    image.seek(done)
                page = done + 1 if count > 1 else None
                yield Picture(_pixels(image), Passage("", page=page, box=WHOLE))
                yield Tick(WORK_S)
                done += 1
    except UnreadableFileError as error:
        if not done:
            raise
        yield Gap(f"from page {done + 1} on: {error}")


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path, formats=_FORMATS) as image:
            _check_size(image)
            yield image
    except UnidentifiedImageError as error:
        raise UnreadableFileError("damaged, or not a picture") from error
    except (OSError, TypeError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise UnreadableFileError(f"damaged: {error}") from error


def _page_count(image: Image.Image) -> int:
    """Only a TIFF has pages. Other formats' frames are animation, previews or depth maps."""
    if image.format != "TIFF":
        return 1
    count = 1
    try:
        for count in range(1, limits.PDF_PAGES + 1):
            image.seek(count)
        raise limits.too_large(f"{limits.PDF_PAGES:,} pages")
    except EOFError:
        return count
    except (OSError, TypeError, SyntaxError):  # The damaged page counts, so that it is reported.
        return count + 1
    finally:
        image.seek(0)


def _check_size(image: Image.Image) -> None:
    if image.width * image.height > MAX_PIXELS:
        raise limits.too_large(f"{MAX_PIXELS:,} pixels")


def _pixels(image: Image.Image) -> np.ndarray:
    _check_size(image)
    if image.format in ("JPEG", "MPO"):
        image.draft(None, _kept_size(image))  # It can be decoded small.
    # Decoders that turn the picture themselves (HEIC, TIFF) clear the tag, so it is turned once.
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):  # Converting 16 bits would clip them.
        deep = np.asarray(image, np.float32)
        image = Image.fromarray((deep * (255 / max(deep.max(), 1e-6))).clip(0).astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
    elif image.mode != "RGB":
        image = image.convert("L" if image.mode in ("1", "L") else "RGB")
    image.thumbnail(_kept_size(image))
    return np.asarray((_flattened(image) if image.mode == "RGBA" else image).convert("RGB"))


def _kept_size(image: Image.Image) -> tuple[int, int]:
    scale = min(1, math.sqrt(KEPT_PIXELS / (image.width * image.height)))
    return math.ceil(image.width * scale), math.ceil(image.height * scale)


def _flattened(image: Image.Image) -> Image.Image:
    """On white, or on a grey against which both dark and pale writing shows."""
    drawn = np.asarray(image.convert("L"))[np.asarray(image.getchannel("A")) > 127]
    ground = "#707070" if (drawn > 200).sum() > 0.02 * drawn.size else "white"
    return Image.alpha_composite(Image.new("RGBA", image.size, ground), image)
