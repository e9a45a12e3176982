"""SRT and WebVTT, as passages of a few cues that know when each is said."""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pinthread.errors import UnreadableFileError
from pinthread.evidence.passages import Passage, Spoken
from pinthread.readers.characters import clean, one_line, read_text
from pinthread.readers.splitting import PASSAGE_CHARS, spans
from pinthread.readers.wrapping import ends_sentence, has_label, wrap_joint

PASSAGE_S = 30.0
PAUSE_S = 2.0
"""A silence this long always ends a passage."""

_TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,6})?"
_TIMING = re.compile(rf"^[ \t]*({_TIME})[ \t]*--?>[ \t]*({_TIME}).*$", re.MULTILINE)
_NUMBER_LINE = re.compile(r"(?:\A|\n)[ \t]*+\d+\s*+\Z")
_VTT_ASIDE = re.compile(r"\n\n(?:NOTE|STYLE|REGION)\b.*|\n\n[^\n]+\n\Z", re.DOTALL)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s++([^<>]*+)>")
_TAG = re.compile(r"<rt>[^<]*+|</?[a-zA-Z][^<>]*+>|<\d[\d:.]*+>|\{\\[^{}]*+\}")
_TOUCHING_S = 0.05


class _Cue(NamedTuple):
    start_s: float
    end_s: float
    lines: list[str]


def read(path: Path) -> Iterator[Passage]:
    cues = sorted(_cues(read_text(path)), key=lambda cue: cue.start_s)
    for group in _groups(_without_repeats(cues)):
        yield from _passages(group)


def _cues(text: str) -> Iterator[_Cue]:
    preamble, *fields = _TIMING.split(text)
    is_vtt = preamble.lstrip().startswith("WEBVTT")
    if not fields and not is_vtt and text.strip():
        raise UnreadableFileError("damaged: it holds no timed cues")
    numbered = _NUMBER_LINE.search(preamble) is not None
    for index in range(0, len(fields), 3):
        start, end, body = fields[index : index + 3]
        is_last = index + 3 == len(fields)
        # What lies between two timings ends with the name or the number of the next cue.
        if is_vtt:
            body = _VTT_ASIDE.sub("", body + "\n" * is_last)
        elif numbered and not is_last:
            body = _NUMBER_LINE.sub("", body)
        body = html.unescape(_TAG.sub("", _VOICE.sub(r"\n\1: ", body.replace("\\N", "\n"))))
        if lines := list(filter(None, map(one_line, clean(body).split("\n")))):
            yield _Cue(_seconds(start), max(_seconds(start), _seconds(end)), lines)


def _seconds(stamp: str) -> float:
    parts = reversed(stamp.replace(",", ".").split(":"))
    return round(sum(float(part) * 60.0**power for power, part in enumerate(parts)), 3)


def _without_repeats(cues: Iterable[_Cue]) -> Iterator[_Cue]:
    """Rolling captions show a line again as it moves up, or as words are added to it."""
    previous = None
    for cue in cues:
        lines = cue.lines
        if previous and cue.start_s - previous.end_s <= _TOUCHING_S:
            lines = _new_lines(previous.lines, cue.lines)
        if lines:
            yield cue._replace(lines=lines)
        previous = cue


def _new_lines(shown: list[str], lines: list[str]) -> list[str]:
    for count in range(min(len(shown), len(lines), 10), 0, -1):
        last, grown = shown[-1], lines[count - 1]
        if shown[-count:-1] == lines[: count - 1]:
            if grown == last:
                return lines[count:]
            if grown.startswith(f"{last} ") and not ends_sentence(last):
                return [grown[len(last) + 1 :], *lines[count:]]
    return lines


def _groups(cues: Iterable[_Cue]) -> Iterator[list[_Cue]]:
    group: list[_Cue] = []
    for cue in cues:
        if group and cue.start_s - max(earlier.end_s for earlier in group) >= PAUSE_S:
            yield group
            group = []
        group.append(cue)
        while len(group) > 1 and _is_too_long(group):
            cut = _best_cut(group)
            yield group[:cut]
            group = group[cut:]
    if group:
        yield group


def _is_too_long(group: list[_Cue]) -> bool:
    size = sum(len(line) + 1 for cue in group for line in cue.lines)
    return size > PASSAGE_CHARS or group[-1].end_s - group[0].start_s > PASSAGE_S


def _best_cut(group: list[_Cue]) -> int:
    """In the later half: after a sentence if possible, then at the longest pause, then late."""

    def merit(index: int) -> tuple[bool, float, int]:
        before, after = group[index - 1], group[index]
        return ends_sentence(before.lines[-1]), round(after.start_s - before.end_s, 1), index

    return max(range(len(group) // 2, len(group)), key=merit)


def _passages(group: list[_Cue]) -> Iterator[Passage]:
    pieces: list[str] = []
    size = 0
    spoken = []
    for cue in group:
        joints = []
        for line in cue.lines:
            new_speaker = has_label(line) or line.startswith(("-", "–", ">>"))
            joints.append(("\n" if new_speaker else wrap_joint(pieces[-1], line)) if pieces else "")
            pieces.append(joints[-1] + line)
        end = size + sum(map(len, pieces[-len(cue.lines) :]))
        spoken.append(Spoken(size + len(joints[0]), end, cue.start_s, cue.end_s))
        size = end
    text = "".join(pieces)
    start_s, end_s = group[0].start_s, max(cue.end_s for cue in group)
    if size <= PASSAGE_CHARS:
        yield Passage(text, spoken=tuple(spoken), start_s=start_s, end_s=end_s)
        return
    for start, end in spans(text):  # One cue that holds a whole speech.
        whole = Spoken(0, end - start, start_s, end_s)
        yield Passage(text[start:end], spoken=(whole,), start_s=start_s, end_s=end_s)
