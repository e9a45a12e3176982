"""Best-first search of the graph: the one loop behind every search and every insertion.

A search waits on memory far more than it computes. So several queries, each in a **lane**, advance
in rounds: each expands a node, and then all their neighbours are scored from one queue. Both loops
know which rows come next, and prefetch them. A query's result does not depend on the other lanes.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from pinthread.index.angle_test import estimate_edges, fill_table, table_size
from pinthread.index.compiling import inner, kernel
from pinthread.index.entries import STARTS, choose_starts
from pinthread.index.frontier import NO_KEY, Reach, admit, clear, first_unexpanded, tighten
from pinthread.index.graph import (
    CODES_AT,
    DEGREE,
    NO_ROW,
    Graph,
    distance_in,
    distance_to,
    edges_of,
    key_of,
    lookahead,
    resolution,
    row_in,
    sketch_of,
)
from pinthread.index.intrinsics import bit_count, bits_below, prefetch
from pinthread.index.sketches import to_sketch

LANES = 16

_STATE = np.dtype(
    [
        ("query", np.int64),  # NO_ROW when the lane is idle
        ("size", np.int64),  # of the list
        ("limit", np.int64),  # the key from which nodes stay out of the list
        ("cursor", np.int64),  # every key before it is expanded
        ("visiting", np.int64),  # the key to expand next, or NO_KEY
        ("end", np.int64),  # of its rows in the queue
        ("zero", np.float32),  # of the table
        ("gain", np.float32),
        ("blur", np.float32),  # see `distance_to`
    ],
    align=True,
)


class _Lanes(NamedTuple):
    """Each array down to `tables` has a row for each lane."""

    states: np.ndarray
    keys: np.ndarray  # see `frontier`
    seen: np.ndarray  # rows already scored, hashed; a collision only costs a second scoring
    sketches: np.ndarray
    tables: np.ndarray
    queue: np.ndarray  # the rows to score in this round, lane after lane
    sums: np.ndarray
    floats: np.ndarray
    work: np.ndarray
    reach: Reach
    tested: bool


@kernel
def walk(graph: Graph, points: np.ndarray, reach: Reach, tested: bool) -> np.ndarray:
    """For each point, the sorted keys of the nearest nodes that are found, and then NO_KEY.

    Unless edges are `tested`, every neighbour is scored.
    """
    count, width = min(LANES, len(points)), len(graph.centre)
    slots = 256
    while slots < (reach.least + reach.most) * (4 if tested else 32):
        slots *= 2
    lanes = _Lanes(
        np.empty(count, _STATE),
        np.empty((count, reach.most + DEGREE + 1), np.int64),
        np.empty((count, slots), np.int32),
        np.empty((count, width), np.int8),
        np.empty((count, table_size(graph)), np.uint8),
        np.empty(count * DEGREE, np.int32),
        np.empty(DEGREE, np.uint16),
        np.empty(256, np.float32),
        np.empty((2, width), np.float32),
        reach,
        tested,
    )
    found = np.empty((len(points), reach.most + 1), np.int64)
    _run(graph, lanes, points, found)
    return found


@inner
def _run(graph: Graph, lanes: _Lanes, points: np.ndarray, found: np.ndarray) -> None:
    """In each round, every lane queues some rows, scores them, and chooses its next visit."""
    states, queue, width = lanes.states, lanes.queue, len(graph.centre)
    sketches_ahead, edges_ahead = lookahead(width), lookahead(4 * CODES_AT + 2 * width) - 1
    for lane in range(len(states)):
        states[lane].query, states[lane].visiting = NO_ROW, NO_KEY
    started = finished = 0
    while finished < len(points):
        end = 0
        for lane in range(len(states)):
            state, start = states[lane], end
            ahead = row_in(states[min(lane + edges_ahead, len(states) - 1)].visiting)
            if state.query != NO_ROW:
                end += _expand(graph, lanes, lane, ahead, queue[end:])
            elif started < len(points):
                state.query = started
                started += 1
                end += _start(graph, lanes, lane, points[state.query], queue[end:])
            state.end = end
            for place in range(start, min(end, sketches_ahead)):
                prefetch(sketch_of(graph, queue[place]))

        start = 0
        for lane in range(len(states)):
            state, keys = states[lane], lanes.keys[lane]
            if state.query == NO_ROW:
                continue
            sketch, point = lanes.sketches[lane], points[state.query]
            for place in range(start, state.end):
                row, ahead = queue[place], queue[min(place + sketches_ahead, end - 1)]
                key = key_of(distance_to(graph, row, ahead, sketch, point, state.blur), row)
                if key < state.limit:
                    admit(keys, state, key)
            start = state.end
            tighten(keys, state, lanes.reach)
            state.visiting = first_unexpanded(keys, state)
            if state.visiting == NO_KEY:
                for place in range(state.size + 1):
                    found[state.query, place] = keys[place]
                state.query = NO_ROW
                finished += 1
            else:
                keys[state.cursor] |= 1
                if lane < edges_ahead or not lanes.tested:
                    _prefetch_edges(graph, row_in(state.visiting), lanes.tested)


@inner
def _start(graph: Graph, lanes: _Lanes, lane: int, point: np.ndarray, queue: np.ndarray) -> int:
    """Sketch the query, queue its first nodes, and return their number."""
    state, sketch, seen = lanes.states[lane], lanes.sketches[lane], lanes.seen[lane]
    in_range = to_sketch(graph, point, sketch, lanes.work)
    state.blur = resolution(graph) if in_range else np.inf
    for place in range(len(seen)):
        seen[place] = NO_ROW
    choose_starts(graph, sketch, queue)
    for row in queue[:STARTS]:
        seen[row & (len(seen) - 1)] = row
    if lanes.tested:
        state.zero, state.gain = fill_table(graph, sketch, lanes.tables[lane], lanes.floats)
    clear(lanes.keys[lane], state)
    return STARTS


@inner
def _expand(graph: Graph, lanes: _Lanes, lane: int, ahead: int, queue: np.ndarray) -> int:
    """Queue the visited node's neighbours that may belong in the list, and return their number."""
    state, seen = lanes.states[lane], lanes.seen[lane]
    row, distance = row_in(state.visiting), distance_in(state.visiting)
    block, tested = graph.blocks[row], lanes.tested and distance >= state.blur
    edges, estimates, last_slot = (1 << DEGREE) - 1, lanes.floats, len(seen) - 1
    if tested:
        table = lanes.tables[lane]
        estimate_edges(graph, row, ahead, table, state.zero, state.gain, lanes.sums, estimates)
        edges = bits_below(estimates, distance_in(state.limit) - distance)
    fresh = 0
    while edges:
        edge, edges = _lowest(edges)
        neighbour = np.int64(block[edge])
        fresh |= np.int64(seen[np.uint64(neighbour & last_slot)] != neighbour) << edge
    if tested and bit_count(fresh) > lanes.reach.per_visit:
        fresh = _least(fresh, estimates, lanes.reach.per_visit)

    # A neighbour that was left out is not marked as seen: another edge may yet pass it.
    count, likeliest = 0, NO_KEY
    while fresh:
        edge, fresh = _lowest(fresh)
        neighbour = np.int64(block[edge])
        queue[np.uint64(count)] = seen[np.uint64(neighbour & last_slot)] = neighbour
        likeliest = min(likeliest, key_of(distance + estimates[edge], neighbour))
        count += 1
    if len(lanes.states) == 1 and tested:  # No other lane hides the wait: guess the next visit.
        guess = min(likeliest, first_unexpanded(lanes.keys[lane], state))
        _prefetch_edges(graph, row_in(guess), True)
    return count


@inner
def _least(edges: int, estimates: np.ndarray, wanted: int) -> int:
    """The bits of the `wanted` edges with the least estimates; ties stay."""
    kept, rest = 0, edges
    while rest:
        edge, rest = _lowest(rest)
        kept |= np.int64(bit_count(bits_below(estimates, estimates[edge]) & edges) < wanted) << edge
    return kept


@inner
def _lowest(bits: int) -> tuple[np.uint64, int]:
    """The place of the lowest bit that is set, and the other bits."""
    return np.uint64(trailing_zeros(bits)), bits & (bits - 1)  # type: ignore[call-arg]


@inner
def _prefetch_edges(graph: Graph, row: int, tested: bool) -> None:
    edges = edges_of(graph, row)
    prefetch(edges if tested else edges[:DEGREE])
