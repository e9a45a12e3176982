import json
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageOps

from pinthread import Library
from pinthread.models import ocr
from pinthread.senses import writing


@pytest.fixture(scope="module")
def checks(shared_data):
    return list(map(json.loads, (shared_data / "files/expected.jsonl").read_text().splitlines()))


@pytest.fixture(scope="module")
def real(shared_data, tmp_path_factory):
    with Library(tmp_path_factory.mktemp("real")) as library:
        answers = "README.md", "expected.jsonl"
        assert (
            library.add(shared_data / "files", exclude=answers, password="openpassword").skipped
            == ()
        )
        yield library


def bare(text):
    return "".join(filter(str.isalnum, text.casefold()))


def is_right(pin, check):
    start_s, end_s = check["time"] or (None, None)
    return (
        Path(pin.source).name == check["file"]
        and pin.page in (check["page"], *check.get("also_pages", ()))
        and (start_s is None or start_s - 1 <= pin.start_s <= pin.end_s <= end_s + 1)
    )


def test_every_phrase_finds_its_file_and_its_page_or_time(real, checks):
    missed = [
        check["phrase"]
        for check in checks
        if not any(is_right(hit.pin, check) for hit in real.search(check["phrase"], limit=3))
    ]

    assert missed == []


@pytest.mark.parametrize(
    ("phrase", "count"), [("32 Track MIDI Sequence Recorder", 4), ("Yuyuan Rd", 1), ("bottom", 1)]
)
def test_cutting_out_a_box_shows_its_line(real, phrase, count):
    hits = real.search(phrase, mode="keyword", limit=100)
    pins = [hit.pin for hit in hits if hit.pin.via == "ocr" and phrase in hit.pin.quote]
    assert len(pins) == count
    for pin in pins:
        if pin.page:
            image = pypdfium2.PdfDocument(pin.source)[pin.page - 1].render(2).to_pil()
        else:
            image = ImageOps.exif_transpose(Image.open(pin.source))
        line = next(n for n, text in enumerate(pin.quote.splitlines()) if phrase in text)
        cut = image.convert("RGB").crop(tuple(np.array(pin.boxes[line]) * (image.size * 2)))
        pixels = np.asarray(ImageOps.expand(cut, 20, cut.getpixel((0, 0))))
        lines = writing.read(pixels, ocr.find_lines(pixels, 1))
        assert bare(phrase) in bare("".join(line.text for line in lines))


def test_nothing_is_transcribed_from_a_film_without_dialogue(real, shared_data):
    film = shared_data / "files/big_buck_bunny_0_30.webm"

    everything = real.search("words", mode="vector", within=film, limit=1000)

    assert {hit.pin.via for hit in everything} - {"visual"} == {"ocr"}


def test_most_lookups_are_answered(real, checks):
    lookups = [check for check in checks if check.get("needs") == "lookup"]

    answers = [bare(real.ask(check["question"]).answer or "?none") for check in lookups]

    right = [
        answer in bare(check["answer"]) for answer, check in zip(answers, lookups, strict=True)
    ]
    assert np.mean(right) >= 0.8
