"""KS2: tell from a few table look-ups whether a neighbour is worth a distance computation.

For an edge e = w - v, let Z be the reference vector nearest to e. Then <x, e> is about
<x, Z> |e|² / <e, Z>, for any x. With b = 2|e|² / <e, Z>, the distance from a query q to w is about

    |q - v|² + a - b <q, Z>

The paper takes a = |w|² - |v|², so its error grows with |q|. We take a = |e|² + b <v, Z>, so that
it grows with |q - v|, which is small where it matters. Z is one choice from each block of
coordinates, so <q, Z> is a sum of entries in a table that is made once for each query.

    FOUR_BIT   blocks of 8, choosing among ± their axes: one cross-polytope, and our a
    PAPER      blocks of 16, choosing among 256 reference vectors, and the paper's a

Both spend half a bit on each coordinate of an edge. Only the first fits a vector register.
"""

import numpy as np

from pinthread.index.compiling import inner, kernel
from pinthread.index.graph import CODES_AT, DEGREE, PAPER, TERMS_AT, Graph, edges_of, sketch_of
from pinthread.index.intrinsics import (
    borrowed,
    byte_distance,
    edge_estimates,
    nibble_sums,
    prefetch,
)


@inner
def table_size(graph: Graph) -> int:
    return len(graph.centre) * (16 if graph.routing == PAPER else 2)


@inner
def fill_table(
    graph: Graph, query: np.ndarray, table: np.ndarray, products: np.ndarray
) -> tuple[float, float]:
    """Tabulate a query's sketch in bytes. Returns `zero` and `gain`: <q, Z> = (sum - zero) gain."""
    blocks = len(query) // (16 if graph.routing == PAPER else 8)
    half = min(127, 32767 // blocks)  # The sum over all blocks must fit in 16 bits.
    if graph.routing == PAPER:
        longest = 1.0
        for block in range(blocks):
            longest = max(longest, _length(query[16 * block : 16 * block + 16]))
        scale, middle = np.float32(half / longest), np.float32(half + 0.5)
        for block in range(blocks):
            _along(graph, query[16 * block :], products)
            entries = table[256 * block :]
            for choice in range(256):
                entries[choice] = np.int32(middle + products[choice] * scale)
        return np.float32(half * blocks), np.float32(longest / half)
    for block in range(blocks):
        for axis in range(8):
            x = np.int32(query[8 * block + axis])
            x = x if half == 127 else np.int32(np.rint(x * half / 127))
            table[16 * block + axis], table[16 * block + 8 + axis] = half + x, half - x
    return np.float32(half * blocks), np.float32(127 / half)


@inner
def estimate_edges(
    graph: Graph,
    row: int,
    ahead: int,
    table: np.ndarray,
    zero: float,
    gain: float,
    sums: np.ndarray,
    estimates: np.ndarray,
) -> None:
    """How much further than this node each edge's far end seems. Prefetches the edges `ahead`."""
    block, later = graph.blocks[row], edges_of(graph, ahead)
    if graph.routing == PAPER:
        prefetch(later)
        for four in range(DEGREE // 4):  # A word holds the codes of four edges.
            a = b = c = d = 0
            for part in range(len(table) // 256):
                word, entries = np.int64(block[CODES_AT + 8 * part + four]), table[256 * part :]
                a, b = a + entries[word & 255], b + entries[word >> 8 & 255]
                c, d = c + entries[word >> 16 & 255], d + entries[word >> 24]
            sums[4 * four], sums[4 * four + 1], sums[4 * four + 2], sums[4 * four + 3] = a, b, c, d
    else:
        prefetch(later[:CODES_AT])
        nibble_sums(graph.native, block[CODES_AT:], table, sums, later[CODES_AT:])
    edge_estimates(block[TERMS_AT:], sums, estimates, zero, gain)


@kernel
def encode_edges(graph: Graph, rows: np.ndarray) -> None:
    """Write the codes and terms of each node's edges."""
    graph, width = borrowed(graph), len(graph.centre)
    edge, origin = np.empty(width, np.int32), np.zeros(width, np.int8)
    products = np.empty(256, np.float32)
    for row in rows:
        block, v = graph.blocks[row], sketch_of(graph, row).view(np.int8)
        terms = block[TERMS_AT:CODES_AT].view(np.uint16)
        codes = block[CODES_AT : CODES_AT + width // 2].view(np.uint8)
        codes[:] = 0
        for slot in range(DEGREE):
            prefetch(sketch_of(graph, block[slot]))
        for slot in range(DEGREE):
            w = sketch_of(graph, block[slot]).view(np.int8)
            for i in range(width):
                edge[i] = np.int32(w[i]) - np.int32(v[i])
            if graph.routing == PAPER:
                along_edge, along_v = _choose_references(graph, edge, products, codes, slot), 0.0
            else:
                along_edge, along_v = _choose_axes(edge, v, codes, slot)
            square = byte_distance(v, w, w)
            terms[DEGREE + slot], b = _bfloat(2 * square / max(along_edge, 1e-9))
            if graph.routing == PAPER:
                a = byte_distance(w, origin, w) - byte_distance(v, origin, v)
            else:
                a = square + b * along_v  # With b as it was rounded, so that no error is added.
            terms[slot], _ = _bfloat(np.inf if block[slot] == row else a)


@inner
def _choose_axes(
    edge: np.ndarray, v: np.ndarray, codes: np.ndarray, slot: int
) -> tuple[float, float]:
    """Returns <e, Z> and <v, Z>."""
    along_edge = along_v = 0
    for block in range(len(edge) // 8):
        best = 0  # The size of a coordinate, with its axis in the low bits.
        for axis in range(8):
            best = max(best, abs(edge[8 * block + axis]) << 3 | axis)
        at = 8 * block + (best & 7)
        negative = edge[at] < 0
        along_edge += best >> 3
        along_v += (1 - 2 * negative) * v[at]
        codes[16 * block + (slot & 15)] |= (best & 7 | negative << 3) << (4 * (slot >> 4))
    return float(along_edge), float(along_v)


@inner
def _choose_references(
    graph: Graph, edge: np.ndarray, products: np.ndarray, codes: np.ndarray, slot: int
) -> float:
    """Returns <e, Z>."""
    along_edge = 0.0
    for block in range(len(edge) // 16):
        _along(graph, edge[16 * block :], products)
        best, chosen = products[0], 0
        for choice in range(256):
            if products[choice] > best:
                best, chosen = products[choice], choice
        codes[DEGREE * block + slot] = chosen
        along_edge += best
    return along_edge


@inner
def _along(graph: Graph, x: np.ndarray, products: np.ndarray) -> None:
    """The inner products of x's first 16 coordinates with the 256 references."""
    for choice in range(256):
        products[choice] = 0
    for i in range(16):
        value, coordinates = np.float32(x[i]), graph.references[i]
        for choice in range(256):
            products[choice] += value * coordinates[choice]


@inner
def _length(x: np.ndarray) -> float:
    square = 0
    for value in x:
        square += np.int64(value) ** 2
    return np.sqrt(square)


@inner
def _bfloat(x: float) -> tuple[int, float]:
    """The 16 bits of the nearest bfloat16, and its value."""
    bits = (np.int64(np.float32(x).view(np.uint32)) + 0x8000) >> 16
    return bits, np.uint32(bits << 16).view(np.float32)
