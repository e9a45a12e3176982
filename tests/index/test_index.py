import subprocess
import sys

import numpy as np
import pytest

from pinthread.index import Index, IndexFileError, building


def built(vectors, metric="l2", **options):
    index = Index(vectors.shape[1], metric)
    index.add(vectors, **options)
    return index


@pytest.mark.parametrize("metric", ["l2", "cosine", "ip"])
@pytest.mark.parametrize("dim", [1, 3, 33, 300])
def test_every_metric_and_dimension_finds_the_nearest(cloud, recall_of, metric, dim):
    vectors, queries = cloud(2000, dim), cloud(50, dim)

    result = built(vectors, metric).search(queries, k=10, effort=100)

    assert recall_of(result, queries, vectors, metric) > 0.95


def test_thousands_of_dimensions_do_not_overflow_the_tests(cloud, recall_of):
    vectors, queries = np.tile(cloud(500, 1000), 5), np.tile(cloud(20, 1000), 5)

    assert recall_of(built(vectors).search(queries, effort=40), queries, vectors) > 0.95


@pytest.mark.parametrize("routing", ["plain", "antipodal", "cross-polytope", "ks2"])
def test_every_routing_reaches_a_high_recall(cloud, recall_of, routing):
    vectors, queries = cloud(2000), cloud(50)
    index = built(vectors)

    index.route_by("antipodal" if routing == "ks2" else "ks2")
    index.route_by(routing)

    assert recall_of(index.search(queries, effort=40), queries, vectors) > 0.95


def test_threads_change_neither_the_graph_nor_the_results(cloud):
    vectors, queries = cloud(4000), cloud(300)

    one, two = (built(vectors, threads=n).search(queries, effort=10, threads=n) for n in (1, 2))

    np.testing.assert_array_equal(one, two)


@pytest.mark.parametrize("metric", ["l2", "cosine", "ip"])
def test_random_changes_agree_with_exact_search(cloud, recall_of, rng, tmp_path, metric):
    index, held, recalls = Index(48, metric), {}, []
    for _ in range(40):
        action = rng.choice(["add", "add", "copy", "remove", "reload"])
        if action == "add" or not held:
            vectors = cloud(rng.choice([1, 30, 500])) * rng.choice([1, 1.5])
            held |= zip(index.add(vectors).tolist(), vectors.astype("f4"), strict=True)
        elif action == "copy":
            vectors = np.array([held[id_] for id_ in rng.choice(list(held), 40)])
            held |= zip(index.add(vectors).tolist(), vectors, strict=True)
        elif action == "remove":
            doomed = rng.choice(list(held), int(len(held) * rng.choice([0.02, 0.2, 0.6])), False)
            index.remove(doomed)
            held = {id_: held[id_] for id_ in held.keys() - set(doomed)}
        else:
            index.save(tmp_path / "index")
            index = Index.load(tmp_path / "index")
        assert sorted(index.ids) == sorted(held)
        queries, vectors = cloud(10), np.array(list(held.values()))
        recalls.append(recall_of(index.search(queries), queries, vectors, metric, list(held)))

    assert np.mean(recalls) > 0.97


def test_removing_a_whole_neighbourhood_costs_no_recall(cloud, recall_of, all_distances):
    vectors, queries = cloud(5000), cloud(1) + cloud(50) / 4
    index = built(vectors)
    order = all_distances(queries[:1], vectors)[0].argsort()

    index.remove(order[:1000])

    kept = order[1000:]
    assert recall_of(index.search(queries), queries, vectors[kept], ids=kept) > 0.95


def test_a_removed_vector_is_not_in_the_saved_file(cloud, tmp_path):
    vectors = cloud(500)
    index = built(vectors)

    index.remove(7)
    index.save(tmp_path / "index")

    saved = (tmp_path / "index").read_bytes()
    assert (vectors[7].tobytes() in saved, vectors[8].tobytes() in saved) == (False, True)


def test_ids_count_on_and_are_not_reused(cloud, tmp_path):
    index = built(cloud(3))
    index.remove([0, 1, 2])
    index.save(tmp_path / "index")

    assert Index.load(tmp_path / "index").add(cloud(2)).tolist() == [3, 4]


@pytest.mark.parametrize("share", [0.002, 0.1, 0.7])
@pytest.mark.parametrize("by_place", [False, True])
def test_a_filter_keeps_its_recall_even_far_from_the_query(cloud, recall_of, share, by_place):
    vectors, queries = cloud(5000), cloud(40)
    allowed = (vectors[:, 0].argsort() if by_place else np.arange(5000))[: int(5000 * share)]

    result = built(vectors).search(queries, effort=32, allowed=allowed)

    assert recall_of(result, queries, vectors[allowed], ids=allowed) > 0.95


def test_fewer_matches_give_fewer_columns(cloud):
    assert Index(48).search(cloud(2))[0].shape == (2, 0)
    assert Index(48).search(cloud(2), recall=0.9)[0].shape == (2, 0)
    index = built(cloud(3))
    assert index.search(cloud(2), k=10**9)[0].shape == (2, 3)
    assert index.search(cloud(2), allowed=[])[0].shape == (2, 0)
    assert index.search(cloud(2), allowed={1, 99})[0].tolist() == [[1], [1]]
    assert index.search(cloud(0))[0].shape == (0, 3)


