"""Grow and shrink a graph: the order in which the kernels of `linking` are called.

Rows are inserted in rounds, as in ParlayANN (Manohar et al., 2024). The rows of a round search the
graph as it was before it, in parallel, and only then are linked back.
"""

from collections.abc import Callable

import numpy as np

from pinthread.index import linking, sketches
from pinthread.index.angle_test import encode_edges
from pinthread.index.compiling import in_parallel
from pinthread.index.entries import with_entries
from pinthread.index.graph import DEGREE, NO_ROW, PLAIN, Graph

EFFORT = 200
ROUND_SHARE = 0.04
"""The rows of a round cannot see each other, so they are few beside those that came before."""
HEADROOM = 1.15
"""Of the sketches' range, so that later rows and queries seldom fall outside it."""


def insert(graph: Graph, start: int, end: int, threads: int) -> Graph:
    """Link the rows from `start` to `end`, whose points and ids are in place."""
    rng = np.random.default_rng(start)
    rows = np.arange(start, end)
    graph.twins[rows] = graph.cores[rows] = NO_ROW
    graph, rescaled = _sketch(graph, rows, threads)

    waiting = rng.permutation(rows)  # Sorted input would put near neighbours in one round.
    touched = []
    if not len(graph.hubs):
        first, waiting = waiting[:1], waiting[1:]
        graph.blocks[first, :DEGREE], graph.cores[first] = first, 0
        touched.append(first)
    if rescaled or not len(graph.hubs):
        graph = with_entries(graph, _nodes(graph, end), rng)
    done = 0
    while done < len(waiting):
        size = 1 + int(done * ROUND_SHARE)
        touched.append(_insert_round(graph, waiting[done : done + size], threads))
        before = end - len(waiting) + done
        done = min(done + size, len(waiting))
        if _era(before) != _era(end - len(waiting) + done):
            graph = with_entries(graph, _nodes(graph, end), rng)

    changed = np.unique(np.concatenate(touched))
    _fill(graph, changed, threads)
    _encode(graph, _nodes(graph, end) if rescaled else changed, threads)
    return graph


def mend(graph: Graph, end: int, threads: int) -> Graph:
    """Link around the rows whose ids were cleared, and wipe them. Some row must remain."""
    nodes = _nodes(graph, end)
    linking.detach_twins(graph, nodes[graph.twins[nodes] != NO_ROW])
    nodes = nodes[graph.ids[nodes] != NO_ROW]
    changed = nodes[linking.pointing_at_removed(graph, nodes)]
    _fill(graph, changed, threads)
    _encode(graph, changed, threads)
    unused = np.flatnonzero(graph.ids[:end] == NO_ROW)
    graph.blocks[unused], graph.points[unused], graph.cores[unused] = 0, 0, NO_ROW
    if (graph.ids[graph.entries] == NO_ROW).any():
        graph = with_entries(graph, nodes, np.random.default_rng(end))
    return graph


def reencode(graph: Graph, end: int, threads: int) -> None:
    """Write every edge's test again, after a change of routing."""
    _encode(graph, _nodes(graph, end), threads)


def _era(count: int) -> int:
    """The entries are chosen again whenever the graph has grown by half."""
    return int(np.log(max(count, 32)) / np.log(1.5))


def _nodes(graph: Graph, end: int) -> np.ndarray:
    return np.flatnonzero(graph.cores[:end] != NO_ROW)


def _sketch(graph: Graph, rows: np.ndarray, threads: int) -> tuple[Graph, bool]:
    """Sketch new rows. If they are out of range, move the range and sketch all rows again."""
    fits = len(graph.hubs) and _extent(graph, rows, threads) <= graph.step * sketches.SKETCH_RANGE
    if not fits:
        end = rows[-1] + 1
        rows = np.flatnonzero(graph.ids[:end] != NO_ROW)
        centre = np.zeros_like(graph.centre)
        centre[: graph.points.shape[1]] = graph.points[:end].sum(0, np.float64) / len(rows)
        graph = graph._replace(centre=centre)
        # A query for inner product lies up to 1.4 radii from the centre, and must be in range too.
        extent = max(_extent(graph, rows, threads), graph.radius * min(6 / len(centre) ** 0.5, 1.4))
        step = HEADROOM * extent / sketches.SKETCH_RANGE
        graph = graph._replace(step=max(step, 1e-20))
    _each(sketches.write_sketches, graph, rows, threads)
    return graph, not fits


def _extent(graph: Graph, rows: np.ndarray, threads: int) -> float:
    found: list[float] = []
    _each(lambda *given: found.append(sketches.largest_coordinate(*given)), graph, rows, threads)
    return max(found)


def _insert_round(graph: Graph, rows: np.ndarray, threads: int) -> np.ndarray:
    """Returns the nodes whose cores have changed."""
    originals = np.empty_like(rows)
    in_parallel(
        lambda p: linking.link_new(graph, rows[p], originals[p], EFFORT),
        len(rows),
        threads,
        32,
    )
    is_twin = originals != NO_ROW
    linking.attach_twins(graph, rows[is_twin], originals[is_twin])

    rows = rows[~is_twin]
    chosen = graph.blocks[rows, :DEGREE].astype(np.int64)
    edges = np.sort((chosen << 32 | rows[:, None])[chosen != rows[:, None]])
    sources = edges & 0xFFFFFFFF
    bounds = np.flatnonzero(np.diff(edges >> 32, prepend=-1, append=-1))
    starts, ends = bounds[:-1], bounds[1:]
    targets = edges[starts] >> 32

    def link_back(part: slice) -> None:
        linking.link_back(graph, targets[part], starts[part], ends[part], sources)

    in_parallel(link_back, len(targets), threads, 512)
    return np.concatenate([rows, targets])


def _fill(graph: Graph, rows: np.ndarray, threads: int) -> None:
    neighbours, cores = np.empty((len(rows), DEGREE), np.uint32), np.empty(len(rows), np.int8)
    in_parallel(lambda p: linking.fill(graph, rows[p], neighbours[p], cores[p]), len(rows), threads)
    graph.blocks[rows, :DEGREE], graph.cores[rows] = neighbours, cores


def _encode(graph: Graph, rows: np.ndarray, threads: int) -> None:
    if graph.routing != PLAIN:
        _each(encode_edges, graph, rows, threads)


def _each(
    work: Callable[[Graph, np.ndarray], object], graph: Graph, rows: np.ndarray, threads: int
) -> None:
    in_parallel(lambda part: work(graph, rows[part]), len(rows), threads, 256)
