import random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from pinthread.models import hear
from pinthread.readers import recording
from pinthread.readers.items import Frame
from pinthread.senses import hearing

RATE = 22_050


def found(library, query):
    return [hit.pin for hit in library.search(query, mode="keyword")]


def key_frames(path):
    return [item for item in next(recording.read(path)).decode() if isinstance(item, Frame)]


@pytest.mark.parametrize(("name", "offset_s"), [("talk.mp3", 0), ("talk.m2ts", 100)])
def test_words_have_their_times_across_long_silences(library, docs, record, say, name, offset_s):
    first, second = say("Good morning everybody."), say("Please remember the number seventeen.")
    sound = np.zeros(70 * RATE)
    sound[4 * RATE :][: len(first)], sound[61 * RATE :][: len(second)] = first, second

    library.add(record(docs / name, sound=sound, offset_s=offset_s))

    [morning], [please] = found(library, "good morning"), found(library, "please remember")
    assert (morning.via, morning.quote.strip(",")) == ("speech", "Good morning")
    assert (morning.start_s, please.start_s) == pytest.approx((4, 61), abs=0.5)
    assert morning.start_s < morning.end_s < 5.2


def test_speech_longer_than_a_window_loses_nothing(library, docs, record, say):
    things = ["apple", "river", "garden", "window", "doctor", "market", "winter", "letter"]
    things += ["island", "forest", "bridge", "castle"]
    sentences = [say(f"Yesterday morning we talked about the {thing}.") for thing in things]

    library.add(record(docs / "talk.flac", sound=np.concatenate(sentences)))

    ends_s = np.cumsum([len(sentence) for sentence in sentences]) / RATE
    assert ends_s[-1] > 32
    close = [
        abs(pin.end_s - end_s) < 1
        for x, end_s in zip(things, ends_s, strict=True)
        for pin in found(library, x)
    ]
    assert sum(close) >= 11


def test_speech_that_repeats_is_kept_each_time(library, docs, record, shared_data):
    sounds = next(recording.read(shared_data / "files/jfk.flac")).decode()
    once = np.concatenate([item.samples for item in sounds if hasattr(item, "samples")])
    once = np.interp(np.arange(0, len(once), 16_000 / RATE), np.arange(len(once)), once)

    library.add(record(docs / "loop.wav", sound=np.tile(once, 4)))

    assert sum(hit.text.count("fellow") for hit in library.search("fellow", mode="keyword")) == 4


def test_silence_noise_and_tones_never_reach_the_recogniser(library, docs, record, monkeypatch):
    monkeypatch.setattr(hearing, "transcribe", lambda _: pytest.fail("there is no speech"))
    time_s = np.arange(5 * RATE) / RATE
    chord = sum(np.sin(2 * np.pi * pitch * time_s) for pitch in (262, 330, 392)) / 5
    noise = np.random.default_rng(0).normal(0, 0.1, len(time_s))

    report = library.add(record(docs / "hum.wav", sound=np.concatenate([chord, 0 * noise, noise])))

    assert (report.added, report.skipped, library.status().passages) == (1, (), 0)


def test_a_doubtful_transcript_is_reported_and_not_indexed(library, docs, record, say, monkeypatch):
    monkeypatch.setattr(hear, "LEAST_LOG_PROBABILITY", 0)

    [partly] = library.add(record(docs / "talk.wav", sound=say("Good morning to you."))).partly_read

    assert partly.reason.startswith("speech from 00:00 to 00:01 could not")
    assert library.status().passages == 0


def test_alignment_follows_attention():
    starts = [0, 7, 9, 30]
    attention = np.full((2, 4, 40), 0.01)
    for token, (start, end) in enumerate(zip(starts, [*starts[1:], 40], strict=True)):
        attention[:, token, start:end] = 1

    assert hear.align(attention).tolist() == starts


