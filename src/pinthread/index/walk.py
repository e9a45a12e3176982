"""Best-first search of the graph: the one loop behind every search and every insertion.

A search waits on memory far more than it computes. So a visit is cut in two, and each half ends by
prefetching what the next will read. Several queries, each in a **lane**, take turns, and one's
memory arrives while the others work.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from pinthread.index.angle_test import fill_table, passing_edges, table_size
from pinthread.index.compiling import inner, kernel
from pinthread.index.entries import nearest_of
from pinthread.index.graph import (
    DEGREE,
    NO_ROW,
    Graph,
    distance_in,
    distance_to,
    edges_of,
    key_of,
    resolution,
    row_in,
    sketch_of,
)
from pinthread.index.intrinsics import prefetch, shift_up
from pinthread.index.sketches import to_sketch

LANES = 8
NO_KEY = np.int64(0x7F800000) << 32
"""Infinitely far: fills the places in a list that no node has taken."""

_STATE = np.dtype(
    [
        ("query", np.int64),  # NO_ROW when the lane is idle
        ("cursor", np.int64),  # every key before it is expanded
        ("visiting", np.int64),  # the key to expand next, or NO_KEY
        ("waiting", np.int64),  # neighbours that are yet to be scored
        ("zero", np.float32),  # of the table
        ("gain", np.float32),
        ("blur", np.float32),  # see `distance_to`
    ],
    align=True,
)


class _Lanes(NamedTuple):
    """Each array but the last two has a row for each lane."""

    states: np.ndarray
    keys: np.ndarray  # the nearest nodes so far, sorted
    seen: np.ndarray  # rows already scored, hashed; a collision only costs a second scoring
    waiting: np.ndarray
    sketches: np.ndarray
    tables: np.ndarray
    sums: np.ndarray
    work: np.ndarray


@kernel
def walk(graph: Graph, points: np.ndarray, effort: int, tested: bool) -> np.ndarray:
    """The sorted keys of the `effort` nearest nodes that are found for each point.

    Unless edges are `tested`, every neighbour is scored.
    """
    count, width = min(LANES, len(points)), len(graph.centre)
    slots = 256
    while slots < effort * (16 if tested else 64):
        slots *= 2
    lanes = _Lanes(
        np.empty(count, _STATE),
        np.empty((count, effort), np.int64),
        np.empty((count, slots), np.int32),
        np.empty((count, DEGREE + 1), np.int32),
        np.empty((count, width), np.int8),
        np.empty((count, table_size(graph)), np.uint8),
        np.empty(DEGREE, np.uint16),
        np.empty((2, width), np.float32),
    )
    found = np.empty((len(points), effort), np.int64)
    _run(graph, lanes, points, found, tested)
    return found


@inner
def _run(graph: Graph, lanes: _Lanes, points: np.ndarray, found: np.ndarray, tested: bool) -> None:
    count = len(lanes.states)
    for lane in range(count):
        lanes.states[lane].query, lanes.states[lane].visiting = NO_ROW, NO_KEY
    started = finished = 0
    lane = 0
    while finished < len(points):
        state = lanes.states[lane]
        if state.query == NO_ROW and started < len(points):
            state.query = started
            started += 1
            _start(graph, lanes, lane, points[state.query], tested)
        elif state.visiting != NO_KEY:
            _expand(graph, lanes, lane, tested)
            if count == 1:  # No other lane hides the wait, so choose before the scores are in.
                _choose(graph, lanes.keys[lane], state, tested)

        # The other half of a visit is done for the opposite lane, to keep the loads even.
        opposite = lane + count // 2 - (count if lane + count // 2 >= count else 0)
        state, keys = lanes.states[opposite], lanes.keys[opposite]
        if state.query != NO_ROW:
            _score(graph, lanes, opposite, points[state.query])
            if state.visiting == NO_KEY and not _choose(graph, keys, state, tested):
                for place in range(found.shape[1]):
                    found[state.query, place] = keys[place]
                state.query = NO_ROW
                finished += 1
        lane = lane + 1 if lane + 1 < count else 0


@inner
def _start(graph: Graph, lanes: _Lanes, lane: int, point: np.ndarray, tested: bool) -> None:
    """Sketch the query, and line up the entries at its nearest hub to be scored."""
    state, sketch = lanes.states[lane], lanes.sketches[lane]
    in_range = to_sketch(graph, point, sketch, lanes.work)
    state.blur = resolution(graph) if in_range else np.inf
    entries = graph.entries[nearest_of(graph.hubs, sketch)]
    for place in range(len(entries)):
        lanes.waiting[lane, place] = entries[place]
        prefetch(sketch_of(graph, entries[place]))
    state.cursor, state.waiting = 0, len(entries)
    if tested:
        state.zero, state.gain = fill_table(graph, sketch, lanes.tables[lane])
    keys, seen = lanes.keys[lane], lanes.seen[lane]
    for place in range(len(keys)):
        keys[place] = NO_KEY
    for place in range(len(seen)):
        seen[place] = NO_ROW


@inner
def _expand(graph: Graph, lanes: _Lanes, lane: int, tested: bool) -> None:
    """Line up the visited node's neighbours that may belong in the list."""
    state, seen, waiting = lanes.states[lane], lanes.seen[lane], lanes.waiting[lane]
    row, distance = row_in(state.visiting), distance_in(state.visiting)
    edges = (1 << DEGREE) - 1
    if tested and distance >= state.blur:
        room = distance_in(lanes.keys[lane, -1]) - distance
        table = lanes.tables[lane]
        edges = passing_edges(graph, row, table, state.zero, state.gain, room, lanes.sums)
    # A neighbour that failed is not marked as seen: another edge may yet pass it.
    count = 0
    while edges:
        neighbour = np.int64(graph.blocks[row, np.uint64(trailing_zeros(edges))])  # type: ignore[call-arg]
        edges &= edges - 1
        slot = np.uint64(neighbour & (len(seen) - 1))
        waiting[np.uint64(count)] = neighbour
        count += seen[slot] != neighbour
        seen[slot] = neighbour
    for place in range(count):
        prefetch(sketch_of(graph, waiting[place]))
    state.waiting, state.visiting = count, NO_KEY


