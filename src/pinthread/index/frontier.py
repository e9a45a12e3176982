"""The nearest nodes that a walk has met, and how far past them it looks.

HNSW keeps `ef` nodes for every query, which is too many for most queries and too few for some. We
keep those within a ratio of the kth nearest, after Al-Jazzazi et al., "Distance Adaptive Beam
Search" (2025). Our change is to bound their number on both sides, since the ratio says little where
all distances are alike or the kth is zero.

A list is the first `size` of a lane's keys, sorted, and then NO_KEY.
"""

from typing import Any, NamedTuple

import numpy as np

from pinthread.index.compiling import inner
from pinthread.index.graph import DEGREE, distance_in, key_of
from pinthread.index.intrinsics import shift_up

NO_KEY = np.int64(0x7F800000) << 32
"""Infinitely far, and naming row 0, which is safe to prefetch."""
SPREAD = 8
"""A list may grow this many times longer than the effort."""


class Reach(NamedTuple):
    least: int  # nodes in the list, however far they are
    most: int
    rank: int  # between those bounds, it ends at `ratio` times the distance of this nearest
    ratio: float
    per_visit: int  # neighbours to score; other edges can lead to the rest


@inner
def fixed_reach(effort: int) -> Reach:
    return Reach(effort, effort, effort, np.float32(1), DEGREE)


@inner
def adaptive_reach(effort: int, k: int) -> Reach:
    """At least as wide as the same `ef`. The constants were tuned on the benchmark's four sets."""
    rank = min(effort, max(k, 10))  # The distance to a nearer one varies too much.
    ratio = np.float32(1 + 0.17 * np.log(effort / rank))
    return Reach(effort, effort * SPREAD, rank, ratio, 4 + effort // 6)


@inner
def clear(keys: np.ndarray, state: Any) -> None:
    keys[0] = state.limit = NO_KEY
    state.size = state.cursor = 0


@inner
def admit(keys: np.ndarray, state: Any, key: int) -> None:
    """Insert a key that is below the limit, unless it is there. `keys` has room for one more."""
    place = place_for(keys[: state.size + 1], key)
    if keys[place] >> 1 != key >> 1:
        state.size += 1
        shift_up(keys[place : state.size + 1])
        keys[place] = key
        state.cursor = min(state.cursor, place)


@inner
def tighten(keys: np.ndarray, state: Any, reach: Reach) -> None:
    """Lower the limit after some keys were admitted, and drop those beyond it."""
    if state.size >= reach.least:
        by_ratio = key_of(distance_in(keys[reach.rank - 1]) * reach.ratio, 0)
        limit = max(by_ratio, keys[reach.least - 1])
        size = min(state.size, reach.most)
        while keys[size - 1] > limit:
            size -= 1
        state.limit = keys[size - 1] if size == reach.most else limit
        keys[size], state.size = NO_KEY, size


@inner
def first_unexpanded(keys: np.ndarray, state: Any) -> int:
    """Move the cursor to that key and return it; NO_KEY if there is none."""
    cursor = min(state.cursor, state.size)
    while keys[cursor] & 1:
        cursor += 1
    state.cursor = cursor
    return keys[cursor]


@inner
def place_for(keys: np.ndarray, key: int) -> int:
    """The first place whose key is not smaller; the last one must not be. Has no branches."""
    place, span = 0, len(keys)
    while span > 1:
        half = span >> 1
        gap = np.uint64(keys[np.uint64(place + half - 1)]) - np.uint64(key)
        place += half & np.int64(gap) >> 63
        span -= half
    return place
