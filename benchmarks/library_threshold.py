"""From which size the index beats a library's exact search, in a warm process and a cold one.

python benchmarks/library_threshold.py minilm.npz
"""

import subprocess
import sys
import tempfile
from statistics import median
from timeit import timeit

import numpy as np

from pinthread.index import Index

COLD = "from pinthread.index import Index; i = Index.load({!r}); i.search([1] * i.dim, 40, 128)"


def cold_s(code: str) -> float:
    return min(
        timeit(lambda: subprocess.check_call([sys.executable, "-c", code]), number=1) for _ in "123"
    )


def compare(data: np.ndarray, queries: np.ndarray) -> None:
    index = Index(data.shape[1])
    index.add(data)
    sides = {
        "exact": lambda q: np.argpartition(-np.einsum("ij,j->i", data, q), 40),
        "index": lambda q: index.search(q, 40, 128),
    }
    for name, search in sides.items():
        seconds = median(timeit(lambda: search(q), number=1) for q in queries)  # noqa: B023
        print(f"{len(data):,} passages, {name}: {1000 * seconds:.2f} ms")
    with tempfile.TemporaryDirectory() as scratch:
        index.save(f"{scratch}/index")
        extra_s = cold_s(COLD.format(f"{scratch}/index")) - cold_s("import numpy")
        print(f"Loading Numba and the index: {extra_s:.2f} s")


if __name__ == "__main__":
    arrays = np.load(sys.argv[1])
    for rows in (5_000, None):
        compare(arrays["data"][:rows].astype("f4"), arrays["queries"][:200].astype("f4"))
