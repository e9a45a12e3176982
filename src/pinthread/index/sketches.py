"""From vectors to points, and from points to sketches."""

import numpy as np

from pinthread.index.compiling import inner, kernel
from pinthread.index.graph import COSINE, INNER_PRODUCT, Graph, sketch_of
from pinthread.index.intrinsics import mix_quarters

SKETCH_RANGE = 127
MAX_LENGTH = 1e18
"""Longer vectors have squared distances that float32 cannot hold."""
FINE, NOT_FINITE, ZERO = range(3)


def random_signs(width: int, rng: np.random.Generator) -> np.ndarray:
    """For `rotate`: an odd number of rounds, enough for each coordinate to reach all others."""
    rounds = (width.bit_length() + 1) // 2 + 1 | 1
    return rng.choice([-0.5, 0.5], (rounds, width)).astype(np.float32)


@inner
def to_point(graph: Graph, vector: np.ndarray, point: np.ndarray, is_query: bool) -> int:
    """Fill in `point`, or say what is wrong with the vector."""
    square = 0.0
    for i in range(len(vector)):
        square += np.float64(vector[i]) * np.float64(vector[i])
    if not square < MAX_LENGTH**2:
        return NOT_FINITE
    if square == 0 and graph.metric == COSINE:
        return ZERO
    scale = 1.0
    if graph.metric == COSINE:
        scale = 1 / np.sqrt(square)
    elif graph.metric == INNER_PRODUCT:
        # On a sphere, the nearest point has the largest inner product. A query lies on the
        # equator, where the extra coordinate adds nothing to that product.
        point[-1] = 0 if is_query else np.sqrt(max(graph.radius**2 - square, 0))
        if is_query and square > 0:
            scale = graph.radius / np.sqrt(square)
    for i in range(len(vector)):
        point[i] = vector[i] * scale
    return FINE


@kernel
def to_points(graph: Graph, vectors: np.ndarray, points: np.ndarray, is_query: bool) -> int:
    for i in range(len(vectors)):
        fault = to_point(graph, vectors[i], points[i], is_query)
        if fault:
            return fault
    return FINE


@inner
def rotate(graph: Graph, point: np.ndarray, work: np.ndarray) -> None:
    """Leave the centred and rotated point in `work[0]`; the number of rounds is odd.

    Each round is exactly orthogonal at any width, and costs a few operations a coordinate.
    """
    x, y = work[1], work[0]
    for i in range(len(point)):
        x[i] = point[i] - graph.centre[i]
    for i in range(len(point), len(x)):
        x[i] = 0
    for signs in graph.signs:
        mix_quarters(x, signs, y)
        x, y = y, x


@inner
def to_sketch(graph: Graph, point: np.ndarray, sketch: np.ndarray, work: np.ndarray) -> bool:
    """Fill in the int8 `sketch`. False if the point is out of range, and had to be clipped."""
    rotate(graph, point, work)
    rotated, scale, most = work[0], np.float32(1 / graph.step), np.float32(127)
    clipped = False
    for i in range(len(sketch)):
        x = np.rint(rotated[i] * scale)
        clipped |= abs(x) > most
        sketch[i] = np.int32(min(max(x, -most), most))
    return not clipped


@kernel
def largest_coordinate(graph: Graph, rows: np.ndarray) -> float:
    work, largest = np.empty((2, len(graph.centre)), np.float32), 0.0
    for row in rows:
        rotate(graph, graph.points[row], work)
        for x in work[0]:
            largest = max(largest, abs(x))
    return largest


@kernel
def write_sketches(graph: Graph, rows: np.ndarray) -> None:
    work = np.empty((2, len(graph.centre)), np.float32)
    for row in rows:
        to_sketch(graph, graph.points[row], sketch_of(graph, row).view(np.int8), work)
