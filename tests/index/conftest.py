import numpy as np
import pytest

from pinthread.index import searching


@pytest.fixture(autouse=True)
def _walk_even_small_graphs(monkeypatch):
    """Else most of these tests would only exercise the exact scan."""
    monkeypatch.setattr(searching, "ROWS_PER_EFFORT", 2)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def cloud(rng):
    """Vectors of a low intrinsic dimension, as real embeddings are."""
    mixing = rng.standard_normal((12, 1024))

    def make(count, dim=48):
        return (rng.standard_normal((count, 12)) @ mixing[:, :dim]).astype(np.float32)

    return make


@pytest.fixture
def all_distances():
    def compute(queries, vectors, metric="l2"):
        q, x = queries.astype(np.float64), vectors.astype(np.float64)
        if metric == "l2":
            return np.array([((x - each) ** 2).sum(1) for each in q])
        if metric == "cosine":
            q, x = (a / np.linalg.norm(a, axis=1, keepdims=True) for a in (q, x))
        return 1 - q @ x.T

    return compute


@pytest.fixture
def recall_of(all_distances):
    """Check a result against exact search, and return its recall. Ties count as found."""

    def measure(result, queries, vectors, metric="l2", ids=None):
        found, distances = result
        place_of = {id_: n for n, id_ in enumerate(range(len(vectors)) if ids is None else ids)}
        exact = all_distances(queries, vectors, metric)
        claimed = np.take_along_axis(exact, np.vectorize(place_of.__getitem__)(found), 1)
        assert all(len(set(row)) == len(row) for row in found)
        assert (np.diff(distances) >= 0).all()
        np.testing.assert_allclose(distances, claimed, rtol=1e-3, atol=1e-3)
        kth = np.sort(exact)[:, [found.shape[1] - 1]]
        return (claimed <= kth + 1e-6 * np.abs(kth)).mean()

    return measure
