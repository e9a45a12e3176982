"""Find and read lines of writing, with the PP-OCRv6 models that RapidOCR ships.

We run its two models ourselves. Its own pipeline drops what it cannot read, pads short lines to
several times their length, and reads every line again when one has changed.
"""

import threading
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np
from rapidocr.ch_ppocr_det.utils import DBPostProcess

from pinthread.models import cores

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

LINE_HEIGHT = 48
STRIP_ROWS, STRIP_OVERLAP = 2048, 256
"""A long screenshot is searched a strip at a time."""

_loading = threading.Lock()
cv2.setNumThreads(1)  # Each core already has a picture of its own.


class Character(NamedTuple):
    text: str
    at: float
    """Its middle, in line heights from the line's start."""
    confidence: float


@dataclass(frozen=True, slots=True)
class _Models:
    finder: "InferenceSession"
    reader: "InferenceSession"
    alphabet: list[str]


def scale_for(height: int, width: int) -> float:
    """Small pictures are enlarged, and large ones shrunk to where small print is still found."""
    return min(2.0, max(1.0, 736 / min(height, width)), 1280 / min(height, width), 1920 / width)


def find_lines(pixels: np.ndarray, scale: float) -> list[np.ndarray]:
    """Each line's corners (4, 2), clockwise from the top left, in pixels."""
    found = _find_in_strips(pixels, scale)
    widths, heights = sum((np.ptp(corners, axis=0) for corners in found), np.zeros(2))
    if heights <= 2 * widths:
        return found
    # The finder misses some lines of a page that lies on its side, so it looks again, turned.
    turned = _find_in_strips(np.ascontiguousarray(np.rot90(pixels)), scale)
    return [
        np.roll(np.stack([pixels.shape[1] - c[:, 1], c[:, 0]], 1), 1, 0) for c in turned
    ] or found


def _find_in_strips(pixels: np.ndarray, scale: float) -> list[np.ndarray]:
    height = len(pixels)
    rows, margin = int(STRIP_ROWS / scale), int(STRIP_OVERLAP / scale / 2)
    found = []
    for start in range(0, height, rows):
        top = max(start - margin, 0)
        for corners in _find(pixels[top : start + rows + margin], scale):
            if start <= corners[:, 1].mean() + top < start + rows:
                found.append(corners + np.array([0, top], np.float32))
    return found


def cut_out(pixels: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """The line, straightened so that it starts at its first corner."""
    width, height = (max(round(float(np.hypot(*(corners[i] - corners[0])))), 1) for i in (1, 3))
    target = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    transform = cv2.getPerspectiveTransform(corners, target)
    line = cv2.warpPerspective(
        pixels, transform, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    method = cv2.INTER_AREA if height > LINE_HEIGHT else cv2.INTER_CUBIC
    size = max(round(width * LINE_HEIGHT / height), 16), LINE_HEIGHT
    return cv2.resize(line, size, interpolation=method)


def read_line(line: np.ndarray) -> list[Character]:
    """Latin, Greek, Chinese and Japanese. Other scripts mostly come out as nothing."""
    models = _loaded()
    chances = np.asarray(models.reader.run(None, {"x": _normalised(line)})[0])[0]
    best, step = chances.argmax(1), line.shape[1] / LINE_HEIGHT / len(chances)
    # CTC: a character counts where it differs from the step before. Number 0 is the blank.
    starts = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))
    return [
        Character(models.alphabet[best[i]], float(i + 0.5) * step, float(chances[i, best[i]]))
        for i in starts
    ]


def _find(pixels: np.ndarray, scale: float) -> np.ndarray:
    height, width = pixels.shape[:2]
    size = [max(round(side * scale / 32), 1) * 32 for side in (width, height)]
    resized = cv2.resize(
        pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    )
    chances = _loaded().finder.run(None, {"x": _normalised(resized)})[0]
    outline = DBPostProcess(
        box_thresh=0.5, max_candidates=5000, unclip_ratio=1.6, use_dilation=True
    )
    return np.asarray(outline(chances, (height, width))[0], np.float32)


def _normalised(pixels: np.ndarray) -> np.ndarray:
    """The models take BGR, from -1 to 1."""
    return pixels.transpose(2, 0, 1)[np.newaxis, ::-1].astype(np.float32, order="C") / 127.5 - 1


def _loaded() -> _Models:
    with _loading:
        return _load()


@cache
def _load() -> _Models:
    folder = Path(str(files("rapidocr")), "models")
    # Pictures vary in size, and a pool of memory would keep several times the largest.
    finder = cores.session(folder / "PP-OCRv6_det_small.onnx", keep_memory=False)
    reader = cores.session(folder / "PP-OCRv6_rec_small.onnx")
    alphabet = reader.get_modelmeta().custom_metadata_map["character"].splitlines()
    return _Models(finder, reader, ["", *alphabet, " "])
