"""Choose between walking and scanning, and spread the queries over threads."""

import math
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from numba import typeof

from pinthread.index.compiling import in_parallel
from pinthread.index.graph import NO_ROW, Graph
from pinthread.index.handle import handle_of
from pinthread.index.inputs import FAULTS, FLOAT32
from pinthread.index.results import scan, search_graph
from pinthread.index.sketches import FINE

Results = tuple[np.ndarray, np.ndarray]

ROWS_PER_EFFORT = 20
"""Scanning this many rows costs about as much as widening a walk by one."""
ONE_CALL = 64
"""Queries that are not worth cutting up."""
_ID = np.dtype(np.int64)


class Searcher:
    """Searches one state of a graph, or the part of it that a filter allows."""

    def __init__(self, graph: Graph, size: int, allowed: np.ndarray | None = None) -> None:
        """`size` counts the rows in use, and `allowed` has a flag for each row."""
        self.graph, self.allowed = graph, allowed
        self.count = size if allowed is None else int(allowed.sum())
        self._linked = self.count if len(graph.hubs) else 0
        self._share = self.count / max(size, 1)

    @cached_property
    def _walk(self) -> Callable[..., int]:
        """`search_graph` for this graph, without the microsecond that matching types takes."""
        given = handle_of(self.graph), self.allowed
        example = *given, np.empty((1, 1), np.float32), 1, 1, *_empty(1, 1)
        return partial(search_graph.compile(tuple(map(typeof, example))), *given)  # type: ignore[attr-defined]

    def approximate(self, queries: np.ndarray, k: int, effort: int, threads: int) -> Results:
        effort, needed = effort if effort > k else k, k
        if self.allowed is not None and self.count:
            # The list is widened until it should hold `effort` allowed rows. Far fewer than that
            # means that they lie away from the query, beyond what the walk has covered.
            effort, needed = math.ceil(effort / self._share), max(k, effort // 2)
        if effort * ROWS_PER_EFFORT >= self._linked:
            return self.exact(queries, k, threads)

        shape = len(queries), k
        ids, distances = np.empty(shape, _ID), np.empty(shape, FLOAT32)
        if shape[0] <= ONE_CALL:
            fault = self._walk(queries, effort, needed, ids, distances)
        else:
            fault = _spread(self._walk, queries, (effort, needed), ids, distances, threads)
        if fault:
            _refuse(fault)
            short = ids[:, 0] == NO_ROW
            ids[short], distances[short] = self.exact(queries[short], k, threads)
        return ids, distances

    def exact(self, queries: np.ndarray, k: int, threads: int) -> Results:
        rows = np.flatnonzero(self.graph.ids != NO_ROW if self.allowed is None else self.allowed)
        ids, distances = _empty(len(queries), min(k, self.count))
        _refuse(_spread(partial(scan, self.graph), queries, (rows,), ids, distances, threads))
        return ids, distances


def _spread(
    search: Callable[..., int],
    queries: np.ndarray,
    settings: tuple[object, ...],
    ids: np.ndarray,
    distances: np.ndarray,
    threads: int,
) -> int:
    """Search a part of the queries at a time, and return the gravest fault."""
    faults = []

    def work(part: slice) -> None:
        faults.append(search(queries[part], *settings, ids[part], distances[part]))

    in_parallel(work, len(queries), threads)
    return min(filter(None, faults), default=FINE)


def _empty(count: int, k: int) -> Results:
    return np.empty((count, k), _ID), np.empty((count, k), FLOAT32)


def _refuse(fault: int) -> None:
    if fault in FAULTS:
        raise ValueError(FAULTS[fault])
