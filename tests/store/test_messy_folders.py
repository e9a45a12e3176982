import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from pinthread import Library, PinthreadError
from pinthread.models import see
from pinthread.readers import isolation
from pinthread.store import survey

SABOTAGE = """
import os, time
from pinthread.readers import log
log.read = lambda path: os.abort() if "crash" in path.name else time.sleep(60)
"""


def names(library):
    return sorted(Path(hit.pin.source).name for hit in library.search("note", mode="keyword"))


def add_command(library_folder, *arguments):
    return [sys.executable, "-m", "pinthread", "add", *arguments, "--library", library_folder]


@pytest.fixture
def mixed(docs, write, draw, record):
    for number in range(8):
        write(f"note{number}.txt", f"Note {number} is about the tide.\n\n" * 60)
    draw(("Pier note", 10, 10, 24), size=(200, 80)).save(docs / "a.png")
    shutil.copy(docs / "a.png", docs / "copy.png")
    record(docs / "b.mp4", [(0, draw(("Quay note", 10, 10, 24), size=(200, 80)))])
    write("broken.jpg", "not a picture")
    return docs


def test_a_file_that_crashes_or_hangs_its_decoder_is_skipped(
    library, docs, write, tmp_path, monkeypatch
):
    (tmp_path / "sitecustomize.py").write_text(SABOTAGE)
    monkeypatch.setattr(sys, "path", [*sys.path[:1], str(tmp_path), *sys.path[1:]])
    monkeypatch.setattr(isolation, "SILENCE_S", 3)
    for name in ("crash.log", "fine.txt", "hang.log", "last.txt"):
        write(name, f"A note in {name}.")

    crashed, hung = library.add(docs).skipped

    assert "crashed" in crashed.reason and "hung" in hung.reason
    assert names(library) == ["fine.txt", "last.txt"]
    assert library.status().skipped == (crashed, hung)


def test_a_missing_model_stops_the_run_blames_no_file_and_loses_no_text(
    library, mixed, monkeypatch
):
    def refuse(_):
        raise PinthreadError("Could not download the model.")

    with monkeypatch.context() as patch, pytest.raises(PinthreadError, match="download"):
        patch.setattr(see, "embed_picture", refuse)
        library.add(mixed)

    assert len(names(library)) >= 8
    assert [Path(file.source).name for file in library.status().skipped] == ["broken.jpg"]
    assert all("not read yet" in file.reason for file in library.status().partly_read)
    assert library.add(mixed).partly_read == ()
    assert library.search("quay", mode="keyword")


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on file sizes")
def test_a_full_disk_stops_the_run_and_blames_no_file(library, docs, write):
    import resource

    library.add(write("first.txt", "A note."))
    write("large.txt", "".join(f"Note {n} is about the tide and the moon. " for n in range(2000)))

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    done = subprocess.run(
        add_command(library.folder, docs), preexec_fn=limit, capture_output=True, text=True
    )

    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert all("not read yet" in file.reason for file in library.status().skipped)
    assert library.add(docs).added == 1


def test_twenty_kills_each_end_as_an_uninterrupted_build(library, mixed, tmp_path, stored):
    start = time.monotonic()
    subprocess.run(add_command(library.folder, mixed), check=True, capture_output=True)
    duration_s, rng = time.monotonic() - start, random.Random(0)

    for number in range(20):
        with subprocess.Popen(
            add_command(tmp_path / f"l{number}", mixed), stdout=subprocess.DEVNULL
        ) as process:
            time.sleep(rng.uniform(0.1, 1) * duration_s)
            process.kill()
        with Library(tmp_path / f"l{number}") as resumed:
            resumed.add(mixed)
            assert stored(resumed) == stored(library)


def test_two_adds_and_an_ask_can_run_at_once(library, mixed, write, tmp_path, stored):
    library.add(write("fact.txt", "The lighthouse was built in 1872."))
    adds = [
        subprocess.Popen(add_command(library.folder, mixed), stdout=subprocess.DEVNULL)
        for _ in range(2)
    ]

    answer = library.ask("When was the lighthouse built?")

    assert [process.wait() for process in adds] == [0, 0]
    assert answer.answer == "1872"
    with Library(tmp_path / "alone") as alone:
        alone.add(mixed)
        assert stored(alone) == stored(library)


def test_renamed_and_copied_media_are_not_looked_at_again(library, mixed, monkeypatch):
    library.add(mixed)
    (mixed / "b.mp4").rename(mixed / "moved.mp4")
    shutil.copy(mixed / "a.png", mixed / "third.png")
    monkeypatch.setattr(isolation.Decoder, "media", lambda _, path: pytest.fail(f"{path} was read"))

    assert library.add(mixed).added == 2
    assert library.search("quay", mode="keyword")[0].pin.source == str(mixed / "moved.mp4")


