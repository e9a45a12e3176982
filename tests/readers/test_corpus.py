import gzip
import json

import pytest

from pinthread.errors import UnreadableFileError
from pinthread.readers import corpus, limits


def lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def test_each_row_is_a_record_with_its_text_verbatim(read_as):
    text = " Cafe\u0301  **open**\u2028daily\n"
    rows = lines({"id": 0, "title": "Café", "text": text}, {"_id": "b", "text": "x"})
    passages = read_as(".jsonl", rows + "\n" + lines({"text": "y"}))
    assert [(p.record, p.title, p.text) for p in passages] == [
        ("0", "Café", text),
        ("b", None, "x"),
        ("4", None, "y"),
    ]


def test_search_r1_contents_give_a_title(read_as):
    rows = lines({"contents": '"Belle"\nA ferry.'}, {"contents": "No title.\nTwo lines."})
    passages = read_as(".jsonl.gz", gzip.compress(rows.encode()))
    assert [(p.title, p.text) for p in passages] == [
        ("Belle", "A ferry."),
        (None, "No title.\nTwo lines."),
    ]


def test_only_a_long_row_is_split_and_into_exact_stretches(read_as):
    sentence = "The  ferry sails at dawn. "
    assert len(read_as(".jsonl", lines({"text": sentence * 57}))) == 1
    passages = read_as(".jsonl", lines({"id": "a", "text": sentence * 200}))
    assert all(p.record == "a" and p.text in sentence * 200 for p in passages)
    assert sum(p.text.count("dawn") for p in passages) == 200


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_other_encodings_are_read(read_as, encoding):
    text = "Le café du port est fermé à cause de la tempête."
    assert read_as(".jsonl", lines({"text": text}).encode(encoding))[0].text == text


def test_utf8_is_read_after_a_long_ascii_start(read_as, monkeypatch):
    monkeypatch.setattr(corpus, "_SAMPLE_BYTES", 100)
    assert read_as(".jsonl", lines({"text": "a" * 200}, {"text": "港"}))[1].text == "港"


def test_a_sample_that_ends_inside_a_character_is_still_utf8(read_as, monkeypatch):
    for size in (100, 101, 102):
        monkeypatch.setattr(corpus, "_SAMPLE_BYTES", size)
        assert read_as(".jsonl", lines({"text": "港の船" * 50}))[0].text == "港の船" * 50


def test_half_a_surrogate_pair_is_made_safe(read_as):
    assert read_as(".jsonl", '{"text": "a\\ud83db"}')[0].text == "a\ufffdb"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ('{"text": "a"}\n{"text": \n', "line 2 is not valid JSON"),
        ("[" * 100_000, "line 1 is not valid JSON"),
        ('{"question": "a"}', 'not a corpus.*"text" or "contents"'),
        ("[1, 2]", "not a corpus"),
    ],
    ids=["cut", "nested", "other keys", "list"],
)
def test_a_bad_line_is_named(read_as, content, reason):
    with pytest.raises(UnreadableFileError, match=reason):
        read_as(".jsonl", content)


def test_a_cut_off_download_is_damaged(read_as):
    with pytest.raises(UnreadableFileError, match="gzip"):
        read_as(".jsonl.gz", gzip.compress(lines({"text": "a"}).encode())[:-6])


def test_unpacking_stops_at_the_limit(read_as, monkeypatch):
    monkeypatch.setattr(limits, "CORPUS_BYTES", 1_000)
    with pytest.raises(UnreadableFileError, match="too large"):
        read_as(".jsonl.gz", gzip.compress(lines({"text": "a"}).encode() * 1_000))
