"""Choose the effort that gives a wanted recall.

An effort that was fitted on the indexed vectors is too low for queries unlike them, such as
questions against passages. So it is fitted on the caller's own queries. The first ones are
answered exactly and kept as a sample, and the sample is taken again when the queries drift: when
their distances move, or when an audit, a much wider search for a few of them, finds too much more.
"""

import threading

import numpy as np

from pinthread.index.searching import Results, Searcher

SAMPLE = 200
DRIFT = 0.6
"""Standard deviations by which the distance to the kth neighbour must move, on average."""
AUDIT_EVERY = 32
AUDIT_SLACK = 0.02
"""A shortfall in recall that does not count towards a new sample."""


class Calibration:
    """For one k, and one state of the index."""

    def __init__(self, k: int) -> None:
        self._k = k
        self._lock = threading.Lock()
        self._debt, self._until_audit = 0.0, 0
        self._forget()

    def search(
        self, searcher: Searcher, queries: np.ndarray, recall: float, threads: int
    ) -> Results:
        with self._lock:
            wanted = SAMPLE - len(self._sample)
            if len(queries) <= wanted:
                return self._learn(searcher, queries, threads)
            if wanted:
                rows = {query.tobytes(): row for row, query in enumerate(queries)}
                fresh = [row for query, row in rows.items() if query not in self._sample]
                chosen = np.random.default_rng(0).permutation(np.array(fresh, int))[:wanted]
                self._learn(searcher, queries[chosen], threads)
            effort, spread = self._effort(searcher, recall, threads)
            audited = slice(self._until_audit, None, AUDIT_EVERY)
            self._until_audit = (self._until_audit - len(queries)) % AUDIT_EVERY
        ids, distances = searcher.approximate(queries, self._k, effort, threads)
        if wanted:
            return ids, distances
        shortfalls = np.empty(0)
        if len(few := queries[audited].copy()):
            limits = searcher.approximate(few, self._k, 3 * effort, threads)[1][:, -1]
            shortfalls = recall - AUDIT_SLACK - _recalls(distances[audited], limits)
        with self._lock:
            for shortfall in shortfalls:  # Page's cumulative sum, which forgives a chance miss.
                self._debt = max(self._debt + shortfall, 0)
            if self._debt < 1 + 80 * spread**2 and not self._has_drifted(distances[:, -1]):
                return ids, distances
            self._forget()
        return self.search(searcher, queries, recall, threads)

    def _forget(self) -> None:
        self._sample: dict[bytes, float] = {}  # The true distance to each query's kth neighbour.
        self._efforts: dict[float, tuple[int, float]] = {}
        self._recent_total, self._recent_count = 0.0, 0
        self._debt = 0.0

    def _learn(self, searcher: Searcher, queries: np.ndarray, threads: int) -> Results:
        ids, distances = searcher.exact(queries, self._k, threads)
        self._sample.update(zip(map(np.ndarray.tobytes, queries), distances[:, -1], strict=True))
        self._efforts.clear()
        return ids, distances

    def _effort(self, searcher: Searcher, recall: float, threads: int) -> tuple[int, float]:
        """The least effort whose recall is a standard error above the aim.

        With it comes the standard deviation of one query's recall.
        """
        if recall not in self._efforts:
            queries = np.array([np.frombuffer(query, np.float32) for query in self._sample])
            limits, effort = np.array(list(self._sample.values())), self._k
            while True:
                recalls = _recalls(
                    searcher.approximate(queries, self._k, effort, threads)[1], limits
                )
                if recalls.mean() - recalls.std() / np.sqrt(len(limits)) >= recall:
                    break
                effort += 1 + effort // 16  # In the end the search is exact.
            self._efforts[recall] = effort, float(recalls.std())
        return self._efforts[recall]

    def _has_drifted(self, farthest: np.ndarray) -> bool:
        self._recent_total += float(farthest.sum(dtype=np.float64))
        self._recent_count += len(farthest)
        if self._recent_count < SAMPLE or len(self._sample) < SAMPLE:
            return False
        mean = self._recent_total / self._recent_count
        self._recent_total, self._recent_count = 0.0, 0
        limits = np.array(list(self._sample.values()), np.float64)
        return bool(abs(mean - limits.mean()) > DRIFT * limits.std() + 0.01 * abs(mean))


def _recalls(distances: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """Of each query. By distance, so that ties count."""
    return np.asarray((distances <= (limits + 1e-6 * np.abs(limits))[:, None]).mean(1))
