import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinthread.readers import read
from pinthread.readers.splitting import PASSAGE_CHARS, spans

PROSE = (
    "The ferry that serves the outer islands was built in the town of Port Alder in 1987, and "
    "was sold to the Sound Ferry Company for $1,200,000. It still sails every day."
)


@pytest.mark.parametrize("width", [50, 60, 64, 72, 80])
def test_wrapped_lines_become_one(read_as, width):
    [passage] = read_as(".txt", textwrap.fill(PROSE, width).replace("\n", "\r\n"))
    assert passage.text == PROSE


@pytest.mark.parametrize(
    "text",
    [
        "Vessel: Marram Belle\nBuilt: 1987\nHome port: Tarnmouth",
        "status: in service\nlast refit: 2016",
        "Buy these\n- rope and twine\n- paint\n1. call the yard",
        "Sound Ferry Company\n12 Quay Street\nTarnmouth",
        "rope\npaint\ntwine",
    ],
)
def test_lines_that_the_author_ended_stay_apart(read_as, text):
    assert [passage.text for passage in read_as(".txt", text)] == [text]


def test_log_entries_are_never_joined(read_as):
    text = "pump one started at the north gate\npump two stopped at the south gate"
    assert [passage.text for passage in read_as(".log", text)] == [text]


def test_underlined_lines_are_headings(read_as):
    first, second = read_as(".rst", "=====\nFleet\n=====\n\nThree boats.\n\nCrew\n----\nNine.")
    assert (first.title, first.text) == ("Fleet", "Three boats.")
    assert (second.title, second.section, second.text) == ("Fleet", "Crew", "Nine.")


def test_long_prose_is_cut_at_sentence_ends(read_as):
    text = " ".join([PROSE] * 300)
    passages = read_as(".txt", text)
    assert " ".join(passage.text for passage in passages) == text
    assert all(len(p.text) <= PASSAGE_CHARS and p.text.endswith(".") for p in passages)


def test_japanese_gets_shorter_passages(read_as):
    passages = read_as(".txt", "連絡船は毎朝七時に港を出ます。" * 200)
    assert all(len(p.text) < 400 and p.text.endswith("。") for p in passages)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_accent_late_in_a_file_is_decoded(read_as, encoding):
    ending = "Le café du port est fermé à cause de la tempête."
    passages = read_as(".txt", (f"{PROSE}\n\n" * 1_500 + ending).encode(encoding))
    assert passages[-1].text.endswith(ending)


def test_text_is_composed_and_rid_of_invisible_characters(read_as):
    [passage] = read_as(".txt", f"{PROSE} Cafe\u0301 har\xadbour\x07")
    assert passage.text.endswith("Café harbour")


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.text("ab .\n語。😀", min_size=1, max_size=40), st.integers(1, 1_500))
def test_splitting_loses_only_white_space(piece, repeats):
    text = piece * repeats
    parts = [text[start:end] for start, end in spans(text)]
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(0 < len(part) <= PASSAGE_CHARS for part in parts)


@pytest.mark.parametrize(
    ("first_line", "title"),
    [("Minutes, 14 May", "Minutes, 14 May"), ("We met.", None), ("Date: 14 May", None)],
)
def test_a_short_first_line_is_the_title_and_stays_in_the_text(tmp_path, first_line, title):
    path = tmp_path / "minutes.txt"
    path.write_text(f"{first_line}\n\nThe launch was postponed.")

    [passage] = read(path)

    assert (passage.title, passage.text) == (title, f"{first_line}\nThe launch was postponed.")
