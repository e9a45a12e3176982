"""Everything that the kernels work on, and where each part of a node lies.

Every metric is searched as L2 between **points**. A point is the vector itself, or its direction
(cosine), or the vector with one more coordinate that lifts it onto a sphere (inner product).
Each point also has a **sketch**: centred, rotated and rounded to int8. Distances in the kernels are
squared, and in units of the sketches' step.

A node is one row of `blocks`, in 32-bit words, so that a visit reads adjacent cache lines:

    neighbours    32 rows; a free slot holds the node's own
    terms         a and b of each edge's test, in bfloat16
    codes         half a byte for each edge and 8 coordinates
    sketch        a byte for each coordinate
"""

from typing import NamedTuple

import numpy as np

from pinthread.index.compiling import inner, view
from pinthread.index.intrinsics import byte_distance

DEGREE = 32
TERMS_AT, CODES_AT = 32, 64
L2, COSINE, INNER_PRODUCT = range(3)
PLAIN, FOUR_BIT, PAPER = range(3)
NO_ROW = -1


class Graph(NamedTuple):
    blocks: np.ndarray  # uint32 (rows, words)
    points: np.ndarray  # float32 (rows, coordinates)
    ids: np.ndarray  # int64 (rows,); NO_ROW where the row is unused
    twins: np.ndarray  # int32 (rows,): the next row with the same point, which is not a node
    cores: np.ndarray  # int8 (rows,): how many neighbours keep it navigable; NO_ROW if no node
    centre: np.ndarray  # float32 (width,); the width is the coordinates, padded to 32
    signs: np.ndarray  # float32 (rounds, width): the rotation
    references: np.ndarray  # float32 (16, 256): the paper's reference vectors, as columns
    hubs: np.ndarray  # int8 (hubs, glance): cluster centres; see `entries`
    entries: np.ndarray  # int32 (hubs, fan): the nodes to start from, near each hub
    glances: np.ndarray  # int8 (hubs, fan, glance): theirs
    step: float  # the length of one unit of a sketch
    radius: float  # of the sphere, for inner product
    metric: int
    routing: int
    native: bool | None


ROW_ARRAYS = ("blocks", "points", "ids", "twins", "cores")


def block_words(width: int) -> int:
    return -(-(CODES_AT + 3 * width // 4) // 16) * 16


@view
def edges_of(graph: Graph, row: int) -> np.ndarray:
    """All of the block that expanding a node reads."""
    return graph.blocks[row, : CODES_AT + len(graph.centre) // 2]


@view
def sketch_of(graph: Graph, row: int) -> np.ndarray:
    start = CODES_AT + len(graph.centre) // 2
    return graph.blocks[row, start : start + len(graph.centre) // 4]


@inner
def lookahead(size: int) -> int:
    """How many rows of this many bytes to have on their way from memory."""
    return min(2 + 3072 // size, 16)


@inner
def resolution(graph: Graph) -> float:
    """The distance below which rounding blurs sketches too much, so that points are compared.

    Rounding adds about width / 6 to a distance d, give or take 0.8 √d.
    """
    return np.float32(600 + 2 * len(graph.centre))


@inner
def point_distance(x: np.ndarray, y: np.ndarray) -> float:
    total = np.float32(0)
    for i in range(len(x)):
        total += (x[i] - y[i]) * (x[i] - y[i])
    return total


@inner
def distance_to(
    graph: Graph, row: int, ahead: int, sketch: np.ndarray, point: np.ndarray, blur: float
) -> float:
    """By sketches, unless they come closer than `blur`. Prefetches the sketch `ahead`."""
    distance = byte_distance(sketch_of(graph, row), sketch, sketch_of(graph, ahead))
    if distance < blur:
        return np.float32(point_distance(graph.points[row], point) / (graph.step * graph.step))
    return distance


@inner
def distance_between(graph: Graph, row: int, other: int) -> float:
    sketch, point = sketch_of(graph, other), graph.points[other]
    return distance_to(graph, row, row, sketch, point, resolution(graph))


@inner
def key_of(distance: float, row: int) -> int:
    """One integer that sorts by distance. Its lowest bit is left for "already expanded"."""
    return np.int64(np.float32(distance).view(np.int32)) << 32 | np.int64(row) << 1


@inner
def row_in(key: int) -> int:
    return (key & 0xFFFFFFFF) >> 1


@inner
def distance_in(key: int) -> float:
    return np.int32(key >> 32).view(np.float32)
