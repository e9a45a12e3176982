"""The public `Index`: it owns the graph, and keeps ids and rows in step."""

import os
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from pinthread.index import building, storage
from pinthread.index.allocation import empty_graph, resized, unlinked
from pinthread.index.calibration import Calibration
from pinthread.index.compiling import thread_count
from pinthread.index.graph import (
    COSINE,
    FOUR_BIT,
    INNER_PRODUCT,
    L2,
    NO_ROW,
    PAPER,
    PLAIN,
    ROW_ARRAYS,
    Graph,
)
from pinthread.index.inputs import FAULTS, as_ids, as_vectors, positive
from pinthread.index.instructions import native
from pinthread.index.references import reference_vectors
from pinthread.index.searching import Results, Searcher
from pinthread.index.sketches import to_points

Metric = Literal["l2", "cosine", "ip"]
Routing = Literal["ks2", "antipodal", "cross-polytope", "plain"]

METRICS = {"l2": L2, "cosine": COSINE, "ip": INNER_PRODUCT}
ROUTINGS = {"ks2": FOUR_BIT, "antipodal": PAPER, "cross-polytope": PAPER, "plain": PLAIN}
MAX_DIM = 65_000
"""Beyond this, a distance between sketches overflows 32 bits."""
MAX_ROWS = 2**31 - 1
DEFAULT_EFFORT = 64
MAX_LENGTH_RATIO = 20
"""For inner product. If a few vectors are this much longer than most, the others crowd at the pole
of the sphere, where no walk tells them apart. No graph is then built, and all are scanned."""
REBUILD_SHARE = 0.25
"""When this share of the rows has been removed, the graph is built anew instead of mended."""


