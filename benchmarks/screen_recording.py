"""Make a screen recording with speech and known captions. Needs espeak-ng.

A window of text changes every so often, a pointer moves and rests, a clock runs, and a caption
shows for one to six seconds at a time.
"""

import random
import subprocess
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from PIL import Image, ImageDraw

FPS, RATE, SIZE = 30, 22_050, (1280, 720)
EXAMPLES = Path(__file__).with_name("everyday")


class Caption(NamedTuple):
    text: str
    start_s: float
    end_s: float


def write(path: Path, seconds: int, seed: int = 0) -> list[Caption]:
    rng = random.Random(seed)
    text = " ".join(file.read_text() for file in sorted(EXAMPLES.rglob("*.md")))
    words = [word for word in text.split() if word.isascii() and word.isalpha()]

    def phrase(count: int) -> str:
        start = rng.randrange(len(words) - count)
        return " ".join(words[start : start + count])

    captions, time_s = [], 0.5
    while time_s < seconds - 6:
        length_s = rng.choice([1, 1, 2, 3, 4, 6])
        captions.append(Caption(f"{phrase(4)} {1000 + len(captions)}", time_s, time_s + length_s))
        time_s += length_s + rng.choice([0, rng.uniform(0.3, 4)])

    with av.open(str(path), "w") as file:
        video = file.add_stream("libx264", FPS, options={"preset": "veryfast"})
        video.width, video.height = SIZE
        audio = file.add_stream("aac", RATE, layout="mono")
        file.mux(_speech(audio, seconds, lambda: phrase(14), rng))
        pointer = target = np.array([600.0, 300.0])
        for number in range(seconds * FPS):
            time_s = number / FPS
            if number == 0 or rng.random() < 1 / (15 * FPS):
                window = _window(phrase(3), [phrase(9) for _ in range(12)], rng)
            if rng.random() < 1 / (3 * FPS):
                target = np.array([rng.uniform(0, 1250), rng.uniform(0, 600)])
            pointer = pointer + (target - pointer) / 5
            image = window.copy()
            draw = ImageDraw.Draw(image)
            draw.text((1200, 12), f"09:{int(time_s // 60):02}", "white", font_size=16)
            draw.polygon([tuple(pointer + tip) for tip in ((0, 0), (0, 18), (12, 13))], "black")
            for caption in (c for c in captions if c.start_s <= time_s < c.end_s):
                draw.rectangle((200, 640, 1080, 690), "black")
                draw.text((640, 665), caption.text, "white", font_size=28, anchor="mm")
            frame = av.VideoFrame.from_ndarray(np.asarray(image), "rgb24")
            frame.pts, frame.time_base = number, Fraction(1, FPS)
            file.mux(video.encode(frame))
        file.mux(video.encode())
    return captions


def _window(title: str, lines: list[str], rng: random.Random) -> Image.Image:
    image = Image.new("RGB", SIZE, "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, 1280, 44), "navy")
    draw.text((16, 12), "File     Edit     View     Help", "white", font_size=16)
    draw.rectangle((900, 120, 1220, 520), f"hsl({rng.randrange(360)},60%,60%)")
    draw.text((60, 70), title.title(), "black", font_size=34)
    for number, line in enumerate(lines):
        draw.text((60, 140 + 38 * number), line, "black", font_size=20)
    return image


def _speech(stream, seconds: int, sentence, rng: random.Random) -> list:
    sound = np.zeros(0, np.float32)
    while len(sound) < seconds * RATE:
        wave = subprocess.check_output(
            ["espeak-ng", "-v", "en-us", "-s", "150", "--stdout", sentence()]
        )
        pause = np.zeros(int(rng.uniform(0.3, 4) * RATE), np.float32)
        sound = np.concatenate([sound, np.frombuffer(wave[44:], "<i2") / np.float32(32768), pause])
    frame = av.AudioFrame.from_ndarray(sound[None, : seconds * RATE], "fltp", "mono")
    frame.sample_rate, frame.pts = RATE, 0
    return [*stream.encode(frame), *stream.encode()]
