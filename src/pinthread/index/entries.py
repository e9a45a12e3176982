"""Where a walk begins: a two-level k-means tree, in place of HNSW's upper layers.

The tree holds only a **glance** of each sketch, its first coordinates. After the rotation these are
a random projection, which is enough to choose a start, and the whole tree stays in the cache.
"""

import numpy as np

from pinthread.index.compiling import inner, kernel
from pinthread.index.graph import CODES_AT, Graph, key_of, row_in
from pinthread.index.intrinsics import byte_distance

FAN = 32
GLANCE = 128
STARTS = 4
SAMPLE = 10_000
ITERATIONS = 4


def with_entries(graph: Graph, nodes: np.ndarray, rng: np.random.Generator) -> Graph:
    """The graph with hubs and entries that cover `nodes`."""
    sample = rng.choice(nodes, min(len(nodes), SAMPLE), replace=False)
    width = len(graph.centre)
    start = 4 * CODES_AT + 2 * width
    sketches = graph.blocks.view(np.int8)[sample, start : start + min(width, GLANCE)]
    hubs, hub_of = _cluster(sketches)
    used, chosen = np.unique(hub_of), []
    for hub in used:
        members = np.flatnonzero(hub_of == hub)
        near = sketches[members]
        chosen.append(np.resize(members[[nearest_of(near, c) for c in _cluster(near)[0]]], FAN))
    entries = sample[chosen].astype(np.int32)
    return graph._replace(hubs=hubs[used], entries=entries, glances=sketches[chosen])


@inner
def choose_starts(graph: Graph, sketch: np.ndarray, rows: np.ndarray) -> None:
    """Put STARTS nodes in `rows`: the nearest in each part of the nearest hub's entries."""
    hub, part = nearest_of(graph.hubs, sketch), FAN // STARTS
    for start in range(STARTS):
        glances = graph.glances[hub][start * part : (start + 1) * part]
        rows[start] = graph.entries[hub, start * part + nearest_of(glances, sketch)]


@kernel
def _cluster(sketches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Up to FAN centres, and the centre of each row. The rows must be in random order."""
    centres, labels = sketches[:FAN].copy(), np.empty(len(sketches), np.int64)
    for _ in range(ITERATIONS):
        sums, counts = np.zeros(centres.shape, np.int32), np.zeros(len(centres), np.int32)
        for row, sketch in enumerate(sketches):
            labels[row] = nearest_of(centres, sketch)
            counts[labels[row]] += 1
            total = sums[labels[row]]
            for i in range(len(sketch)):
                total[i] += sketch[i]
        for centre, count in enumerate(counts):
            for i in range(centres.shape[1] if count else 0):
                centres[centre, i] = np.rint(sums[centre, i] / count)
    return centres, labels


@kernel
def nearest_of(sketches: np.ndarray, sketch: np.ndarray) -> int:
    best = key_of(np.inf, 0)
    for place in range(len(sketches)):
        best = min(best, key_of(byte_distance(sketches[place], sketch, sketch), place))
    return row_in(best)
