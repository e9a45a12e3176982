"""Exact distances: for the few nodes that a walk found, or for every row."""

import numpy as np

from pinthread.index.compiling import inner, kernel
from pinthread.index.frontier import NO_KEY, adaptive_reach, fixed_reach
from pinthread.index.graph import (
    COSINE,
    INNER_PRODUCT,
    NO_ROW,
    PLAIN,
    Graph,
    distance_in,
    lookahead,
    point_distance,
    row_in,
)
from pinthread.index.handle import Handle
from pinthread.index.intrinsics import borrowed, prefetch
from pinthread.index.sketches import FINE, to_points
from pinthread.index.walk import walk

SHORT = 3
"""Beside the faults of `sketches`: some query met too few allowed rows, and has NO_ROW first."""
PIECE = 128
SCAN_ROWS = 64
"""Rows that stay in the cache while every query is compared with them."""


@kernel
def search_graph(
    handle: Handle,
    allowed: np.ndarray | None,
    queries: np.ndarray,
    effort: int,
    needed: int,
    ids: np.ndarray,
    distances: np.ndarray,
) -> int:
    """Fill in `ids` and `distances`, both (queries, k), and return FINE or a fault.

    `allowed` has a flag for each row. A query is SHORT unless its list has `needed` allowed rows.
    """
    graph = borrowed(handle.graph)
    points = np.empty((len(queries), graph.points.shape[1]), np.float32)
    fault = to_points(graph, queries, points, True)
    if fault:
        return fault
    reach = adaptive_reach(effort, ids.shape[1]) if allowed is None else fixed_reach(effort)
    found = walk(graph, points, reach, graph.routing != PLAIN)
    # The contenders of all queries make one queue, which overwrites the keys behind it.
    queue, ends = found.reshape(-1), np.zeros(len(queries) + 1, np.int64)
    for i in range(len(queries)):
        count = _contenders(graph, found[i], ids.shape[1], allowed, needed, queue[ends[i] :])
        ends[i + 1] = ends[i] + count
    queue = queue[: ends[-1]]
    for row in queue[: lookahead(4 * points.shape[1])]:
        prefetch(graph.points[row])
    outcome = FINE
    for i in range(len(queries)):
        count = ends[i + 1] - ends[i]
        _rank(graph, queries[i], points[i], queue[ends[i] :], count, allowed, ids[i], distances[i])
        outcome = outcome if count else SHORT
    return outcome


@inner
def _contenders(
    graph: Graph,
    keys: np.ndarray,
    k: int,
    allowed: np.ndarray | None,
    needed: int,
    rows: np.ndarray,
) -> int:
    """List the nodes that may be among the k nearest, given the rounding of sketches."""
    count = met = 0
    limit = np.inf
    for key in keys:
        if key == NO_KEY:
            break
        row, distance = row_in(key), distance_in(key)
        if _has_allowed(graph, row, allowed):
            met += 1
            if distance <= limit:
                rows[count] = row
                count += 1
                prefetch(graph.ids[row : row + 1])
                prefetch(graph.twins[row : row + 1])
            elif met >= needed:
                break
            if met == k:
                limit = distance + 2.5 * np.sqrt(distance)  # Three deviations; see `resolution`.
    return count if met >= needed else 0


@inner
def _has_allowed(graph: Graph, row: int, allowed: np.ndarray | None) -> bool:
    while row != NO_ROW and not _is_allowed(row, allowed):
        row = graph.twins[row]
    return row != NO_ROW


@inner
def _is_allowed(row: int, allowed: np.ndarray | None) -> bool:
    if allowed is None:
        return True
    return allowed[row]


@inner
def _rank(
    graph: Graph,
    query: np.ndarray,
    point: np.ndarray,
    queue: np.ndarray,
    count: int,
    allowed: np.ndarray | None,
    ids: np.ndarray,
    distances: np.ndarray,
) -> None:
    """Choose among the first `count` nodes of the queue, and their twins."""
    for place in range(len(ids)):
        ids[place], distances[place] = NO_ROW, np.inf
    for place in range(count):
        row, ahead = queue[place], queue[min(place + lookahead(4 * len(point)), len(queue) - 1)]
        distance = _true_distance(graph, query, point, row, ahead)
        while row != NO_ROW and distance < distances[-1]:
            if _is_allowed(row, allowed):
                _insert(ids, distances, graph.ids[row], distance)
            row = graph.twins[row]


@kernel
def scan(
    graph: Graph, queries: np.ndarray, rows: np.ndarray, ids: np.ndarray, distances: np.ndarray
) -> int:
    """The same as `search_graph`, exactly, among `rows`."""
    points = np.empty((len(queries), graph.points.shape[1]), np.float32)
    fault = to_points(graph, queries, points, True)
    if fault:
        return fault
    distances[:] = np.inf
    for start in range(0, len(rows), SCAN_ROWS):
        for i in range(len(queries)):
            _scan(
                graph, queries[i], points[i], rows[start : start + SCAN_ROWS], ids[i], distances[i]
            )
    return FINE


@inner
def _scan(
    graph: Graph,
    query: np.ndarray,
    point: np.ndarray,
    rows: np.ndarray,
    ids: np.ndarray,
    distances: np.ndarray,
) -> None:
    for row in rows:
        distance = _true_distance(graph, query, point, row, row)
        if distance < distances[-1]:
            _insert(ids, distances, graph.ids[row], distance)


@inner
def _true_distance(
    graph: Graph, query: np.ndarray, point: np.ndarray, row: int, ahead: int
) -> float:
    """Prefetches the point `ahead`, a piece at a time."""
    total = np.float32(0)
    for start in range(0, len(query), PIECE):
        prefetch(graph.points[ahead][start : start + PIECE])
        stored = graph.points[row][start : start + PIECE]
        if graph.metric == INNER_PRODUCT:
            total += _product(query[start : start + PIECE], stored)
        else:
            total += point_distance(stored, point[start:])
    if graph.metric == INNER_PRODUCT:
        return -total  # Adding the 1 now would round small products to a tie.
    return total * np.float32(0.5 if graph.metric == COSINE else 1)


@inner
def _product(x: np.ndarray, y: np.ndarray) -> float:
    total = np.float32(0)
    for i in range(len(x)):
        total += x[i] * y[i]
    return total


@inner
def _insert(ids: np.ndarray, distances: np.ndarray, id_: int, distance: float) -> None:
    place = len(ids) - 1
    while place and distances[place - 1] > distance:
        ids[place], distances[place] = ids[place - 1], distances[place - 1]
        place -= 1
    ids[place], distances[place] = id_, distance
