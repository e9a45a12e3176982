import json
import sqlite3

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinthread import Library, PinthreadError, UsageError

TEXTS = {
    "bridge.txt": "The bridge over the estuary opened to traffic in 1932.",
    "soup.txt": "Simmer the lentils for twenty minutes, then add lemon juice.",
    "dog.txt": "The puppy sleeps in a basket beside the stove.",
    "parts/a.txt": "Order part AB-1234 for the left hinge.",
    "parts/b.txt": "Order part AB-1243 for the left hinge, and CD-1234 for the latch.",
    "korean.txt": "내일은 서울에서 회의가 열립니다.",
    "chinese.txt": "我们的工厂位于上海，生产自行车。",
    "japanese.txt": "新しい図書館は来年の春に名古屋で開館します。",
    "german.txt": "Die Kündigungsfrist für die Wohnung beträgt drei Monate.",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts").resolve()
    (folder / "parts").mkdir()
    for name, text in TEXTS.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def filled(folder, tmp_path_factory):
    with Library(tmp_path_factory.mktemp("library")) as library:
        library.add(folder)
        yield library


def test_a_hit_points_to_its_page(library, make_pdf):
    library.add(make_pdf(["Cover", "The bridge opened in 1932."]))

    [hit] = library.search("When did the bridge open?", limit=1)

    assert (hit.pin.page, hit.pin.quote) == (2, "The bridge opened in 1932.")
    assert hit.pin.box == pytest.approx((0.12, 0.135, 0.36, 0.147), abs=0.02)


@pytest.mark.parametrize("mode", ["keyword", "hybrid"])
@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("서울", "korean.txt"),
        ("서울은", "korean.txt"),
        ("上海", "chinese.txt"),
        ("车", "chinese.txt"),
        ("名古屋", "japanese.txt"),
        ("AB-1234", "parts/a.txt"),
        ("ab1243", "parts/b.txt"),
        ("ＡＢ－１２３４", "parts/a.txt"),
        ("KUNDIGUNGSFRIST", "german.txt"),
        ("opening bridges", "bridge.txt"),
    ],
)
def test_words_are_found_however_they_are_written(filled, query, name, mode):
    assert filled.search(query, mode=mode)[0].text == TEXTS[name]


@pytest.mark.parametrize("mode", ["vector", "hybrid"])
@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("Where does our young dog rest?", "dog.txt"),
        ("강아지는 어디에서 자나요?", "dog.txt"),
        ("Wann wurde die Brücke eröffnet?", "bridge.txt"),
        ("Where is the bicycle factory?", "chinese.txt"),
        ("도서관은 언제 문을 여나요?", "japanese.txt"),
    ],
)
def test_meaning_is_found_across_languages(filled, query, name, mode):
    assert filled.search(query, mode=mode)[0].text == TEXTS[name]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([*"\"'*^:(){}-+\0", "AND", "NEAR", "heading:"]) | st.text(max_size=4))
)
def test_no_query_is_taken_for_an_operator(filled, pieces):
    hits = filled.search(" ".join(["estuary", *pieces]), mode="keyword")

    assert TEXTS["bridge.txt"] in [hit.text for hit in hits]


@pytest.mark.parametrize("mode", ["hybrid", "keyword", "vector"])
def test_a_small_folder_is_searched_however_well_the_rest_matches(library, docs, write, mode):
    for number in range(50):
        write(f"big/{number}.txt", f"The ferry timetable, edition {number}: ferry times.")
    small = write("big-not/note.txt", "A long note on gardening that mentions a ferry once.")
    library.add(docs)

    hits = library.search("ferry timetable", limit=3, mode=mode, within=small.parent)
    others = library.search("gardening ferry", limit=60, mode=mode, within=[docs / "big"])

    assert [hit.pin.source for hit in hits] == [str(small)]
    assert len(others) == 50


def test_copies_are_one_result_under_the_name_that_was_asked_for(library, docs, write):
    write("a/one.txt", TEXTS["bridge.txt"])
    second = write("b/two.txt", TEXTS["bridge.txt"])
    library.add(docs)

    assert len(library.search("bridge")) == 1
    assert library.search("bridge", within=second.parent)[0].pin.source == str(second)


def test_a_hit_says_when_its_file_has_changed_or_gone(library, write):
    path = write("a.txt", TEXTS["bridge.txt"])
    library.add(path)
    states = [library.search("bridge")[0].pin.freshness]
    path.write_text("Something else.")
    states.append(library.search("bridge")[0].pin.freshness)
    path.unlink()
    states.append(library.search("bridge")[0].pin.freshness)

    assert states == ["current", "changed", "missing"]


def test_a_searcher_sees_what_another_process_adds(library, write):
    library.add(write("a.txt", TEXTS["soup.txt"]))
    library.search("bridge")
    with Library(library.folder) as other:
        other.add(write("b.txt", TEXTS["bridge.txt"]))

    assert library.search("crossing a river", mode="vector")[0].text == TEXTS["bridge.txt"]


def test_vectors_of_another_model_are_refused_until_they_are_remade(library, write):
    library.add(write("a.txt", TEXTS["dog.txt"]), write("b.txt", TEXTS["soup.txt"]))
    with sqlite3.connect(library.folder / "library.sqlite") as connection:
        connection.execute("UPDATE meta SET value = 'other-model' WHERE key = 'embedding'")
        connection.execute("UPDATE vectors SET vector = zeroblob(768)")

    with pytest.raises(PinthreadError, match=r"other-model.*reembed"):
        library.search("cooking")
    with pytest.raises(PinthreadError, match="reembed"):
        library.add(write("c.txt", "More."))
    library.reembed()

    assert library.search("cooking", mode="vector")[0].text == TEXTS["soup.txt"]


def test_a_library_from_a_later_version_is_left_alone(library):
    with sqlite3.connect(library.folder / "library.sqlite") as connection:
        connection.execute("PRAGMA user_version = 99")

    with pytest.raises(PinthreadError, match="format 99"):
        Library(library.folder)


@pytest.mark.parametrize("options", [{"limit": 0}, {"mode": "fuzzy"}, {"within": ""}])
def test_wrong_options_are_refused(filled, options):
    with pytest.raises(UsageError):
        filled.search("bridge", **options)


def test_every_phrase_in_the_real_files_is_found_on_its_page(library, shared_data):
    folder = shared_data / "files"
    checks = [json.loads(line) for line in (folder / "expected.jsonl").read_bytes().splitlines()]
    checks = [
        check
        for check in checks
        if check["via"] == "text"
        and check["file"].endswith((".pdf", ".csv", ".html", ".md"))
        and "password" not in check
    ]
    library.add(*{folder / check["file"] for check in checks})

    assert len(checks) >= 9
    for check in checks:
        for mode in ("hybrid", "keyword"):
            hits = library.search(check["phrase"], limit=3, mode=mode)
            places = [(hit.pin.source, hit.pin.page) for hit in hits]
            assert (str(folder / check["file"]), check["page"]) in places, (check, mode)