def test_a_password_opens_a_pdf_and_is_not_stored(library, docs):
    canvas = Canvas(str(docs / "pay.pdf"), encrypt="sesame-9971")
    canvas.drawString(72, 700, "A note on salaries.")
    canvas.save()

    assert "--password" in library.add(docs).skipped[0].reason
    assert "wrong" in library.add(docs, password="other").skipped[0].reason
    assert library.add(docs, password="sesame-9971").added == 1
    assert library.add(docs).unchanged == 1
    assert not any(b"sesame" in file.read_bytes() for file in library.folder.iterdir())


def test_clutter_is_left_out(library, docs, write):
    for name in (
        "kept.txt",
        "~$lock.docx",
        "Thumbs.db",
        "env/pyvenv.cfg",
        "env/a.txt",
        "__MACOSX/a.txt",
    ):
        write(name, f"A note in {name}.")

    report = library.add(docs)

    assert (report.added, report.skipped) == (1, ())


def test_exclusions_erase_are_remembered_and_can_be_forgotten(library, docs, write):
    for name in ("a.txt", "b.LOG", "old/c.txt", "new/old/d.txt", "new/drafts/e.txt"):
        write(name, f"A note in {name}.")
    library.add(docs)

    assert library.add(docs, exclude=["*.log", "/old", "drafts/"]).removed == 3
    write("new/f.log", "Another note.")
    library.add(docs), library.add(docs / "new")
    assert names(library) == ["a.txt", "d.txt"]

    library.add(docs / "b.LOG"), library.add(docs)
    assert names(library) == ["a.txt", "b.LOG", "d.txt"]
    assert library.add(docs, exclude=[]).added == 3


def test_an_interrupted_exclusion_is_finished_by_the_next_sync(library, docs, write):
    write("a.txt", "A note."), library.add(write("private/b.txt", "Another note."), docs)
    write("c.txt", "A third note.")

    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        library.add(docs, exclude="private", progress=interrupt)
    library.add(docs)

    assert names(library) == ["a.txt", "c.txt"]


@pytest.mark.parametrize("pattern", ["Photos [2020]", "docs/Photos [2020]", "photos*"])
def test_a_folder_is_excluded_however_it_is_spelt(library, docs, write, monkeypatch, pattern):
    write("a.txt", "A note."), write("Photos [2020]/b.txt", "Another note.")
    monkeypatch.chdir(docs.parent)

    assert library.add(docs, exclude=pattern).added == 1


def test_a_folder_that_becomes_a_cache_leaves_as_in_a_fresh_build(library, docs, write):
    write("a.txt", "A note."), write("build/b.txt", "Another note.")
    library.add(docs)
    write("build/CACHEDIR.TAG", "")

    assert library.add(docs).removed == 1


def test_attachments_that_a_kill_left_behind_are_erased(library, write):
    library.add(note := write("a.txt", "A note."))
    (left := library.folder / ".reading-dead").mkdir()
    (left / "part.txt").write_text("Private.")

    library.remove(note)

    assert not list(library.folder.glob(".reading-*"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse the name")
def test_watching_outlives_a_name_that_is_not_unicode(library, docs, write):
    write("a.txt", "A note.")
    reports = library.watch(docs)
    next(reports)

    write(os.fsdecode(b"caf\xe9.txt"), "Another note.")

    assert next(reports).added == 1


def test_a_drive_that_was_mounted_within_a_folder_keeps_its_files(
    library, docs, write, monkeypatch
):
    write("a.txt", "A note."), write("drive/b.txt", "Another note.")
    library.add(docs)
    (docs / "drive/b.txt").unlink()
    monkeypatch.setattr(survey.File, "device", "another")

    report = library.add(docs)

    assert (report.removed, report.skipped[0].reason) == (0, survey.EMPTY_FOLDER)


def test_watching_ends_equal_to_a_fresh_build(library, docs, write, tmp_path, stored):
    for name in "abc":
        write(f"{name}.txt", f"Note {name}.")
    reports = library.watch(docs)
    assert next(reports).added == 3

    write("a.txt", "Note a, edited."), write("deep/d.txt", "Note d.")
    (docs / "b.txt").rename(docs / "e.txt")
    shutil.copy(docs / "c.txt", docs / "f.txt")
    assert next(reports).updated == 1

    docs.rename(tmp_path / "unplugged")
    assert "not there" in next(reports).skipped[0].reason
    (tmp_path / "unplugged").rename(docs)
    assert next(reports).unchanged == 5
    (docs / "c.txt").unlink()
    assert next(reports).removed == 1
    with Library(tmp_path / "fresh") as fresh:
        fresh.add(docs)
        assert stored(fresh) == stored(library)
