"""Index a screen recording, beside the obvious way; and how time and memory grow.

    python benchmarks/media_speed.py [--minutes 10] [--only video|growth]

The obvious way runs the same code for OCR, SigLIP and Whisper, on all cores, but on one frame a
second and on all of the sound. It embeds and stores no text. Each side is a process of its own.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import av
import numpy as np
import screen_recording
from PIL import Image, ImageDraw

from pinthread import Library


def obvious(path: str) -> None:
    from pinthread.evidence.passages import Passage
    from pinthread.models import cores, hear
    from pinthread.readers.items import Picture
    from pinthread.senses.sight import look_at
    from pinthread.store.ingest import ahead

    with av.open(path) as file:
        resampler = av.AudioResampler("flt", "mono", 16_000, frame_size=30 * 16_000)
        for frame in [*file.decode(audio=0), None]:
            for window in resampler.resample(frame):
                hear.transcribe(window.to_ndarray()[0])
    with av.open(path) as file, ThreadPoolExecutor(cores.CORES) as pool:
        frames = (frame for frame in file.decode(video=0) if frame.time % 1 < 1e-3)
        pictures = (Picture(frame.to_ndarray(format="rgb24"), Passage("")) for frame in frames)
        for job in ahead((pool.submit(look_at, x) for x in pictures), 8, lambda job: job):
            job.result()


def run(*arguments: object) -> tuple[float, float]:
    """Seconds, and the most megabytes that the process and its decoder held together (Linux)."""
    start, peak = time.perf_counter(), 0
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, resident_bytes(process.pid))
        time.sleep(0.05)
    assert process.returncode == 0
    return time.perf_counter() - start, peak / 1e6


def resident_bytes(pid: int) -> int:
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")
    except OSError:
        return 0
    return own + sum(resident_bytes(int(child)) for child in children)


def add(path: Path) -> tuple[float, float]:
    return run("-m", "pinthread", "add", path, "--library", path.with_suffix(".library"))


def video(scratch: Path, minutes: int) -> None:
    short, long = scratch / "short.mp4", scratch / "long.mp4"
    screen_recording.write(short, 6 * minutes)
    captions = screen_recording.write(long, 60 * minutes)
    (_, short_mb), (ours_s, long_mb) = add(short), add(long)
    with Library(long.with_suffix(".library")) as library:
        found = sum(is_found(library, caption) for caption in captions)
    print(f"{minutes} minutes in {ours_s:.0f} s; {found} of {len(captions)} captions found")
    print(f"Peak {long_mb:.0f} MB, against {short_mb:.0f} for a tenth of the length", flush=True)
    obvious_s, _ = run(__file__, "--obvious", long)
    print(f"The obvious way: {obvious_s:.0f} s, or {obvious_s / ours_s:.1f} times as long")


def is_found(library: Library, caption: screen_recording.Caption) -> bool:
    """Whole, and with both of its times right to within a second."""
    return any(
        "".join(caption.text.split()) in "".join(hit.text.split())
        and abs(hit.pin.start_s - caption.start_s) <= 1
        and abs(hit.pin.end_s - caption.end_s) <= 1
        for hit in library.search(caption.text, mode="keyword")
    )


def growth(scratch: Path) -> None:
    rng, results = np.random.default_rng(0), []
    texts = [file.read_text() for file in sorted(screen_recording.EXAMPLES.rglob("*.md"))]
    for count in (60, 600):
        (folder := scratch / f"files{count}").mkdir()
        for number in range(count):
            if number % 6:
                (folder / f"{number}.md").write_text(f"{texts[number % len(texts)]}\n\n{number}")
            else:
                photo = Image.fromarray(rng.integers(255, size=(6, 8, 3), dtype="u1")).resize(
                    (2400, 1800)
                )
                ImageDraw.Draw(photo).text((200, 800), f"Platform {number}", font_size=150)
                photo.save(folder / f"{number}.jpg")
        results.append(add(folder))
    (_, few_mb), (first_s, many_mb) = results
    (empty := scratch / "empty").mkdir()
    again_s, start_s = (min(add(path)[0] for _ in range(3)) for path in (folder, empty))
    print(f"600 files: {first_s:.0f} s and {many_mb:.0f} MB, against {few_mb:.0f} MB for 60")
    print(f"Unchanged: {again_s:.2f} s, of which start-up is {start_s:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=int, default=10)
    parser.add_argument("--only", choices=["video", "growth"])
    parser.add_argument("--obvious", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.obvious:
        return obvious(options.obvious)
    with tempfile.TemporaryDirectory() as scratch:
        if options.only != "video":
            growth(Path(scratch))
        if options.only != "growth":
            video(Path(scratch), options.minutes)


if __name__ == "__main__":
    main()
