import contextlib
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinthread.errors import UnreadableFileError
from pinthread.readers import kind, limits, read

SUFFIXES = [".txt", ".log", ".md", ".html", ".csv", ".jsonl", ".jsonl.gz", ".pdf"]
SYNTAX = [
    *("<table>", "</table>", "<tr>", "<td colspan=2>", "<th rowspan=3>", "<h1>", "<pre>", "<sup>"),
    *("# ", "| a | b |\n|-|-|\n", "|", "---\n", "===", "```", "- ", "&#0;", "&#9;", "**", "sep="),
    *(
        '{"text": "',
        '"}',
        "\\ud800",
        '"',
        ",",
        ";",
        "\t",
        "\n",
        "\r",
        " ",
        "12",
        "Key: ",
        "語",
        "é",
    ),
]


def test_the_suffix_chooses_the_reader_in_any_case():
    names = ["a.PDF", "a.b.Md", "a.JSONL.GZ", "a.tar.gz", "pdf"]
    assert [kind(Path(name)) for name in names] == ["pdf", "markdown", "corpus", None, None]


def test_reading_a_note_loads_no_other_readers_libraries(tmp_path):
    (tmp_path / "a.txt").write_text("A note.")
    script = (
        "import pathlib, sys; from pinthread.readers import read;"
        "list(read(pathlib.Path('a.txt')));"
        "assert not {'pypdfium2', 'selectolax'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("content", [b"", b" \n\n", random.Random(0).randbytes(4_000)], ids=len)
def test_a_file_without_text_is_unreadable(read_as, suffix, content):
    with pytest.raises(UnreadableFileError, match=r"empty|binary|damaged"):
        read_as(suffix, content)


def test_an_unsupported_file_is_told_its_type(read_as):
    with pytest.raises(UnreadableFileError, match=r"unsupported.*\.xyz"):
        read_as(".xyz", "text")


def test_a_missing_file_or_a_folder_gives_a_reason_without_its_name(tmp_path):
    (tmp_path / "secret.md").mkdir()
    for name in ("secret.txt", "secret.md"):
        with pytest.raises(UnreadableFileError) as caught:
            list(read(tmp_path / name))
        assert "secret" not in str(caught.value)


def test_a_file_over_the_limit_is_refused(read_as, monkeypatch):
    monkeypatch.setitem(limits.FILE_BYTES, "text", limits.MIB)
    with pytest.raises(UnreadableFileError, match=r"too large.*1 MiB"):
        read_as(".txt", "word " * limits.MIB)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.sampled_from(SUFFIXES[:6]), st.lists(st.sampled_from(SYNTAX), max_size=30).map("".join))
def test_any_content_gives_sound_passages_or_a_reason(read_as, suffix, content):
    with contextlib.suppress(UnreadableFileError):
        passages = read_as(suffix, content)
        assert passages
        for passage in passages:
            assert passage.text.strip()
            assert passage.prose.encode()
            assert not passage.headers or "\n" not in passage.text


def test_each_expected_phrase_of_the_real_files_is_on_its_page(shared_data):
    folder = shared_data / "files"
    checks = map(json.loads, (folder / "expected.jsonl").read_text("utf-8").splitlines())
    for check in checks:
        path = folder / check["file"]
        if check["via"] == "text" and kind(path) and "password" not in check:
            pages = {
                passage.page for passage in read(path) if check["phrase"] in passage.in_context
            }
            assert check["page"] in pages, check
