"""Read the lines of writing in a picture, whichever way up it is.

The recogniser passes over a script that it does not know, and is sure of what is left. So we look
for ink that gave no characters. Such a line is tried as Korean, and otherwise counts as unread.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

from pinthread.models import korean, ocr
from pinthread.models.ocr import LINE_HEIGHT, Character

LEAST_CONFIDENCE = 0.8
HOLE = 1.3
"""Line heights between two characters that leave room for another."""
WRITING = 2.5
"""An unread stretch that is shorter than this may be an icon."""
_HALVES = (0.05, 0.55), (0.45, 0.95)
_UNSPACED = re.compile("[\u3000-\u9fff\uff00-\uffef]")


class Piece(NamedTuple):
    """A word. Its ends are fractions of the line."""

    text: str
    start: float
    end: float


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    corners: np.ndarray
    """(4, 2) in pixels, clockwise from the top left of its first letter."""
    pieces: tuple[Piece, ...]
    has_unread: bool
    is_clear: bool = False
    """No character of it is in doubt."""

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)


def read(pixels: np.ndarray, outlines: Sequence[np.ndarray]) -> list[Line]:
    """Read the lines that `ocr.find_lines` outlined."""
    # The longest lines say which way up the page is.
    longest = sorted(outlines, key=lambda corners: -max(_shape(corners), 1 / _shape(corners)))[:5]
    is_sideways = sum(np.log(_shape(corners)) for corners in longest) < -1
    sample = [corners for corners in longest if (_shape(corners) < 1) == is_sideways]
    turns, lines = _best_way_up(pixels, sample, int(is_sideways))

    rest = [np.roll(c, -turns, 0) for c in outlines if not any(c is other for other in sample)]
    lines += _read_all(pixels, [corners for corners in rest if _shape(corners) > 0.5])
    for corners in (corners for corners in rest if _shape(corners) <= 0.5):
        across = _best_way_up(pixels, [corners], 1)[1]  # A spine, an axis, or a vertical script.
        lines += across if _letters(across) > 1 else _read_all(pixels, [corners])
    return lines


def _shape(corners: np.ndarray) -> float:
    """Width over height."""
    width, height = np.hypot(*(corners[[1, 3]] - corners[0]).T)
    return float(max(width, 1) / max(height, 1))


def _best_way_up(
    pixels: np.ndarray, outlines: list[np.ndarray], turns: int
) -> tuple[int, list[Line]]:
    """That many quarter turns, or two more if clearly more can then be read."""
    lines = _read_all(pixels, [np.roll(corners, -turns, 0) for corners in outlines])
    if not all(line.pieces and not line.has_unread for line in lines):
        flipped = _read_all(pixels, [np.roll(corners, -turns - 2, 0) for corners in outlines])
        if _letters(flipped) > 1.5 * _letters(lines):
            return turns + 2, flipped
    return turns, lines


def _letters(lines: list[Line]) -> int:
    return sum(len(line.text) for line in lines if not line.has_unread)


def _read_all(pixels: np.ndarray, outlines: list[np.ndarray]) -> list[Line]:
    readings = [reading for corners in outlines for reading in _readings(pixels, corners)]
    _try_korean([reading for reading in readings if reading.is_doubtful(WRITING)])
    # Among Korean lines, even a small hole is likely a syllable.
    if any(reading.korean for reading in readings):
        _try_korean([r for r in readings if not r.is_doubtful(WRITING) and r.is_doubtful(HOLE)])
    return [reading.line() for reading in readings]


def _readings(pixels: np.ndarray, corners: np.ndarray) -> "list[_Reading]":
    """The lines of a logo or a title may touch, and are then found as one."""
    whole = _Reading(corners, ocr.cut_out(pixels, corners))
    height = np.hypot(*(corners[3] - corners[0]))
    if whole.confidence > 0.95 or whole.length > 8 or height < LINE_HEIGHT:
        return [whole]
    top, bottom = corners[:2], corners[:1:-1]
    bands = (top + np.array(ends)[:, None, None] * (bottom - top) for ends in _HALVES)
    outlines = (np.concatenate([upper, lower[::-1]]).astype(np.float32) for upper, lower in bands)
    halves = [_Reading(outline, ocr.cut_out(pixels, outline)) for outline in outlines]
    is_better = all(
        half.confidence > max(whole.confidence, 0.9) and not half.is_doubtful(HOLE)
        for half in halves
    )
    return halves if is_better and whole.length > 1 else [whole]


class _Reading:
    """One line. Places along it are in line heights."""

    def __init__(self, corners: np.ndarray, pixels: np.ndarray) -> None:
        self.corners, self.pixels = corners, pixels
        self.length: float = pixels.shape[1] / LINE_HEIGHT
        characters = ocr.read_line(pixels)
        self.words = list(_words(characters))
        printed = [character for character in characters if not character.text.isspace()]
        self.confidence = fmean([character.confidence for character in printed] or [0])
        self.is_sure = self.confidence >= LEAST_CONFIDENCE
        self.holes = self._inked(list(pairwise([0, *(c.at for c in printed), self.length])))
        self.korean: list[Piece] = []

    def is_doubtful(self, hole: float) -> bool:
        return not self.is_sure or max(self.holes, default=0) >= hole or self._is_mostly_holes()

    def latin(self) -> list[Piece]:
        """The words that can be trusted among an unknown script."""
        runs = (
            list(run)
            for word in self.words
            for is_sure, run in groupby(word, lambda c: c.confidence > 0.7 and c.text.isascii())
            if is_sure
        )
        pieces = map(self._piece, runs)
        return [piece for piece in pieces if re.search("[A-Za-z]{2}", piece.text)]

    def between_latin(self) -> list[tuple[float, float]]:
        ends = [0, *(end for piece in self.latin() for end in (piece.start, piece.end)), 1]
        spans = zip(ends[::2], ends[1::2], strict=True)
        return [(start, end) for start, end in spans if (end - start) * self.length > 0.7]

    def line(self) -> Line:
        if self.korean:
            mixed = sorted(self.latin() + self.korean, key=lambda piece: piece.start)
            return Line(self.corners, tuple(mixed), False)
        if self.is_sure and not self._is_mostly_holes():
            pieces = tuple(map(self._piece, self.words))
            is_clear = all(character.confidence > 0.9 for word in self.words for character in word)
            return Line(self.corners, pieces, max(self.holes, default=0) >= WRITING, is_clear)
        return Line(self.corners, (), self.length >= WRITING)

    def _is_mostly_holes(self) -> bool:
        return sum(self.holes) > 0.5 * self.length

    def _inked(self, gaps: list[tuple[float, float]]) -> list[float]:
        """The lengths of the gaps that hold about as many edges as the line does on average."""
        edges = np.abs(np.diff(self.pixels.mean(2), axis=1)).mean(0)
        return [
            end - start
            for start, end in gaps
            if end - start >= HOLE
            and edges[int((start + 0.3) * LINE_HEIGHT) : int((end - 0.3) * LINE_HEIGHT)].mean()
            > 0.6 * edges.mean()
        ]

    def _piece(self, word: list[Character]) -> Piece:
        half = 0.4 if _UNSPACED.match(word[0].text) else 0.2
        start, end = max(word[0].at - half, 0), min(word[-1].at + half, self.length)
        return Piece("".join(c.text for c in word), start / self.length, end / self.length)


def _words(characters: list[Character]) -> Iterator[list[Character]]:
    """Divided by spaces, and by holes."""
    word: list[Character] = []
    for character in characters:
        if word and (character.text.isspace() or character.at - word[-1].at > 1.5 * HOLE):
            yield word
            word = []
        if not character.text.isspace():
            word.append(character)
    if word:
        yield word


def _try_korean(readings: list[_Reading]) -> None:
    spans = [(reading, span) for reading in readings for span in reading.between_latin()]
    cuts = [
        reading.pixels[:, int(start * reading.pixels.shape[1]) : int(end * reading.pixels.shape[1])]
        for reading, (start, end) in spans
    ]
    for (reading, (start, end)), text in zip(spans, korean.read_lines(cuts), strict=True):
        if text:
            step = (end - start) / len(text)  # Its letters are about equally wide.
            for word in re.finditer(r"\S+", text):
                ends = start + step * word.start(), start + step * (word.end() + 0.6)
                reading.korean.append(Piece(word[0], ends[0], min(ends[1], end)))
