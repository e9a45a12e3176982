import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest

from pinthread import Library


@pytest.fixture(scope="session")
def shared_data():
    """Real files and question sets that are not ours to ship."""
    folder = os.environ.get("PINTHREAD_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set PINTHREAD_TEST_DATA to a folder with files/ and multihop/")
    return Path(folder).resolve()


@pytest.fixture
def make_pdf(tmp_path):
    """Write a PDF with one string on each page."""
    from reportlab.pdfgen.canvas import Canvas

    def make(pages, name="doc.pdf"):
        canvas = Canvas(str(tmp_path / name))
        for page in pages:
            text = canvas.beginText(72, 720)
            text.textLines(page)
            canvas.drawText(text)
            canvas.showPage()
        canvas.save()
        return tmp_path / name

    return make


@pytest.fixture(autouse=True)
def _never_the_users_library_or_model(tmp_path, monkeypatch):
    monkeypatch.setenv("PINTHREAD_LIBRARY", str(tmp_path / "default-library"))
    for name in ("MODEL", "MODEL_URL", "API_KEY", "MODULES"):
        monkeypatch.delenv(f"PINTHREAD_{name}", raising=False)


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library") as opened:
        yield opened


@pytest.fixture
def docs(tmp_path):
    folder = tmp_path.resolve() / "docs"
    folder.mkdir()
    return folder


@pytest.fixture
def write(docs):
    """Write a text file below `docs`."""

    def write_file(name, text):
        (docs / name).parent.mkdir(parents=True, exist_ok=True)
        (docs / name).write_text(text, encoding="utf-8")
        return docs / name

    return write_file


@pytest.fixture(scope="session")
def project():
    return Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def draw():
    """A picture of lines of text, each at (left, top, size) in pixels."""
    from PIL import Image, ImageDraw, ImageFont

    def draw_lines(*lines, size=(640, 360), background="white", font=None):
        image = Image.new("RGB", size, background)
        for text, left, top, height in lines:
            face = ImageFont.truetype(font, height) if font else ImageFont.load_default(height)
            ImageDraw.Draw(image).text((left, top), text, "black", face)
        return image

    return draw_lines


@pytest.fixture(scope="session")
def say():
    """Synthetic speech, as float samples at 22,050 a second."""
    import numpy as np

    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")

    def speak(text):
        wave = subprocess.check_output(["espeak-ng", "-v", "en-us", "-s", "150", "--stdout", text])
        return np.frombuffer(wave[44:], "<i2").astype(np.float32) / 32768

    return speak


@pytest.fixture(scope="session")
def record():
    """Write a recording from (seconds, picture) pairs, and samples at 22,050 a second."""
    import av

    def write_recording(path, frames=(), sound=None, offset_s=0, rotation=0):
        with av.open(str(path), "w") as file:
            if frames:
                video = file.add_stream("libx264", options={"preset": "ultrafast"})
                video.width, video.height = frames[0][1].size
                video.codec_context.time_base = Fraction(1, 1000)
                if rotation:
                    video.set_display_rotation(rotation)
            if sound is not None:
                codec = {".wav": "pcm_s16le", ".flac": "flac", ".mp3": "mp3"}.get(
                    path.suffix, "aac"
                )
                audio = file.add_stream(codec, 22_050, layout="mono")
                frame = av.AudioFrame.from_ndarray(sound[None].astype("f4"), "fltp", "mono")
                frame.sample_rate, frame.pts = 22_050, round(offset_s * 22_050)
                frame.time_base = Fraction(1, 22_050)
                file.mux([*audio.encode(frame), *audio.encode()])
            for time_s, image in frames:
                frame = av.VideoFrame.from_image(image)
                frame.pts, frame.time_base = round(1000 * (time_s + offset_s)), Fraction(1, 1000)
                file.mux(video.encode(frame))
            if frames:
                file.mux(video.encode())
        return path

    return write_recording


@pytest.fixture(scope="session")
def stored():
    """All that a library holds, in a form that does not depend on the order of adding."""

    def dump(library):
        with closing(sqlite3.connect(library.folder / "library.sqlite")) as database:
            files = database.execute(
                """SELECT path, added, problem, hash, gaps, pending
                   FROM files LEFT JOIN contents ON contents.id = content_id ORDER BY path"""
            ).fetchall()
            rows = database.execute(
                """SELECT hash, vectors.vector, pictures.vector, body, passages.*
                   FROM passages JOIN contents ON contents.id = content_id
                   LEFT JOIN vectors ON vectors.passage_id = passages.id
                   LEFT JOIN pictures ON pictures.passage_id = passages.id
                   LEFT JOIN keywords ON keywords.rowid = passages.id ORDER BY hash, passages.id"""
            )
            return files, [row[:4] + row[6:] for row in rows]

    return dump
