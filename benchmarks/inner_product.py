"""The largest inner products: our graph beside hnswlib's, and KS1 beside CEOs.

    python benchmarks/inner_product.py SET.npz

Each vector is given a random length first, since on unit vectors this is the same problem as L2.
"""

import sys

import hnswlib
import numpy as np
from index_speed import K, Side, ours, rates, recall, seconds, trace

from pinthread.index import Index, ProjectionIndex

SEEDS = 3


def hnsw(data: np.ndarray) -> Side:
    padding = -data.shape[1] % 16
    index = hnswlib.Index("ip", data.shape[1] + padding)
    index.init_index(len(data), M=16, ef_construction=200)
    build_s = seconds(lambda: index.add_items(np.pad(data, [(0, 0), (0, padding)])))
    index.set_num_threads(1)

    def at_effort(effort: int):
        index.set_ef(effort)
        return lambda q: index.knn_query(q, K)

    return Side(at_effort, build_s, index.save_index, padding)


def main(path: str) -> None:
    arrays = np.load(path)
    data, queries = arrays["data"].astype("f4"), arrays["queries"].astype("f4")
    data *= np.random.default_rng(0).lognormal(0, 0.2, (len(data), 1)).astype("f4")
    truth = np.argpartition(-queries @ data.T, K)[:, :K]

    index = Index(data.shape[1], "ip")
    index.add(data)
    sides = {"Pinthread": ours(index), "hnswlib": hnsw(data)}
    for side in sides.values():
        trace(side, queries, truth)
    for name, rate in rates(sides, queries, 0.95, singly=False).items():
        print(f"{name}: {rate / 1000:.1f} thousand a second at recall 0.95")

    for references in ("gaussian", "antipodal", "cross-polytope"):
        built = (ProjectionIndex(data, references, seed=seed) for seed in range(SEEDS))
        mean = np.mean([recall(lists.search(queries, K)[0], truth) for lists in built])
        print(f"Lists along {references} references: recall {mean:.3f}")


if __name__ == "__main__":
    main(sys.argv[1])
