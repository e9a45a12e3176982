import json

import numpy as np
import pytest

from pinthread import Library
from pinthread.index import Index
from pinthread.store import index_files, vectors

THINGS = ["ferry", "lentil", "violin", "glacier", "invoice", "puppy", "satellite", "orchard"]


def found(library, query, **options):
    with Library(library.folder) as fresh:
        return [hit.text for hit in fresh.search(query, mode="vector", limit=5, **options)]


@pytest.fixture
def index_file(library, docs, write, monkeypatch):
    monkeypatch.setattr(index_files, "LARGE", 200)
    monkeypatch.setattr(vectors, "EFFORT", 10)  # So that the graph is walked, not scanned.
    for thing in THINGS:
        rows = (json.dumps({"text": f"The {thing} number {n}."}) for n in range(60))
        write(f"{thing}.jsonl", "\n".join(rows))
    library.add(docs)
    return library.folder / "vectors-english.index"


def test_a_large_library_finds_what_exact_search_finds(library, docs, index_file, monkeypatch):
    searches = [{}, {"within": docs / "violin.jsonl"}]
    indexed = [found(library, "young dog number 7", **options) for options in searches]
    assert len(Index.load(index_file)) == 480

    monkeypatch.setattr(index_files, "LARGE", 10**9)

    assert indexed == [found(library, "young dog number 7", **options) for options in searches]


def test_one_more_file_is_found_without_rewriting_the_index(library, write, index_file):
    before = index_file.stat().st_mtime_ns

    library.add(write("new.txt", "The volcano erupted."))

    assert found(library, "lava")[0] == "The volcano erupted."
    assert index_file.stat().st_mtime_ns == before


def test_edited_text_is_not_found_through_the_older_index(library, write, index_file):
    library.add(write("puppy.jsonl", json.dumps({"text": "The kennel is empty."})))

    assert found(library, "puppy")[0] == "The kennel is empty."
    assert len(found(library, "puppy")) == 5


@pytest.mark.parametrize("harm", ["delete", "cut", "swap"])
def test_a_lost_or_foreign_index_is_rebuilt(library, index_file, harm):
    expected = found(library, "a boat")
    if harm == "delete":
        index_file.unlink()
    elif harm == "cut":
        index_file.write_bytes(index_file.read_bytes()[:5000])
    else:
        other = Index(384)
        other.add(np.random.default_rng(0).random((480, 384)), np.arange(1, 481))
        other.save(index_file)

    assert found(library, "a boat") == expected
    assert len(Index.load(index_file)) == 480


def test_removal_erases_from_the_index_too(library, docs, index_file):
    library.remove(docs / "puppy.jsonl")
    assert len(Index.load(index_file)) == 420

    library.remove(docs)
    assert not index_file.exists()