def test_text_lasts_while_it_stays_at_a_variable_frame_rate(library, docs, record, draw):
    title = "Harbour works", 30, 20, 36
    captions = {
        0: "Dredging begins",
        0.1: "Dredging begins",
        7.3: "Berth 8 closes",
        8.4: "Berth 3 closes",
    }
    frames = [(time_s, draw(title, (text, 30, 280, 24))) for time_s, text in captions.items()]

    library.add(record(docs / "talk.mp4", [*frames, (40, draw(title)), (45, draw(title))]))

    def spans(query):
        return [(pin.start_s, round(pin.end_s, 1)) for pin in found(library, query)]

    assert spans("dredging") == [(0, 7.3)]
    assert spans("8") == [(7.3, 8.4)]
    assert spans("3") == [(8.4, 40)]
    assert [(start_s, round(end_s)) for start_s, end_s in spans("harbour")] == [(0, 45)]


@pytest.mark.parametrize("seed", range(3))
def test_every_caption_of_a_second_is_in_a_key_frame_over_a_moving_film(tmp_path, record, seed):
    rng = random.Random(seed)
    scenery = Image.fromarray(
        np.random.default_rng(seed).integers(200, size=(9, 90, 3), dtype="u1")
    )
    scenery = scenery.resize((1800, 180), Image.Resampling.BICUBIC)
    starts = np.cumsum([rng.uniform(1, 1.3) for _ in range(8)])
    frames = []
    for number in range(int(25 * (starts[-1] + 1))):
        image, shown = (
            scenery.crop((4 * number, 0, 4 * number + 320, 180)),
            (starts <= number / 25).sum(),
        )
        ImageDraw.Draw(image).text((10 + 30 * shown, 140), "Ab", "white", font_size=20)
        frames.append((number / 25, image))

    keys = key_frames(record(tmp_path / "film.mp4", frames))

    lefts = [np.nonzero(key.pixels.min(2) > 235)[1].min() for key in keys]
    assert {int(left - 5) // 30 for left in lefts} == set(range(9))
    assert len(keys) <= len(frames) / 25 + 2


def test_a_caption_that_appears_in_a_key_frame_is_seen_to_go(tmp_path, record, draw):
    title, caption = ("Agenda", 30, 20, 30), ("Item one", 30, 280, 24)
    shown = {0: [], 2: [title], 2.3: [title, caption], 3.5: [title], 9: [title]}

    keys = key_frames(record(tmp_path / "talk.mp4", [(t, draw(*x)) for t, x in shown.items()]))

    assert keys[-1].place.start_s == 3.5


def test_a_moving_pointer_makes_no_key_frames(tmp_path, record, draw):
    frames = [(n / 10, draw(("Settings", 30, 20, 30), (">", 5 * n, 200, 20))) for n in range(100)]

    assert len(key_frames(record(tmp_path / "screen.mkv", frames))) <= 3


def test_a_phone_video_is_turned_upright(library, docs, record, draw):
    upright = draw(("Exit", 20, 20, 40), size=(240, 400))
    stored_frame = upright.rotate(90, expand=True)

    library.add(record(docs / "clip.mp4", [(0, stored_frame), (0.1, stored_frame)], rotation=-90))

    assert found(library, "exit")[0].box == pytest.approx((0.08, 0.06, 0.38, 0.16), abs=0.05)


def test_clips_that_were_joined_play_one_after_another(library, docs, record, draw, tmp_path):
    clips = (
        record(
            tmp_path / "clip.mts", [(n / 5, draw((word, 30, 30, 40))) for n in range(15)]
        ).read_bytes()
        for word in ("Otter", "Heron")
    )
    (docs / "joined.mts").write_bytes(b"".join(clips))

    library.add(docs)

    assert found(library, "heron")[0].start_s == pytest.approx(3, abs=0.4)


def test_a_recording_that_is_cut_short_says_so(library, docs, record):
    path = record(docs / "cut.mka", sound=np.random.default_rng(0).normal(0, 0.1, 20 * RATE))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])

    [partly] = library.add(docs).partly_read

    assert "cut short" in partly.reason and partly.reason.endswith("of 00:20")


def test_a_playlist_under_another_suffix_opens_nothing_else(library, docs, record, tmp_path):
    record(docs / "private.bin.wav", sound=np.zeros(RATE)).rename(docs / ".private.wav")
    (docs / "film.mp4").write_text("ffconcat version 1.0\nfile .private.wav\n")
    (docs / "noise.mp3").write_bytes(b"not sound" * 100)

    reasons = [skipped.reason for skipped in library.add(docs).skipped]

    assert reasons == ["damaged, or not a recording"] * 2
