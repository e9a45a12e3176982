"""Make room for a graph."""

from typing import Any

import numpy as np

from pinthread.index.graph import FOUR_BIT, INNER_PRODUCT, NO_ROW, ROW_ARRAYS, Graph, block_words
from pinthread.index.instructions import native
from pinthread.index.sketches import random_signs
from pinthread.index.storage import ALIGNMENT


def empty_graph(dim: int, metric: int) -> Graph:
    coordinates = dim + (metric == INNER_PRODUCT)
    width = -(-coordinates // 32) * 32
    return Graph(
        blocks=np.zeros((0, block_words(width)), np.uint32),
        points=np.zeros((0, coordinates), np.float32),
        ids=np.zeros(0, np.int64),
        twins=np.zeros(0, np.int32),
        cores=np.zeros(0, np.int8),
        centre=np.zeros(width, np.float32),
        signs=random_signs(width, np.random.default_rng(0)),
        references=np.zeros((0, 256), np.float32),
        hubs=np.zeros((0, width), np.int8),
        entries=np.zeros((0, 1), np.int32),
        glances=np.zeros((0, 1, width), np.int8),
        step=1.0,
        radius=0.0,
        metric=metric,
        routing=FOUR_BIT,
        native=native(),
    )


def resized(graph: Graph, kept: int, capacity: int) -> Graph:
    """A copy that shares no memory, with the first `kept` rows and room for `capacity`."""
    fields = graph._asdict()
    for name, old in fields.items():
        if name in ROW_ARRAYS:
            fields[name] = _aligned_zeros((capacity, *old.shape[1:]), old.dtype)
            fields[name][:kept] = old[:kept]
        elif isinstance(old, np.ndarray):
            fields[name] = old.copy()
    fields["ids"][kept:] = NO_ROW
    return Graph(**fields)


def unlinked(graph: Graph) -> Graph:
    """The same rows with no way into the graph, so that they are scanned until it is rebuilt.

    An index holds this while its edges are changed in place, in case that is interrupted.
    """
    return graph._replace(hubs=graph.hubs[:0].copy(), entries=graph.entries[:0].copy())


def _aligned_zeros(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """Begins on a cache line. NumPy asks Linux for huge pages for a large one."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.empty(size + ALIGNMENT, np.uint8)
    array: np.ndarray = np.ndarray(shape, dtype, raw, -raw.ctypes.data % ALIGNMENT)
    array.fill(0)
    return array
