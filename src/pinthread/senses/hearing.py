"""Transcribe the speech in a recording, and nothing else.

Whisper invents sentences for silence and music, and costs the same for one second as for thirty. So
speech is detected first, and its stretches are packed into windows, each **tick** of which
remembers its time in the recording.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pinthread.evidence.passages import Passage, Spoken
from pinthread.evidence.pins import clock
from pinthread.models.hear import Heard, speech_detector, transcribe
from pinthread.readers.items import SAMPLES_PER_S, Gap, Sound
from pinthread.readers.wrapping import ends_sentence

TICK_SAMPLES = 512
TICK_S = TICK_SAMPLES / SAMPLES_PER_S
SPEECH_BEGINS, SPEECH_GOES_ON = 0.5, 0.35
PADDING, LEAST_SPEECH, WINDOW = (round(seconds / TICK_S) for seconds in (0.35, 0.2, 28))
LONGEST_WORD_S = 2.5
PASSAGE_CHARS, PAUSE_S = 200, 3.0
"""A passage ends with the sentence that takes it past this length, or at such a pause."""


class _Tick(NamedTuple):
    time_s: float
    samples: np.ndarray
    speech: float
    """The detector's probability."""


class Hearing:
    def __init__(self) -> None:
        self._detector = speech_detector()
        self._place = Passage("")
        self._left_over = np.empty(0, np.float32)
        self._quiet: deque[_Tick] = deque(maxlen=PADDING)
        self._spoken = self._stretch_at = 0  # Of the latest stretch: its speech, and its place.
        self._since_speech = PADDING + 1
        self._kept: list[_Tick] = []
        self._words: list[Heard] = []

    def take(self, sound: Sound) -> Iterator[Passage | Gap]:
        assert sound.place.start_s is not None
        self._place, samples = sound.place, np.concatenate([self._left_over, sound.samples])
        start_s = max(sound.place.start_s - len(self._left_over) / SAMPLES_PER_S, 0)
        count = len(samples) // TICK_SAMPLES
        self._left_over = samples[count * TICK_SAMPLES :]
        for number, tick in enumerate(samples[: count * TICK_SAMPLES].reshape(-1, TICK_SAMPLES)):
            speech = self._detector.process_samples(tick.tolist()) if tick.any() else 0
            self._add(_Tick(start_s + number * TICK_S, tick, speech))
            if len(self._kept) >= WINDOW:
                yield from self._transcribe(_quietest(self._kept, WINDOW * 2 // 3, WINDOW))

    def finish(self) -> Iterator[Passage | Gap]:
        if self._kept:
            yield from self._transcribe(len(self._kept))
        yield from self._end_passage()

    def _add(self, tick: _Tick) -> None:
        """Keep speech with some padding, unless it is too short to be a word."""
        if tick.speech >= (SPEECH_GOES_ON if self._since_speech < PADDING else SPEECH_BEGINS):
            self._kept += self._quiet
            self._quiet.clear()
            self._since_speech, self._spoken = 0, self._spoken + 1
        else:
            self._since_speech += 1
        (self._kept if self._since_speech <= PADDING else self._quiet).append(tick)
        if self._since_speech == PADDING + 1:
            if self._spoken < LEAST_SPEECH:
                del self._kept[self._stretch_at :]
            self._spoken, self._stretch_at = 0, len(self._kept)

    def _transcribe(self, count: int) -> Iterator[Passage | Gap]:
        window, self._kept = self._kept[:count], self._kept[count:]
        self._stretch_at = max(self._stretch_at - count, 0)
        for ticks, words in _attempts(window):
            if words is None:
                span = f"{clock(ticks[0].time_s)} to {clock(ticks[-1].time_s)}"
                cause = f"speech from {span} could not be made out"
                yield Gap(": ".join(filter(None, (self._place.part, cause))))
            for word in (_in_recording(word, ticks) for word in words or ()):
                if self._words and self._is_complete(word):
                    yield from self._end_passage()
                self._words.append(word)

    def _is_complete(self, following: Heard) -> bool:
        last, length = self._words[-1], sum(len(word.text) for word in self._words)
        limit = PASSAGE_CHARS if ends_sentence(last.text) else 3 * PASSAGE_CHARS
        return length > limit or following.start_s - last.end_s > PAUSE_S

    def _end_passage(self) -> Iterator[Passage]:
        text, spoken = "", []
        for word in self._words:
            text = (text + word.text).lstrip()
            start = len(text) - len(word.text.lstrip())
            spoken.append(Spoken(start, len(text), word.start_s, word.end_s))
        if any(map(str.isalnum, text)):
            times = {"start_s": spoken[0].start_s, "end_s": spoken[-1].end_s}
            yield replace(self._place, text=text, via="speech", spoken=tuple(spoken), **times)  # type: ignore[arg-type]
        self._words = []


def _attempts(ticks: list[_Tick]) -> Iterator[tuple[list[_Tick], list[Heard] | None]]:
    """Where Whisper fails, or passes over some speech, it gets each half by itself."""
    speech_s = np.cumsum([0, *(tick.speech >= SPEECH_GOES_ON for tick in ticks)]) * TICK_S
    if speech_s[-1] < LEAST_SPEECH * TICK_S:
        return
    words = transcribe(np.concatenate([tick.samples for tick in ticks]))
    ends = [min(int(word.end_s / TICK_S), len(ticks)) for word in words or ()]
    passed_over = np.diff(speech_s[[0, *ends, -1]]).max() > LONGEST_WORD_S
    if (words is None or passed_over) and len(ticks) > WINDOW // 4:
        middle = _quietest(ticks, len(ticks) // 3, 2 * len(ticks) // 3)
        yield from _attempts(ticks[:middle])
        yield from _attempts(ticks[middle:])
    else:
        yield ticks, words


def _quietest(ticks: list[_Tick], start: int, end: int) -> int:
    """Where to cut, so as not to cut a word."""
    loudness = [tick.speech + tick.samples.std() for tick in ticks[start:end]]
    return start + PADDING // 2 + int(np.convolve(loudness, np.ones(PADDING), "valid").argmin())


def _in_recording(word: Heard, ticks: list[_Tick]) -> Heard:
    """Whisper gives a word the pause beside it too. Its end is the surer, so keep its last run."""
    first = min(int(word.start_s / TICK_S), len(ticks) - 1)
    own = ticks[first : max(round(word.end_s / TICK_S), first + 1)]
    times = np.array(
        [tick.time_s for tick in own if tick.speech >= SPEECH_GOES_ON] or [own[-1].time_s]
    )
    runs = np.split(times, np.flatnonzero(np.diff(times) > 0.3) + 1)
    run = max(reversed(runs), key=lambda run: min(len(run), 4))
    return Heard(word.text, round(float(run[0]), 2), round(float(run[-1]) + TICK_S, 2))
