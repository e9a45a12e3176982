"""Recall against queries a second, beside hnswlib, FAISS and SymphonyQG, in one run.

    python benchmarks/index_speed.py SET.npz... [--rows N] [--plot FILE.png] [--ablation]

`vector_sets.py` makes the sets. All sides use L2, k = 10, 32 edges a node and one thread. Timings
alternate between the sides, with the caches flushed before each, and the median counts.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import faiss
import hnswlib
import numpy as np
import rabitqlib

from pinthread.index import Index

K, ROUNDS = 10, 3
AIMS = (0.95, 0.99)
EFFORTS = sorted({round(10 * 1.3**step) for step in range(19)})
OURS, PEERS = "Pinthread", ("hnswlib", "FAISS", "SymphonyQG")
FLUSH = np.zeros(64 * 2**20, np.uint8)


@dataclass
class Side:
    at_effort: Callable[[int], Callable[[np.ndarray], tuple]]
    """Gives a search, which returns ids first."""
    build_s: float
    save: Callable[[str], object]
    padding: int = 0
    curve: dict[int, tuple[float, float]] = field(default_factory=dict)
    """Recall and queries a second, by effort."""


def seconds(work: Callable[[], object]) -> float:
    FLUSH[::64] += 1
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def ours(index: Index, build_s: float = np.nan) -> Side:
    return Side(lambda effort: lambda q: index.search(q, K, effort), build_s, index.save)


def hnsw(data: np.ndarray) -> Side:
    padding = -data.shape[1] % 16  # Its fast distance needs a multiple of 16.
    data = np.pad(data, [(0, 0), (0, padding)])
    index = hnswlib.Index("l2", data.shape[1])
    index.init_index(len(data), M=16, ef_construction=200)
    index.set_num_threads(1)

    def at_effort(effort: int) -> Callable:
        index.set_ef(effort)
        return lambda q: index.knn_query(q, K)

    return Side(at_effort, seconds(lambda: index.add_items(data)), index.save_index, padding)


def faiss_hnsw(data: np.ndarray, threads: int) -> Side:
    index = faiss.IndexHNSWFlat(data.shape[1], 16)
    index.hnsw.efConstruction = 200
    faiss.omp_set_num_threads(threads)
    build_s = seconds(lambda: index.add(data))
    faiss.omp_set_num_threads(1)

    def at_effort(effort: int) -> Callable:
        index.hnsw.efSearch = effort
        return lambda q: index.search(q, K)[::-1]

    return Side(at_effort, build_s, lambda path: faiss.write_index(index, path))


def symphony(data: np.ndarray, threads: int) -> Side:
    index = rabitqlib.SymqgIndex(data.shape[1], seed=0)
    build_s = seconds(lambda: index.add(data, num_threads=threads))
    return Side(lambda effort: lambda q: index.search(q, K, effort), build_s, index.save)


def exact(data: np.ndarray, queries: np.ndarray) -> np.ndarray:
    flat = faiss.IndexFlatL2(data.shape[1])
    flat.add(data)
    return flat.search(queries, K)[1]


def recall(ids: np.ndarray, truth: np.ndarray) -> float:
    return float((ids.astype(np.int64)[:, :, None] == truth[:, None, :]).any(2).mean())


def bracket(side: Side, aim: float) -> list[int]:
    """The efforts on either side of a recall; one if the least exceeds it, none if none does."""
    efforts = list(side.curve)
    above = next((n for n, effort in enumerate(efforts) if side.curve[effort][0] >= aim), None)
    return [] if above is None else efforts[max(above - 1, 0) : above + 1]


def rates(
    sides: dict[str, Side], queries: np.ndarray, aim: float, singly: bool
) -> dict[str, float]:
    """Queries a second at that recall, interpolated on a logarithmic scale."""
    times: dict[tuple[str, int], list[float]] = {}
    for _ in range(ROUNDS):
        for name, side in sides.items():
            padded = np.pad(queries, [(0, 0), (0, side.padding)])
            calls = np.split(padded, len(padded) if singly else 1)
            for effort in bracket(side, aim):
                search = side.at_effort(effort)
                elapsed = seconds(lambda: [search(call) for call in calls])  # noqa: B023
                times.setdefault((name, effort), []).append(elapsed)
    found = dict.fromkeys(sides, np.nan)
    for name, side in sides.items():
        if efforts := bracket(side, aim):
            logs = [np.log(len(queries) / median(times[name, effort])) for effort in efforts]
            found[name] = np.exp(np.interp(aim, [side.curve[e][0] for e in efforts], logs))
    return found


def trace(side: Side, queries: np.ndarray, truth: np.ndarray) -> None:
    padded = np.pad(queries, [(0, 0), (0, side.padding)])
    for effort in EFFORTS:
        search, found = side.at_effort(effort), []
        elapsed = seconds(lambda: found.append(search(padded)[0]))  # noqa: B023
        side.curve[effort] = recall(found[0], truth), len(queries) / elapsed
        if side.curve[effort][0] >= max(AIMS):
            break


def compare(data: np.ndarray, queries: np.ndarray, ablation: bool) -> dict[str, Side]:
    truth = exact(data, queries)
    index, twice = Index(data.shape[1]), Index(data.shape[1])
    sides = {
        OURS: ours(index, seconds(lambda: index.add(data, threads=1))),
        "hnswlib": hnsw(data),
        "FAISS": faiss_hnsw(data, threads=2),
        "SymphonyQG": symphony(data, threads=2),
    }
    two_threads_s = seconds(lambda: twice.add(data, threads=2))
    sizes = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name, side in sides.items():
            side.save(f"{scratch}/{name}")
            sizes[name] = Path(scratch, name).stat().st_size / len(data)
        paper = Index.load(f"{scratch}/{OURS}")
    if ablation:
        paper.route_by("antipodal")
        twice.route_by("plain")
        sides |= {"Plain graph": ours(twice), "Paper's KS2": ours(paper)}
    for side in sides.values():
        trace(side, queries, truth)

    print(f"| | {' | '.join(sides)} | Ours / best peer |\n|{'---|' * (len(sides) + 2)}")
    for aim in AIMS:
        for label, singly in (("batch", False), ("one a call", True)):
            found = rates(sides, queries, aim, singly)
            ratio = found[OURS] / np.nanmax([found[peer] for peer in PEERS])
            cells = " | ".join(f"{rate / 1000:.1f}" for rate in found.values())
            print(f"| Thousand a second at {aim}, {label} | {cells} | {ratio:.2f} |")
    print("\nBuild seconds (FAISS and SymphonyQG on two threads):")
    print({name: round(sides[name].build_s, 1) for name in sizes})
    print("Bytes a vector:", {name: round(size) for name, size in sizes.items()})

    many, effort = np.tile(queries, (10, 1)), bracket(sides[OURS], AIMS[0])[-1]
    turns = [
        [seconds(lambda t=t: index.search(many, K, effort, t)) for t in (1, 2)]
        for _ in range(ROUNDS)
    ]
    one, two = np.median(turns, axis=0)
    print(f"Two threads: build {sides[OURS].build_s / two_threads_s:.2f}x, search {one / two:.2f}x")
    print(
        f"recall=0.95 gave {recall(index.search(queries, K, recall=0.95)[0], truth):.3f}",
        flush=True,
    )
    return sides


def plot(results: dict[str, dict[str, dict]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((3.4 * len(results), 3.4), layout="constrained")
    panels = figure.subplots(1, len(results), squeeze=False)[0]
    for panel, (title, curves) in zip(panels, results.items(), strict=True):
        for name, curve in curves.items():
            line = "o-" if name in (OURS, *PEERS) else ":"
            panel.semilogy(*zip(*curve.values(), strict=True), line, label=name, markersize=3)
        panel.set(title=title, xlabel=f"Recall@{K}", xlim=(0.85, 1))
        panel.grid(which="both", alpha=0.2)
    panels[0].set_ylabel("Queries a second, in a batch")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--rows", type=int, help="use only the first N vectors of each set")
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--ablation", action="store_true", help="also our graph with other tests")
    options = parser.parse_args()

    warm = Index(8)  # Compile before any clock starts.
    warm.add(np.random.default_rng(0).random((3000, 8)))
    warm.search(np.zeros(8))
    results = {}
    for path in options.sets:
        arrays = np.load(path)
        data, queries = arrays["data"][: options.rows].astype("f4"), arrays["queries"].astype("f4")
        title = f"{path.stem}, {len(data):,} × {data.shape[1]}"
        print(f"\n## {title}\n", flush=True)
        sides = compare(data, queries, options.ablation)
        results[title] = {name: side.curve for name, side in sides.items()}
        del sides
        if options.plot:
            plot(results, options.plot)


if __name__ == "__main__":
    main()
