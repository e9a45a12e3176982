"""Choose between walking and scanning, and spread the queries over threads."""

import math
from functools import cached_property

import numpy as np

from pinthread.index.compiling import in_parallel
from pinthread.index.graph import NO_ROW, Graph
from pinthread.index.handle import Handle, handle_of
from pinthread.index.inputs import FAULTS
from pinthread.index.results import SHORT, scan, search_graph

Results = tuple[np.ndarray, np.ndarray]

ROWS_PER_EFFORT = 20
"""Scanning this many rows costs about as much as widening a walk by one."""
ONE_CALL = 64
"""Queries that are not worth cutting up."""


class Searcher:
    """Searches one state of a graph, or the part of it that a filter allows."""

    def __init__(self, graph: Graph, size: int, allowed: np.ndarray | None = None) -> None:
        """`size` counts the rows in use, and `allowed` has a flag for each row."""
        self.graph, self.allowed = graph, allowed
        self.count = size if allowed is None else int(allowed.sum())
        self._is_linked = len(graph.hubs) > 0
        self._share = self.count / max(size, 1)

    @cached_property
    def _handle(self) -> Handle:
        return handle_of(self.graph)

    def approximate(self, queries: np.ndarray, k: int, effort: int, threads: int) -> Results:
        effort = needed = max(effort, k)
        if self.allowed is None:
            needed = k
        elif self.count:
            # The list is widened until it should hold `effort` allowed rows. Far fewer than that
            # means that they lie away from the query, beyond what the walk has covered.
            effort, needed = math.ceil(effort / self._share), max(k, effort // 2)
        if effort * ROWS_PER_EFFORT >= self.count or not self._is_linked:
            return self.exact(queries, k, threads)

        ids, distances = _empty(len(queries), k)
        if len(queries) <= ONE_CALL:
            faults = [
                search_graph(self._handle, queries, effort, self.allowed, needed, ids, distances)
            ]
        else:
            faults = []

            def search(part: slice) -> None:
                given = self._handle, queries[part], effort, self.allowed, needed
                faults.append(search_graph(*given, ids[part], distances[part]))

            in_parallel(search, len(queries), threads, ONE_CALL)
        if any(faults):
            _refuse(faults)
            short = ids[:, 0] == NO_ROW
            ids[short], distances[short] = self.exact(queries[short], k, threads)
        return ids, distances

    def exact(self, queries: np.ndarray, k: int, threads: int) -> Results:
        rows = np.flatnonzero(self.graph.ids != NO_ROW if self.allowed is None else self.allowed)
        ids, distances = _empty(len(queries), min(k, self.count))
        faults = []

        def search(part: slice) -> None:
            faults.append(scan(self.graph, queries[part], rows, ids[part], distances[part]))

        in_parallel(search, len(queries), threads)
        _refuse(faults)
        return ids, distances


def _empty(count: int, k: int) -> Results:
    return np.empty((count, k), np.int64), np.empty((count, k), np.float32)


def _refuse(faults: list[int]) -> None:
    for fault in faults:
        if fault and fault != SHORT:
            raise ValueError(FAULTS[fault])
