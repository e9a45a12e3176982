"""Measure how many true claims `verify` accepts, and how many with one detail changed.

    python benchmarks/verify.py DATA/multihop SCRATCH_FOLDER [--split train] [--each N]

All claims are checked against one library: the paragraphs that they come from, those paragraphs'
distractors, the everyday files and a staff sheet. Tune on `train`, and report `dev`.
"""

import argparse
import json
import random
from collections import Counter
from itertools import islice
from pathlib import Path

from verify_claims import SWAPS, Case, Swapper, cases, rows, staff_sheet, written

from pinthread import Library

PROJECT = Path(__file__).resolve().parent.parent
EVERYDAY = {
    "train": PROJECT / "src/pinthread/training/everyday",
    "dev": PROJECT / "benchmarks/everyday",
}
WITH_DISTRACTORS = 60
"""HotpotQA questions whose eight similar paragraphs join the library."""


def prepare(data: Path, scratch: Path, split: str, each: int) -> tuple[list[Path], list[Case]]:
    """The files of the library, and every true claim followed by one of its false twins."""
    rng = random.Random(0)
    names = ("hotpotqa", "2wiki")
    corpora = ["corpus", "train_corpus"] if split == "train" else ["corpus"]
    paths = [data / name / f"{corpus}.jsonl.gz" for name in names for corpus in corpora]
    paragraphs = {row["id"]: row for path in paths for row in rows(path)}
    hotpot, wiki = (
        [row for row in rows(data / name / f"{split}.jsonl.gz") if row["supporting_ids"]][
            : 3 * each
        ]
        for name in names
    )
    ids = [id_ for row in hotpot + wiki for id_ in row["supporting_ids"]]
    ids += [id_ for row in hotpot[:WITH_DISTRACTORS] for id_ in row["candidate_ids"]]
    paragraphs = {id_: paragraphs[id_] for id_ in ids}
    corpus, sheet = scratch / f"{split}.jsonl", scratch / f"{split}-staff.csv"
    corpus.write_text("".join(json.dumps(row) + "\n" for row in paragraphs.values()))

    swapper = Swapper(paragraphs, rng)
    marked = {
        "verbatim": islice(swapper.quoted(hotpot), each),
        "pronoun named": islice(swapper.named(hotpot + wiki), each),
        "table row": islice(staff_sheet(sheet, rng), each),
        "restated triple": islice(swapper.restated(wiki), each),
        "paraphrase": written(EVERYDAY[split] / "claims.txt"),
    }
    chosen = []
    for kind, lines in marked.items():
        for line in lines:
            true, *false = cases(kind, line)
            chosen += [true, *rng.sample(false, min(1, len(false)))]
    return [corpus, sheet, EVERYDAY[split] / "files"], chosen


def report(results: list[tuple[Case, str]]) -> None:
    """Print how many were accepted, as a Markdown table."""
    columns = {"true": [None], "false": [*SWAPS.values()]} | {s: [s] for s in SWAPS.values()}
    print("| Claims |", " | ".join(columns), "|\n|" + "---|" * (len(columns) + 1))
    for kind in [*dict.fromkeys(case.kind for case, _ in results), "all"]:
        cells = []
        for swaps in columns.values():
            verdicts = [v for c, v in results if kind in (c.kind, "all") and c.swap in swaps]
            cells.append(f"{verdicts.count('supported')} of {len(verdicts)}")
        print(f"| {kind} |", " | ".join(cells), "|")
    for is_true in (True, False):
        verdicts = Counter(verdict for case, verdict in results if is_true == (not case.swap))
        print("True:" if is_true else "False:", dict(verdicts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--split", choices=list(EVERYDAY), default="dev")
    parser.add_argument("--each", type=int, default=65, help="true claims of each generated kind")
    options = parser.parse_args()
    options.scratch.mkdir(parents=True, exist_ok=True)

    files, chosen = prepare(options.data, options.scratch, options.split, options.each)
    results = []
    with Library(options.scratch / options.split) as library:
        library.add(*files)
        for case in chosen:
            verdicts = [claim.verdict for claim in library.verify(case.text)]
            # A claim that was cut in two is accepted only if both parts are.
            results.append((case, next((v for v in verdicts if v != "supported"), verdicts[0])))
    lines = (json.dumps({**vars(case), "verdict": verdict}) + "\n" for case, verdict in results)
    (options.scratch / f"{options.split}.results").write_text("".join(lines))
    report(results)


if __name__ == "__main__":
    main()
