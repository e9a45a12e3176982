"""Choose each node's neighbours.

A node's first neighbours are its **core**, chosen by the relative neighbourhood rule as in HNSW:
no edge to a node that a nearer neighbour is closer to. That leaves about half the slots free. A
test of 32 edges costs no more than one of 16, so the rest are filled under a looser rule.

For inner product, a query lies far from every point, and edges between near points lead it nowhere.
So half of a core, and all of the filling, are chosen **by product**, as in ip-NSW (Morozov and
Babenko, 2018). The other half keeps short vectors within reach.

A kernel here writes only the rows that it is given, and reads none that another thread writes.
So there are no locks, and the graph is the same on any number of threads.
"""

import numpy as np

from pinthread.index.compiling import inner, kernel
from pinthread.index.frontier import NO_KEY, fixed_reach, place_for
from pinthread.index.graph import (
    DEGREE,
    INNER_PRODUCT,
    NO_ROW,
    Graph,
    distance_between,
    distance_in,
    key_of,
    point_distance,
    row_in,
    sketch_of,
)
from pinthread.index.intrinsics import borrowed, prefetch, shift_up
from pinthread.index.walk import walk

NEW_CORE = 20
"""A new node leaves the rest of its slots for the nodes that will choose it."""
LEAST_CORE = 8
"""A node at the centre of the data is nearer to all others than they are to each other. By the rule
alone it would be everyone's only neighbour, and its own slots would reach few of them."""
FILL_CANDIDATES = 96
LOOSE = 1.25
"""A filling edge is dropped only if a neighbour is this many times closer to its end, squared."""


@kernel
def link_new(graph: Graph, rows: np.ndarray, originals: np.ndarray, effort: int) -> None:
    """Give each new row a core. If it repeats a node's point, name that in `originals` instead."""
    graph = borrowed(graph)
    # Edges go untested, since they are encoded only when they have stopped changing.
    found = walk(graph, graph.points[rows], fixed_reach(effort), False)
    by_product, ranked = graph.metric == INNER_PRODUCT, found
    if by_product:
        queries = graph.points[rows]
        queries[:, -1] = 0
        ranked = walk(graph, queries, fixed_reach(effort), False)
    for i, row in enumerate(rows):
        nearest = row_in(found[i, 0])
        if point_distance(graph.points[row], graph.points[nearest]) == 0:
            originals[i] = nearest
        else:
            originals[i] = NO_ROW
            slots = graph.blocks[row, :DEGREE]
            slots[:] = row
            graph.cores[row] = _new_core(graph, row, found[i], ranked[i], slots[:NEW_CORE])


@kernel
def link_back(
    graph: Graph, targets: np.ndarray, starts: np.ndarray, ends: np.ndarray, sources: np.ndarray
) -> None:
    """Add `sources[start:end]` to each target's core, and choose it anew if it overflows."""
    graph = borrowed(graph)
    for target, start, end in zip(targets, starts, ends):  # noqa: B905
        slots, core = graph.blocks[target, :DEGREE], graph.cores[target]
        if core + end - start <= DEGREE:
            for source in sources[start:end]:
                slots[core] = source
                core += 1
        else:
            keys = np.concatenate((slots[:core].astype(np.int64), sources[start:end]))
            for i, row in enumerate(keys):
                prefetch(sketch_of(graph, row))
                keys[i] = key_of(0.0, row)
            _rank(graph, target, keys, False)
            core = _new_core(graph, target, keys, keys, slots)
        graph.cores[target] = core


@kernel
def fill(graph: Graph, rows: np.ndarray, neighbours: np.ndarray, cores: np.ndarray) -> None:
    """Work out each node's full set of `neighbours`, from those of its neighbours.

    Core edges to removed nodes are dropped, and replaced from what lay beyond them.
    """
    graph = borrowed(graph)
    keys, by_product = np.empty(FILL_CANDIDATES, np.int64), graph.metric == INNER_PRODUCT
    seen, candidates = np.empty(4096, np.int32), np.empty(DEGREE * DEGREE, np.int32)
    for i, row in enumerate(rows):
        slots, old = neighbours[i], graph.blocks[row, : graph.cores[row]]
        slots[:], seen[:], keys[:] = row, NO_ROW, NO_KEY
        core = 0
        for neighbour in old:
            prefetch(graph.blocks[neighbour, :DEGREE])
            if graph.ids[neighbour] != NO_ROW:
                slots[core] = neighbour
                core += 1
        _nearest_beyond(graph, row, old, seen, candidates, keys)
        if core < len(old):
            core = _select_core(graph, keys, slots, core, by_product)
        cores[i], taken = core, _select(graph, keys, slots, core, LOOSE, by_product)
        _select(graph, keys, slots, taken, np.inf, by_product)


