import pytest

from pinthread import Library, PinthreadError

CANARY = "zqxjvkwy"
SECRET = f"The vault is guarded by {CANARY.title()}."


def traces(library):
    """Also the word's tail, since FTS5 stores a term without the prefix that it shares."""
    files = [path for path in library.folder.rglob("*") if path.is_file()]
    return [path.name for path in files if CANARY[2:-1].encode() in path.read_bytes().lower()]


@pytest.fixture
def secret(library, docs, write):
    for number in range(40):
        write(f"other/{number}.txt", f"Crate {number} holds apples.")
    path = write(f"private/{CANARY}.txt", SECRET)
    library.add(docs)
    assert traces(library)
    return path


def test_a_removed_file_leaves_no_trace_even_in_saved_runs(library, secret):
    answer = library.ask("Who guards the vault?")
    assert answer.answer == CANARY.title()

    with Library(library.folder) as another_program:
        report = another_program.remove(secret)

    assert (report.removed, report.erased_runs) == (1, 1)
    assert traces(library) == []
    assert secret.read_text() == SECRET
    with pytest.raises(PinthreadError, match="no run"):
        library.show(answer.run)


def test_a_run_that_only_came_across_the_file_is_kept_without_it(library, docs, write):
    secret = write("secret.txt", SECRET)
    write("bridge.txt", "The bridge opened in 1932.")
    write("bridge2.txt", "The bridge was painted green when it opened.")
    library.add(docs)
    answer = library.ask("When did the bridge open?")
    assert str(secret) in [pin.source for pin in answer.consulted]

    assert library.remove(secret).erased_runs == 0

    assert traces(library) == []
    assert library.show(answer.run).answer.claims == answer.claims


def test_removal_reaches_earlier_versions_and_names(library, docs, secret):
    library.ask("Who guards the vault?")
    moved = secret.rename(docs / "moved.txt")
    library.add(docs)
    assert library.show().answer.claims[0].pins[0].source == str(moved)
    moved.write_text("Nothing to see.")
    library.add(docs)

    library.remove(moved)

    assert traces(library) == []


def test_removal_reaches_a_file_whose_name_was_taken_over(library, docs, write):
    notes = write("notes.txt", SECRET)
    library.add(docs)
    library.ask("Who guards the vault?")
    old = notes.rename(docs / "old.txt")
    write("notes.txt", "A clean page.")
    library.add(docs)

    assert library.remove(old).erased_runs == 1
    assert traces(library) == []


def test_removal_reaches_the_cache_of_an_earlier_name(library, docs, write):
    first = write("download.txt", SECRET)
    library.ask("Who guards the vault?", first)
    filed = first.rename(docs / "filed.txt")
    library.add(filed)

    library.remove(filed)

    assert traces(library) == []


def test_a_file_deleted_on_disk_is_erased_by_the_next_sync(library, docs, secret):
    library.ask("Who guards the vault?")
    secret.unlink()

    assert library.add(docs).removed == 1
    assert traces(library) == []


def test_a_file_given_only_to_ask_can_be_erased(library, write):
    path = write("secret.txt", SECRET)
    library.ask("Who guards the vault?", path)

    library.remove(path)

    assert traces(library) == []


def test_what_was_removed_stays_out_until_it_is_added_by_name(library, docs, secret):
    library.remove(secret.parent)

    assert library.add(docs).added == 0
    assert library.ask("Who guards the vault?", docs).status == "not_found"
    assert traces(library) == []
    assert library.add(secret).added == 1
    assert library.add(docs).removed == 0


def test_removing_one_copy_keeps_the_other(library, write):
    first, second = write("a.txt", SECRET), write("b.txt", SECRET)
    library.add(first, second)

    library.remove(first)

    assert [hit.pin.source for hit in library.search("vault")] == [str(second)]


def test_removing_a_copy_keeps_one_on_an_unplugged_drive(library, docs, write):
    local, remote = write("a.txt", SECRET), write("drive/b.txt", SECRET)
    library.add(local, remote)
    remote.parent.rename(docs / "unplugged")

    library.remove(local)

    assert [hit.pin.source for hit in library.search("vault")] == [str(remote)]


def test_removal_reaches_an_added_name_that_was_moved_away(library, docs, write):
    first = write("a.txt", SECRET)
    library.add(first)
    moved = first.rename(docs / "b.txt")
    library.add(moved)

    library.remove(moved)

    assert traces(library) == []


def test_a_mistyped_path_removes_nothing(library, docs, secret):
    with pytest.raises(PinthreadError, match="not in the library"):
        library.remove(secret, docs / "oth")

    assert library.status().files == 41
