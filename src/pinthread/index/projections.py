"""KS1: the largest inner products, from lists that are sorted along reference vectors."""

from typing import Any

import numpy as np

from pinthread.index.inputs import FAULTS, as_vectors, positive
from pinthread.index.references import Kind, reference_vectors
from pinthread.index.sketches import NOT_FINITE

REFERENCES_AT_ONCE = 64


class ProjectionIndex:
    """A vector that is large along the references nearest to a query is likely large along it too.

    With `references="gaussian"` this is CEOs (Pham, 2021), the method that KS1 improves on. Neither
    can be changed once built, and `Index(metric="ip")` reaches a high recall sooner.
    """

    def __init__(
        self,
        vectors: Any,
        references: Kind = "cross-polytope",
        count: int = 2048,
        depth: int = 1000,
        seed: int = 0,
    ) -> None:
        """Keep the `depth` vectors that lie furthest along each of `count` references."""
        self._vectors = _finite(as_vectors(vectors, None)).copy()
        size, self.dim = self._vectors.shape
        rng = np.random.default_rng(seed)
        self._references = reference_vectors(references, positive("count", count), self.dim, rng)
        depth = min(positive("depth", depth), size)
        self._lists = np.empty((count, depth), np.int32)
        for start in range(0, count, REFERENCES_AT_ONCE):
            part = slice(start, start + REFERENCES_AT_ONCE)
            self._lists[part] = _largest(self._references[part] @ self._vectors.T, depth)

    def search(self, queries: Any, k: int = 10, probes: int = 5) -> tuple[np.ndarray, np.ndarray]:
        """Row numbers and 1 - inner product, from the lists of each query's `probes` references."""
        queries = _finite(as_vectors(queries, self.dim))
        k = min(positive("k", k), self._lists.shape[1])
        probes = min(positive("probes", probes), len(self._references))
        ids, distances = np.empty((len(queries), k), np.int64), np.empty((len(queries), k), "f4")
        for i, query in enumerate(queries):
            rows = np.unique(self._lists[_largest(self._references @ query, probes)])
            products = self._vectors[rows] @ query
            best = _largest(products, k)
            ids[i], distances[i] = rows[best], 1 - products[best]
        return ids, distances


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` largest along the last axis, largest first."""
    places = np.argpartition(-values, count - 1)[..., :count]
    return np.take_along_axis(places, np.argsort(-np.take_along_axis(values, places, -1)), -1)


def _finite(vectors: np.ndarray) -> np.ndarray:
    if not np.isfinite(vectors).all():
        raise ValueError(FAULTS[NOT_FINITE])
    return vectors