class Index:
    """Nearest neighbours among float vectors. Distances are hnswlib's.

    Any number of threads may search at once, but not while another adds or removes.
    """

    def __init__(self, dim: int, metric: Metric = "l2") -> None:
        self.dim = positive("dim", dim)
        if self.dim > MAX_DIM:
            raise ValueError(f"dim must be at most {MAX_DIM}, not {dim}.")
        if str(metric) not in METRICS:
            raise ValueError(f"metric must be l2, cosine or ip, not {metric!r}.")
        self.metric = metric
        self._next_id = 0
        self._writing = threading.RLock()
        self._adopt(empty_graph(self.dim, METRICS[metric]), 0, 0)

    def __len__(self) -> int:
        return self._searcher.count

    @property
    def ids(self) -> np.ndarray:
        """The ids in the index, in no particular order."""
        return np.asarray(self._graph.ids[self._in_use()])

    def add(self, vectors: Any, ids: Any = None, threads: int | None = None) -> np.ndarray:
        """Add vectors (n, dim), on all cores by default. Returns their ids.

        Without `ids`, they count on from the highest that the index has ever held.
        """
        vectors, threads = as_vectors(vectors, self.dim), _threads(threads)
        with self._writing:
            new_ids, graph = self._new_ids(ids, len(vectors)), self._graph
            if not len(vectors):
                return new_ids
            if self.metric == "ip" and (longest := float(_lengths(vectors).max())) > graph.radius:
                # A larger sphere moves every point, so leave room for the next long vector.
                graph = graph._replace(radius=longest * (1.25 if len(self) else 1))
            points = _points(graph, vectors)
            if graph is self._graph and len(graph.hubs):
                self._append(graph, self._end, len(self), points, new_ids, threads)
            else:
                self._rebuild(graph, self._in_use(), threads, points, new_ids)
            self._next_id = max(self._next_id, int(new_ids.max()) + 1)
            return new_ids

    def remove(self, ids: Any, threads: int | None = None) -> None:
        """Erase vectors. It costs one pass over the index, so remove many in one call."""
        ids, threads = _distinct(as_ids(ids)), _threads(threads)
        with self._writing:
            graph, end = self._graph, self._end
            rows = np.flatnonzero(np.isin(graph.ids[:end], ids))
            if len(rows) < len(ids):
                raise ValueError(f"The id {np.setdiff1d(ids, graph.ids)[0]} is not in the index.")
            left = len(self) - len(rows)
            kept = np.setdiff1d(self._in_use(), rows)
            if self.metric == "ip" and len(kept):
                longest = float(_lengths(graph.points[:end, :-1])[kept].max())
                graph = graph._replace(radius=longest) if 2 * longest < graph.radius else graph
            if left < (1 - REBUILD_SHARE) * end or graph is not self._graph or not len(graph.hubs):
                self._rebuild(graph, kept, threads)
            elif len(rows):
                graph.ids[rows] = NO_ROW
                self._adopt(unlinked(graph), end, left)
                self._adopt(building.mend(graph, end, threads), end, left)

    def search(
        self,
        queries: Any,
        k: int = 10,
        effort: int | None = None,
        threads: int | None = 1,
        *,
        recall: float | None = None,
        allowed: Any = None,
    ) -> Results:
        """The ids and distances of each query's nearest, both (queries, k), nearest first.

        Give `effort`, the width of the search, or the `recall` that it should reach on average.
        Only `allowed` ids are returned, if given. Fewer than k matches give fewer columns.
        """
        queries, searcher = as_vectors(queries, self.dim), self._searcher
        try:
            k, effort, threads = _search_settings(k, effort, recall, threads)
        except TypeError as error:
            raise ValueError("k, effort, recall and threads must each be one number.") from error
        if allowed is not None:
            flags = np.isin(searcher.graph.ids, as_ids(allowed))
            searcher = Searcher(searcher.graph, len(self), flags)
        if recall is None:
            found = searcher.approximate(queries, k, effort, threads)
        elif recall == 1 or searcher.count <= k:
            found = searcher.exact(queries, k, threads)
        else:  # What was learnt under one filter says nothing of another, so it is not kept.
            kept = self._calibrations if allowed is None else {}
            found = kept.setdefault(k, Calibration(k)).search(searcher, queries, recall, threads)
        return (found[0], found[1] + 1) if self.metric == "ip" else found

    def route_by(self, routing: Routing, threads: int | None = None) -> None:
        """Test edges another way, on the same graph. The default, "ks2", is the fastest.

        "antipodal" and "cross-polytope" are the paper's KS2, with 256 reference vectors of that
        kind. "plain" has no test.
        """
        if routing not in ROUTINGS:
            raise ValueError(f"routing must be one of {', '.join(ROUTINGS)}, not {routing!r}.")
        with self._writing:
            graph = self._graph._replace(routing=ROUTINGS[routing])
            if routing == "antipodal" or routing == "cross-polytope":
                references = reference_vectors(routing, 256, 16, np.random.default_rng(0))
                graph = graph._replace(references=references.T.copy())
            building.reencode(graph, self._end, _threads(threads))
            self._adopt(graph, self._end, len(self))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file, atomically."""
        with self._writing:
            if os.name == "nt":  # Windows cannot replace a file that is mapped.
                self._adopt(resized(self._graph, self._end, self._end), self._end, len(self))
            fields = self._graph._asdict()
            del fields["native"]
            arrays = {name: x for name, x in fields.items() if isinstance(x, np.ndarray)}
            numbers = {name: x for name, x in fields.items() if name not in arrays}
            arrays |= {name: arrays[name][: self._end] for name in ROW_ARRAYS}
            settings = {"dim": self.dim, "metric": self.metric, "next_id": self._next_id}
            storage.write(Path(path), settings | {"graph": numbers}, arrays)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Map a saved index into memory. Changing it does not change the file."""
        settings, arrays = storage.read(Path(path))
        index = cls(settings["dim"], settings["metric"])
        index._next_id = settings["next_id"]
        graph = Graph(**(settings["graph"] | arrays), native=native())
        index._adopt(graph, len(graph.ids), int((graph.ids != NO_ROW).sum()))
        return index

    def __getstate__(self) -> tuple[object, ...]:
        return self.dim, self.metric, self._next_id, self._graph, self._end

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.dim, self.metric, self._next_id, graph, end = state
        self._writing = threading.RLock()
        graph = resized(graph, end, end)._replace(native=native())
        self._adopt(graph, end, int((graph.ids != NO_ROW).sum()))

    def _adopt(self, graph: Graph, end: int, size: int) -> None:
        """`end` rows have been used, and `size` of them still are."""
        self._graph, self._end = graph, end
        self._searcher = Searcher(graph, size)
        self._calibrations: dict[int, Calibration] = {}

    def _in_use(self) -> np.ndarray:
        return np.flatnonzero(self._graph.ids != NO_ROW)

    def _new_ids(self, given: Any, count: int) -> np.ndarray:
        if self._end + count > MAX_ROWS:
            raise ValueError(f"An index holds at most {MAX_ROWS} vectors.")
        if given is None:
            if self._next_id + count > 2**63:
                raise ValueError("There are no higher ids left; give them with `ids`.")
            return np.arange(self._next_id, self._next_id + count, dtype=np.int64)
        ids = _distinct(as_ids(given))
        if len(ids) != count:
            raise ValueError(f"There are {count} vectors but {len(ids)} ids.")
        old = ids[ids < self._next_id]
        if len(old) and len(taken := old[np.isin(old, self._graph.ids)]):
            raise ValueError(f"The id {taken[0]} is already in the index.")
        return ids

    def _append(
        self, graph: Graph, start: int, size: int, points: np.ndarray, ids: np.ndarray, threads: int
    ) -> None:
        end = start + len(ids)
        if end > len(graph.ids):
            graph = resized(graph, start, max(end, start * 3 // 2))
        if graph is self._graph:
            self._adopt(unlinked(graph), start, size)
        graph.points[start:end], graph.ids[start:end] = points, ids
        if self.metric == "ip" and not start:
            lengths = _lengths(points[:, :-1])
            if graph.radius > MAX_LENGTH_RATIO * np.quantile(lengths, 0.9):
                return self._adopt(graph, end, len(ids))
        try:
            self._adopt(building.insert(graph, start, end, threads), end, size + len(ids))
        except BaseException:
            graph.ids[start:end] = NO_ROW
            raise

    def _rebuild(self, graph: Graph, rows: np.ndarray, threads: int, *more: np.ndarray) -> None:
        """Start again from the vectors in `rows`, and `more` points and ids."""
        points, ids = graph.points[rows], graph.ids[rows]
        if self.metric == "ip":
            points = _points(graph, np.ascontiguousarray(points[:, :-1]))
        if more and len(rows):
            points, ids = np.concatenate([points, more[0]]), np.concatenate([ids, more[1]])
        elif more:
            points, ids = more
        empty = unlinked(resized(graph, 0, 0))
        if len(ids):
            self._append(empty, 0, 0, points, ids, threads)
        else:
            self._adopt(empty, 0, 0)


def _points(graph: Graph, vectors: np.ndarray) -> np.ndarray:
    points = np.empty((len(vectors), graph.points.shape[1]), np.float32)
    if fault := to_points(graph, vectors, points, False):
        raise ValueError(FAULTS[fault])
    return points


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(np.sqrt(np.einsum("nd,nd->n", vectors, vectors, dtype=np.float64)))


def _distinct(ids: np.ndarray) -> np.ndarray:
    ordered = np.sort(ids)
    if len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
        raise ValueError(f"The id {repeated[0]} is given twice.")
    return ids


@lru_cache(typed=True)  # The checks would take a twentieth of a lone search.
def _search_settings(
    k: int, effort: int | None, recall: float | None, threads: int | None
) -> tuple[int, int, int]:
    if recall is not None and (effort is not None or not 0 < recall <= 1):
        raise ValueError("Give either an effort, or a recall above 0 and at most 1.")
    effort = DEFAULT_EFFORT if effort is None else positive("effort", effort)
    return positive("k", k), effort, _threads(threads)


def _threads(threads: int | None) -> int:
    return thread_count() if threads is None else positive("threads", threads)