@inner
def _score(graph: Graph, lanes: _Lanes, lane: int, point: np.ndarray) -> None:
    """Put the waiting neighbours into the list, where they are near enough."""
    state, keys = lanes.states[lane], lanes.keys[lane]
    for row in lanes.waiting[lane, : state.waiting]:
        key = key_of(distance_to(graph, row, lanes.sketches[lane], point, state.blur), row)
        if key < keys[-1]:
            place = place_for(keys, key)
            if keys[place] >> 1 != key >> 1:
                shift_up(keys[place:])
                keys[place] = key
                state.cursor = min(state.cursor, place)
    state.waiting = 0


@inner
def _choose(graph: Graph, keys: np.ndarray, state: Any, tested: bool) -> bool:
    """Take the nearest node that is not yet expanded, if there is one."""
    cursor = state.cursor
    while cursor < len(keys) and keys[cursor] & 1:
        cursor += 1
    state.cursor = cursor
    if cursor == len(keys) or keys[cursor] == NO_KEY:
        return False
    state.visiting = keys[cursor]
    keys[cursor] |= 1
    edges = edges_of(graph, row_in(state.visiting))
    prefetch(edges if tested else edges[:DEGREE])
    return True


@inner
def place_for(keys: np.ndarray, key: int) -> int:
    """The first place whose key is not smaller; the last one must not be. Has no branches."""
    place, span = 0, len(keys)
    while span > 1:
        half = span >> 1
        place += half & -np.int64(keys[np.uint64(place + half - 1)] < key)
        span -= half
    return place