def test_many_identical_vectors_neither_hide_nor_trap(cloud, recall_of):
    vectors = np.concatenate([cloud(1500), np.repeat(cloud(3), 1000, axis=0)])
    queries = np.concatenate([cloud(40), vectors[-1:]])
    index = built(vectors)

    assert recall_of(index.search(queries, k=50), queries, vectors) > 0.97
    assert not index.search(vectors[-1], k=1000)[1].any()
    assert not built(np.ones((500, 4))).search(np.ones(4), k=20)[1].any()


@pytest.mark.parametrize(("scale", "shift"), [(1000, 0), (1, 5000), (0.001, 0)])
def test_later_vectors_may_lie_far_from_the_first(cloud, recall_of, scale, shift):
    first, later = cloud(1500), cloud(1500) * scale + shift
    queries = np.concatenate([cloud(30), cloud(30) * scale + shift])
    index = built(first)

    index.add(later)

    assert recall_of(index.search(queries), queries, np.concatenate([first, later])) > 0.95


def test_separate_clusters_are_all_reached(rng, recall_of):
    centres = 10 * rng.standard_normal((60, 32))
    vectors, queries = (
        (np.repeat(centres, n, axis=0) + rng.standard_normal((60 * n, 32))).astype("f4")
        for n in (80, 2)
    )

    assert recall_of(built(vectors).search(queries), queries, vectors) > 0.95


@pytest.mark.parametrize("singly", [False, True])
def test_a_wanted_recall_is_met_also_when_the_queries_change(rng, recall_of, singly):
    vectors = rng.standard_normal((6000, 32)).astype(np.float32)
    index = built(vectors)
    like_the_data = vectors[:800] + rng.standard_normal((800, 32), np.float32) / 10
    unlike_it = 3 * rng.standard_normal((1600, 32), np.float32)

    for queries in (like_the_data, unlike_it):
        calls = np.split(queries, len(queries) if singly else 1)
        results = [index.search(call, recall=0.95) for call in calls]
        result = [np.concatenate(part) for part in zip(*results, strict=True)]
        assert 0.93 <= recall_of(result, queries, vectors) <= 0.98


def test_other_types_and_layouts_are_converted(cloud):
    vectors = np.rint(cloud(300))
    expected = built(vectors).search(vectors[:5])
    frozen = vectors.copy()
    frozen.flags.writeable = False

    for form in (vectors.astype("f2"), vectors.astype(">f8"), np.asfortranarray(vectors), frozen):
        np.testing.assert_array_equal(built(form).search(form[:5].tolist()), expected)


@pytest.mark.parametrize("metric", ["cosine", "ip"])
@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda index: index.add(np.ones((2, 5))), "shape"),
        (lambda index: index.add([[1, 2, 3, np.nan]]), "NaN"),
        (lambda index: index.add([[1, 2, 3, 1e300]]), "infinity"),
        (lambda index: index.add([["a"] * 4]), "real numbers"),
        (lambda index: index.add(np.ones((2, 4)), ids=[500, 500]), "twice"),
        (lambda index: index.add(np.ones((2, 4)), ids=[500, 3]), "3 is already"),
        (lambda index: index.add(np.ones((2, 4)), ids=[500]), "2 vectors but 1"),
        (lambda index: index.add(np.ones((1, 4)), ids=[-1]), "from 0"),
        (lambda index: index.add(np.ones((1, 4)), ids=[1.5]), "integers"),
        (lambda index: index.remove([1, 999]), "999 is not"),
        (lambda index: index.search([1, 2, 3, np.inf]), "infinity"),
        (lambda index: index.search(np.ones(4), k=0), "k must"),
        (lambda index: index.search(np.ones(4), effort=8, recall=0.9), "either"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(cloud, tmp_path, metric, mistake, message):
    index = built(cloud(200, 4), metric)
    index.save(tmp_path / "before")

    with pytest.raises(ValueError, match=message):
        mistake(index)

    index.save(tmp_path / "after")
    assert (tmp_path / "before").read_bytes() == (tmp_path / "after").read_bytes()


def test_an_interrupted_add_leaves_the_earlier_vectors_usable(cloud, recall_of, monkeypatch):
    vectors, queries = cloud(1200), cloud(20)
    index = built(vectors[:1000])
    index.add(vectors[1000:1100])

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(building, "_fill", interrupt)
        index.add(cloud(300))

    assert recall_of(index.search(queries), queries, vectors[:1100]) == 1
    index.add(vectors[1100:])
    assert recall_of(index.search(queries), queries, vectors) > 0.95


def test_a_zero_vector_has_no_cosine(cloud):
    index = built(cloud(200, 4), "cosine")
    for use in (index.add, index.search):
        with pytest.raises(ValueError, match="zeros"):
            use(np.zeros(4))


def test_no_damaged_file_is_loaded(cloud, rng, tmp_path):
    path = tmp_path / "index"
    built(cloud(100)).save(path)
    whole = path.read_bytes()
    places = [*range(40), *rng.integers(len(whole), size=30)]
    flipped = [whole[:at] + bytes([whole[at] ^ 2]) + whole[at + 1 :] for at in places]

    for damaged in (*flipped, *(whole[:at] for at in places)):
        path.write_bytes(damaged)
        with pytest.raises(IndexFileError):
            Index.load(path)


def test_the_index_needs_only_numpy_and_numba():
    script = "import sys, pinthread.index; print(*sys.modules)"

    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()

    ours = {name.split(".")[1] for name in loaded if name.startswith("pinthread.")}
    assert ours == {"index", "errors"}
    assert not {"platformdirs", "pydantic", "torch"} & set(loaded)
