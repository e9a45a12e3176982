"""Read Korean with Tesseract, where it is installed with that language."""

import io
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from statistics import fmean

import numpy as np
from PIL import Image, ImageOps

from pinthread.errors import PinthreadError

LEAST_CONFIDENCE = 72
"""Of 100. Other scripts come out as digits and stray syllables, well below this."""
_SYLLABLE = re.compile("[가-힣]")


@cache
def is_available() -> bool:
    return bool(shutil.which("tesseract")) and "kor" in _tesseract("--list-langs").split()


def read_lines(lines: Sequence[np.ndarray]) -> list[str | None]:
    """Each line's text, or None where it is not Korean. One process reads them all."""
    if not lines or not is_available():
        return [None] * len(lines)
    first, *rest = map(_dark_on_light, lines)
    pages = io.BytesIO()
    first.save(pages, "TIFF", save_all=True, append_images=rest)
    # Only the table has confidences, and only the text has the spaces between words.
    wanted = "-c", "tessedit_create_txt=1", "-c", "tessedit_create_tsv=1", "-c", "page_separator=\f"
    output = _tesseract("-", "-", "-l", "kor", "--psm", "7", *wanted, given=pages.getvalue())
    confidences: list[list[float]] = [[] for _ in lines]
    texts = ""
    for row in output.split("\n"):
        fields = row.split("\t")
        if len(fields) == 1:
            texts += row + "\n"
            continue
        texts += "\f" * row.count("\f")
        if fields[0].strip() == "5":  # A word.
            confidences[int(fields[1]) - 1] += [float(fields[10])] * len(fields[11])
    found = [" ".join(text.split()) for text in texts.split("\f")] + [""] * len(lines)
    return [
        text if scores and fmean(scores) >= LEAST_CONFIDENCE and _SYLLABLE.search(text) else None
        for text, scores in zip(found, confidences, strict=False)
    ]


def _dark_on_light(line: np.ndarray) -> Image.Image:
    image = Image.fromarray(line).convert("L")
    grey = np.asarray(image)
    return ImageOps.invert(image) if np.median(grey) < grey.mean() else image


def _tesseract(*arguments: str, given: bytes = b"") -> str:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(
            ["tesseract", *arguments],
            input=given,
            capture_output=True,
            env=environment,
            timeout=600,
        )
    except OSError as error:
        raise PinthreadError(f"Cannot run tesseract: {error.strerror}.") from error
    except subprocess.TimeoutExpired:
        return ""
    return done.stdout.decode(errors="replace")
