import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinthread.errors import UnreadableFileError

SRT = """1
00:00:01,000 --> 00:00:02,500
{\\an8}<i>Le ferry est
arrivé à quai</i>

2
00:00:02,600 --> 00:00:04,000 X1:0
1987

3
01:00:10,000 --> 01:00:11,000
Déjà ? L’été dernier, il était toujours en retard à cause de la marée.
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_cues_are_joined_until_a_pause(read_as, encoding, line_end):
    first, second = read_as(".srt", SRT.replace("\n", line_end).encode(encoding))
    assert (first.text, first.start_s, first.end_s) == ("Le ferry est arrivé à quai 1987", 1, 4)
    assert first.pin("a", "hash", first.text.index("1987")).start_s == 2.6
    assert (second.text[:6], second.start_s) == ("Déjà ?", 3610)


def test_speakers_are_kept_and_notes_are_not(read_as):
    [passage] = read_as(
        ".vtt",
        "WEBVTT\n\nSTYLE\n::cue {}\n\nfirst\n00:01.000 --> 00:02.000 align:start\n"
        "<v.loud Ada>Salt &amp; tar</v>\n\nNOTE check\nthis\n\n"
        "second\n00:02.000 --> 00:03.000\n<v Bo>1 &lt; 2",
    )
    assert passage.text == "Ada: Salt & tar\nBo: 1 < 2"


def test_rolling_captions_are_not_repeated(read_as):
    cues = [" \nthe<00:00.500><c> tide</c>", "the tide\n ", "the tide\nis", "is high\nnow"]
    text = "".join(f"\n00:0{n}.000 --> 00:0{n + 1}.000\n{cue}\n" for n, cue in enumerate(cues))
    assert read_as(".vtt", f"WEBVTT\n{text}")[0].text == "the tide is high now"


def test_a_file_without_cues_is_damaged(read_as):
    with pytest.raises(UnreadableFileError, match="damaged"):
        read_as(".srt", "Just a note.")


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 9)), min_size=1, max_size=40))
def test_every_cue_keeps_its_time_in_a_short_passage(read_as, timings):
    cues, now = [], 0
    for number, (pause, length) in enumerate(timings):
        cues.append((f"cue {number}", now + pause, now := now + pause + length))
    text = "".join(
        f"00:{start // 60}:{start % 60},000 --> 00:{end // 60}:{end % 60},000\n{words}\n\n"
        for words, start, end in cues
    )
    passages = read_as(".srt", text)
    assert [
        (p.text[s.start : s.end], s.start_s, s.end_s) for p in passages for s in p.spoken
    ] == cues
    assert all(passage.end_s - passage.start_s <= 30 for passage in passages)
