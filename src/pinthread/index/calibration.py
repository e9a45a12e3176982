"""Choose the effort that gives a wanted recall.

An effort that was fitted on the indexed vectors is too low for queries unlike them, such as
questions against passages. So it is fitted on the caller's own queries. The first ones are
answered exactly and kept as a sample, and the sample is taken again when the queries drift.
"""

import threading

import numpy as np

from pinthread.index.searching import Results, Searcher

SAMPLE = 200
DRIFT = 0.6
"""Standard deviations by which the distance to the kth neighbour must move, on average."""


class Calibration:
    """For one k, and one state of the index."""

    def __init__(self, k: int) -> None:
        self._k = k
        self._lock = threading.Lock()
        self._forget()

    def search(
        self, searcher: Searcher, queries: np.ndarray, recall: float, threads: int
    ) -> Results:
        with self._lock:
            wanted = SAMPLE - len(self._limits)
            if len(queries) <= wanted:
                return self._learn(searcher, queries, threads)
            if wanted:
                chosen = np.random.default_rng(0).choice(len(queries), wanted, replace=False)
                self._learn(searcher, queries[chosen], threads)
            effort = self._effort(searcher, recall, threads)
        ids, distances = searcher.approximate(queries, self._k, effort, threads)
        with self._lock:
            if wanted or not self._has_drifted(distances[:, -1]):
                return ids, distances
            self._forget()
        return self.search(searcher, queries, recall, threads)

    def _forget(self) -> None:
        self._queries: list[np.ndarray] = []
        self._limits = np.empty(0, np.float32)  # The true distance to each one's kth neighbour.
        self._efforts: dict[float, int] = {}
        self._recent_total, self._recent_count = 0.0, 0

    def _learn(self, searcher: Searcher, queries: np.ndarray, threads: int) -> Results:
        ids, distances = searcher.exact(queries, self._k, threads)
        self._queries.append(queries.copy())
        self._limits = np.concatenate([self._limits, distances[:, -1]])
        return ids, distances

    def _effort(self, searcher: Searcher, recall: float, threads: int) -> int:
        """The least effort, in steps of a tenth, whose recall is a standard error above the aim."""
        if recall not in self._efforts:
            queries, effort = np.concatenate(self._queries), self._k
            limits = (self._limits + 1e-6 * np.abs(self._limits))[:, None]
            while effort < searcher.count:
                distances = searcher.approximate(queries, self._k, effort, threads)[1]
                recalls = (distances <= limits).mean(1)  # By distance, so that ties count.
                if recalls.mean() - recalls.std() / np.sqrt(SAMPLE) >= recall:
                    break
                effort = effort * 11 // 10 + 1
            self._efforts[recall] = effort
        return self._efforts[recall]

    def _has_drifted(self, farthest: np.ndarray) -> bool:
        self._recent_total += float(farthest.sum(dtype=np.float64))
        self._recent_count += len(farthest)
        if self._recent_count < SAMPLE or len(self._limits) < SAMPLE:
            return False
        mean = self._recent_total / self._recent_count
        self._recent_total, self._recent_count = 0.0, 0
        limits = self._limits.astype(np.float64)
        return bool(abs(mean - limits.mean()) > DRIFT * limits.std() + 0.01 * abs(mean))