@inner
def _nearest_beyond(
    graph: Graph,
    row: int,
    via: np.ndarray,
    seen: np.ndarray,
    candidates: np.ndarray,
    keys: np.ndarray,
) -> None:
    """Sort the nearest nodes that are two core edges away into `keys`."""
    count = 0
    for neighbour in via:
        for other in graph.blocks[neighbour, : graph.cores[neighbour]]:
            slot = other & (len(seen) - 1)
            if seen[slot] != other and other != row and graph.ids[other] != NO_ROW:
                seen[slot] = candidates[count] = other
                count += 1
    for i in range(count):
        prefetch(sketch_of(graph, candidates[min(i + 8, count - 1)]))
        distance = _apart(graph, row, candidates[i], graph.metric == INNER_PRODUCT)
        key = key_of(distance, candidates[i])
        if key < keys[-1]:
            place = place_for(keys, key)
            shift_up(keys[place:])
            keys[place] = key


@inner
def _new_core(
    graph: Graph, row: int, near: np.ndarray, ranked: np.ndarray, slots: np.ndarray
) -> int:
    """From the keys of `near` nodes, sorted, and for inner product from `ranked` ones too."""
    if graph.metric != INNER_PRODUCT:
        return _select_core(graph, near, slots, 0, False)
    taken = _select_core(graph, near, slots[: len(slots) // 2], 0, False)
    _rank(graph, row, ranked, True)
    taken = _select(graph, ranked, slots, taken, 1.0, True)
    return _select(graph, ranked, slots[:NEW_CORE], taken, np.inf, True)


@inner
def _select_core(
    graph: Graph, keys: np.ndarray, slots: np.ndarray, taken: int, by_product: bool
) -> int:
    taken = _select(graph, keys, slots, taken, 1.0, by_product)
    return _select(graph, keys, slots[:LEAST_CORE], taken, np.inf, by_product)


@inner
def _select(
    graph: Graph, keys: np.ndarray, slots: np.ndarray, taken: int, slack: float, by_product: bool
) -> int:
    """Extend the `taken` slots from sorted candidates, and return how many are then taken."""
    for key in keys:
        if taken >= len(slots) or key == NO_KEY:
            break
        row, limit = row_in(key), distance_in(key) / slack
        wanted = True
        for place in range(taken):
            wanted &= slots[place] != row
        for place in range(taken if wanted and limit > 0 else 0):
            if _apart(graph, slots[place], row, by_product) < limit:
                wanted = False
                break
        if wanted:
            slots[taken] = row
            taken += 1
    return taken


@inner
def _apart(graph: Graph, row: int, other: int, by_product: bool) -> float:
    """By product, it is twice the radius squared, less twice the product of the two vectors."""
    distance = distance_between(graph, row, other)
    if by_product:
        heights = np.float64(graph.points[row, -1]) * graph.points[other, -1]
        return distance + float(2 * heights / (graph.step * graph.step))
    return distance


@inner
def _rank(graph: Graph, row: int, keys: np.ndarray, by_product: bool) -> None:
    """Give the keys their distances from `row`, and sort them."""
    for end in range(len(keys)):
        if keys[end] == NO_KEY:
            break
        other = row_in(keys[end])
        key = keys[end] = key_of(_apart(graph, row, other, by_product), other)
        place = place_for(keys[: end + 1], key)
        shift_up(keys[place : end + 1])
        keys[place] = key


@kernel
def attach_twins(graph: Graph, rows: np.ndarray, originals: np.ndarray) -> None:
    for row, original in zip(rows, originals):  # noqa: B905
        graph.twins[row], graph.twins[original] = graph.twins[original], row


@kernel
def detach_twins(graph: Graph, nodes: np.ndarray) -> None:
    """Drop removed rows from these nodes' chains. A removed node takes over a living twin's id."""
    for node in nodes:
        last, row = node, graph.twins[node]
        while row != NO_ROW:
            if graph.ids[node] == NO_ROW:
                graph.ids[node], graph.ids[row] = graph.ids[row], NO_ROW
            if graph.ids[row] != NO_ROW:
                graph.twins[last], last = row, row
            row = graph.twins[row]
        graph.twins[last] = NO_ROW


@kernel
def pointing_at_removed(graph: Graph, nodes: np.ndarray) -> np.ndarray:
    flags = np.zeros(len(nodes), np.bool_)
    for i, node in enumerate(nodes):
        for neighbour in graph.blocks[node, :DEGREE]:
            flags[i] |= graph.ids[neighbour] == NO_ROW
    return flags
