"""Time `add` beside LlamaIndex's default pipeline, on the same files and in one run.

    python benchmarks/add_speed.py FOLDER --peer-python PEER/bin/python
    python benchmarks/add_speed.py corpus.jsonl.gz --files 1000 --peer-python PEER/bin/python

PEER is an environment with benchmarks/requirements.txt. Each round gives each side a fresh process
and an empty store. Needs Linux or macOS, and a machine that is otherwise idle.
"""

import argparse
import gzip
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ONE_SIDE = Path(__file__).with_name("add_once.py")
LABELS = {
    "whole_s": "Seconds, whole command",
    "loaded_s": "Seconds after imports and model load",
    "whole_rate": "Files a second, whole command",
    "loaded_rate": "Files a second after imports and model load",
    "peak_mb": "Peak resident memory, MB",
    "files": "Files indexed",
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", type=Path, help="a folder, or a .jsonl.gz corpus")
    parser.add_argument("--files", type=int, default=1000, help="files to make from a corpus")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer-python", default=sys.executable, help="a Python with LlamaIndex")
    options = parser.parse_args()
    if not options.source.exists():
        parser.error(f"{options.source} does not exist")
    if min(options.files, options.rounds) < 1:
        parser.error("--files and --rounds must be at least 1")

    pythons = {"pinthread": sys.executable, "llamaindex": options.peer_python}
    runs: dict[str, list[dict[str, float]]] = {side: [] for side in pythons}
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.source
        if not folder.is_dir():
            folder = Path(scratch)
            write_files(options.source, options.files, folder)
        # A round that does not count downloads the models and fills the disk cache for both.
        for side, python in pythons.items():
            measure(python, side, folder, offline=False)
        for number in range(options.rounds):
            # Taking turns to go first spreads any drift in the machine's speed over both.
            for side in sorted(pythons, reverse=number % 2 == 1):
                runs[side].append(measure(pythons[side], side, folder, offline=True))
                print(f"round {number + 1}, {side}: {runs[side][-1]}", file=sys.stderr)
    report(runs["pinthread"], runs["llamaindex"])


def write_files(corpus: Path, count: int, folder: Path) -> None:
    with gzip.open(corpus, "rt", encoding="utf-8") as lines:
        for number, row in enumerate(map(json.loads, itertools.islice(lines, count))):
            text = f"{row.get('title', '')}\n\n{row['text']}".strip()
            (folder / f"{number:06}.txt").write_text(text + "\n", encoding="utf-8")


def measure(python: str, side: str, folder: Path, offline: bool) -> dict[str, float]:
    # Offline, neither side is charged for asking the model hub about updates.
    environment = os.environ | ({"HF_HUB_OFFLINE": "1"} if offline else {})
    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        process = subprocess.run(
            [python, ONE_SIDE, side, folder, scratch],
            env=environment,
            capture_output=True,
            text=True,
        )
        whole_s = time.perf_counter() - start
    if process.returncode:
        sys.exit(f"{side} failed:\n{process.stderr}")
    run: dict[str, float] = json.loads(process.stdout.splitlines()[-1])
    if not run["files"]:
        sys.exit(f"{side} indexed nothing in {folder}.")
    return run | {
        "whole_s": whole_s,
        "whole_rate": run["files"] / whole_s,
        "loaded_rate": run["files"] / run["loaded_s"],
    }


def report(ours: list[dict[str, float]], theirs: list[dict[str, float]]) -> None:
    print(f"Median (least to most) of {len(ours)} rounds, on {os.cpu_count()} cores.\n")
    print("| | Pinthread | LlamaIndex | Pinthread / LlamaIndex |\n|---|---|---|---|")
    for key, label in LABELS.items():
        sides = [[run[key] for run in runs] for runs in (ours, theirs)]
        cells = [f"{median(side):,.1f} ({min(side):,.1f} to {max(side):,.1f})" for side in sides]
        print(f"| {label} | {' | '.join(cells)} | {median(sides[0]) / median(sides[1]):.2f} |")
    if ours[0]["files"] != theirs[0]["files"]:
        print("\nThe two sides indexed different files, so these figures are not comparable.")


if __name__ == "__main__":
    main()
