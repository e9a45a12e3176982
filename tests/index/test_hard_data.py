import pickle

import numpy as np
import pytest

from pinthread.index import Index


def built(vectors, metric="l2"):
    index = Index(vectors.shape[1], metric)
    index.add(vectors)
    return index


def recall(index, queries, **options):
    k = options.setdefault("k", 10)
    found, truth = index.search(queries, **options)[0], index.search(queries, k, recall=1)[0]
    return (found[:, :, None] == truth[:, None]).any(2).mean()


def test_a_vector_at_the_centre_does_not_cut_off_the_others(rng):
    vectors = rng.standard_normal((4000, 256))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors[0] = 0
    index = built(vectors[:100])
    index.add(vectors[100:])

    assert (index.search(vectors, 1)[0][:, 0] == np.arange(4000)).mean() > 0.98


@pytest.mark.parametrize("spread", [0.25, 0.5, 1])
def test_inner_products_are_found_among_varied_lengths(rng, spread):
    vectors = rng.standard_normal((6000, 32)) * rng.lognormal(0, spread, (6000, 1))

    assert recall(built(vectors, "ip"), rng.standard_normal((200, 32))) > 0.9


@pytest.mark.parametrize("factor", [5, 18, 1e4])
def test_one_long_vector_spoils_nothing_while_it_is_there_or_after(rng, factor):
    vectors, queries = rng.standard_normal((4000, 32)), rng.standard_normal((200, 32))
    vectors[0] *= factor
    index = built(vectors, "ip")
    assert recall(index, queries) > 0.9

    index.remove([0])

    assert recall(index, queries) > 0.95


def test_tiny_inner_products_are_ranked_before_they_are_rounded(rng):
    vectors, queries = rng.standard_normal((3000, 32)) / 1e4, rng.standard_normal((300, 32)) / 1e4
    index = built(vectors, "ip")

    assert (index.search(queries, 1, recall=1)[0][:, 0] == (queries @ vectors.T).argmax(1)).all()
    assert recall(index, queries, recall=0.95) > 0.93


@pytest.mark.parametrize("first", ["stored", "repeated"])
def test_recall_holds_after_easy_queries(rng, first):
    vectors = rng.standard_normal((8000, 64))
    index = built(vectors, "cosine")
    index.search(vectors[:300] if first == "stored" else vectors[[7] * 300], k=1, recall=0.95)

    assert recall(index, rng.standard_normal((150, 64)), k=1, recall=0.95) > 0.9


def test_a_pickled_index_is_a_working_copy(cloud):
    index, queries = built(cloud(1000)), cloud(20)

    copy = pickle.loads(pickle.dumps(index))

    assert (copy.search(queries)[0] == index.search(queries)[0]).all()
    assert copy.add(cloud(1)).tolist() == [1000]
    assert len(index) == 1000


def test_short_vectors_are_found_when_every_product_is_negative(cloud):
    vectors, queries = np.abs(cloud(5000)), -np.abs(cloud(100))

    assert recall(built(vectors, "ip"), queries) > 0.95
