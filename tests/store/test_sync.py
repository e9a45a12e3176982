import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pinthread import Library, PinthreadError
from pinthread.readers.isolation import Decoder


def counts(report):
    return report.added, report.updated, report.removed, report.unchanged


def contents(library, folder):
    """Each file with the text and score that a search within it gives."""
    return {
        path: [(hit.text, hit.score) for hit in library.search("note", mode="vector", within=path)]
        for path in folder.rglob("*.txt")
    }


def test_adding_again_syncs_new_changed_and_deleted_files(library, docs, write):
    for name in ("kept", "edited", "deleted"):
        write(f"{name}.txt", f"The {name} original.")
    assert counts(library.add(docs)) == (3, 0, 0, 0)

    write("edited.txt", "A replacement.")
    write("new.txt", "The new original.")
    (docs / "deleted.txt").unlink()

    assert counts(library.add(docs)) == (1, 1, 1, 1)
    found = {hit.text for hit in library.search("original", mode="keyword")}
    assert found == {"The kept original.", "The new original."}


def test_a_moved_touched_or_copied_file_is_not_read_again(library, docs, write, monkeypatch):
    moved, touched = write("a.txt", "Alpha."), write("b.txt", "Beta.")
    library.add(docs)
    moved.rename(docs / "c.txt")
    os.utime(touched, (1, 1))
    shutil.copy(touched, docs / "d.txt")
    monkeypatch.setattr(Decoder, "text", lambda _, path: pytest.fail(f"{path} was read"))

    assert counts(library.add(docs)) == (2, 0, 1, 1)
    assert library.search("alpha", mode="keyword")[0].pin.source == str(docs / "c.txt")


def test_an_edit_that_keeps_size_and_time_is_noticed(library, write):
    path = write("a.txt", "The fee is 10.")
    library.add(path)
    before = path.stat()
    path.write_text("The fee is 90.")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert library.add(path).updated == (0 if os.name == "nt" else 1)


@pytest.mark.parametrize("seed", range(3))
def test_any_changes_leave_the_library_equal_to_a_fresh_build(library, docs, write, tmp_path, seed):
    rng = random.Random(seed)
    write("anchor.txt", "A note that stays.")
    for _ in range(40):
        path, other = (docs / f"{rng.randrange(6)}.txt" for _ in range(2))
        action = rng.choice(["write", "write", "move", "copy", "delete", "add"])
        if action == "write":
            path.write_text(f"Note number {rng.randrange(4)}.")
        elif action == "add":
            library.add(docs)
        elif action == "delete":
            path.unlink(missing_ok=True)
        elif path.exists() and path != other:
            (shutil.copy if action == "copy" else os.replace)(path, other)
    library.add(docs)

    with Library(tmp_path / "fresh") as fresh:
        fresh.add(docs)
        assert contents(library, docs) == contents(fresh, docs)
        assert library.status().files == fresh.status().files
        assert library.status().passages == fresh.status().passages


def test_an_unreadable_file_is_named_and_tried_again(library, docs, write):
    write("good.txt", "Fine.")
    write("broken.pdf", "not a PDF")
    corpus = write("half.jsonl", '{"text": "zebra"}\n{"text": \n')

    report = library.add(docs)

    assert report.added == 1
    assert [Path(file.source).name for file in report.skipped] == ["broken.pdf", "half.jsonl"]
    assert library.status().skipped == report.skipped
    assert library.search("zebra", mode="keyword") == []
    corpus.write_text('{"text": "zebra"}\n')
    assert library.add(docs).added == 1


def test_a_missing_path_adds_nothing(library, docs, write):
    with pytest.raises(PinthreadError, match=r"No such file or folder.*nowhere"):
        library.add(write("a.txt", "Alpha."), docs / "nowhere")

    assert library.status().files == 0


def test_a_suddenly_empty_folder_deletes_nothing(library, docs, write):
    path = write("a.txt", "Alpha.")
    library.add(docs)
    path.unlink()

    report = library.add(docs)

    assert "unplugged" in report.skipped[0].reason
    assert (report.removed, library.status().files) == (0, 1)


def test_hidden_files_and_the_library_itself_are_left_out_unless_named(docs, write):
    secret = write(".private/keys.txt", "Secret.")
    write("a.txt", "Alpha.")
    with Library(docs / "library") as library:
        report = library.add(docs)
        assert (report.added, report.skipped) == (1, ())
        library.add(secret)
        assert counts(library.add(docs)) == (0, 0, 0, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="needs byte names, links and pipes")
def test_odd_entries_neither_stop_nor_hang_a_run(library, docs, write):
    odd = write(os.fsdecode(b"caf\xe9 %_'\n.txt"), "Alpha.")
    (docs / "loop").symlink_to(docs)
    (docs / "dangling.txt").symlink_to(docs / "nothing")
    os.mkfifo(docs / "pipe.txt")

    report = library.add(docs)

    assert (report.added, len(report.skipped)) == (1, 3)
    assert library.search("alpha")[0].pin.source == str(odd)


def test_a_killed_add_keeps_finished_files_and_resumes(library, docs, write):
    for number in range(6):
        write(f"{number}.txt", f"Note {number}.")
    script = (
        "import os, sys, pinthread\n"
        "def die(done, total, what):\n"
        "    if done == 3: os._exit(9)\n"
        "pinthread.Library(sys.argv[1]).add(sys.argv[2], progress=die)"
    )
    assert subprocess.run([sys.executable, "-c", script, library.folder, docs]).returncode == 9

    assert (library.status().files, len(library.status().skipped)) == (3, 3)
    assert len(library.search("note")) == 3
    assert counts(library.add(docs)) == (3, 0, 0, 3)


def test_two_processes_can_create_and_fill_one_library(docs, write, tmp_path):
    for number in range(30):
        write(f"{number}.txt", f"Note {number}.")
    command = [sys.executable, "-m", "pinthread", "add", docs, "--library", tmp_path / "shared"]

    processes = [subprocess.Popen(command) for _ in range(2)]

    assert [process.wait() for process in processes] == [0, 0]
    with Library(tmp_path / "shared") as library:
        assert (library.status().files, library.status().passages) == (30, 30)
