"""Answer the multi-hop `dev` questions, with the corpora's titles and without them.

    python benchmarks/multihop.py DATA/multihop SCRATCH_FOLDER [--untitled] [--limit N]

Scores come from `pinthread eval`. Every saved run's quotes are then looked up in the corpus file
itself. The libraries and results stay in the scratch folder, so a second call resumes.
"""

import argparse
import gzip
import json
import subprocess
import sys
from pathlib import Path

from pinthread import Library
from pinthread.evaluation.results import read_results
from pinthread.evidence.pins import pins_in

SETS = ("2wiki", "musique", "hotpotqa")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--untitled", action="store_true", help="remove the paragraphs' titles")
    parser.add_argument("--limit", help="ask only the first N questions of each set")
    parser.add_argument("--sets", nargs="+", default=SETS, choices=SETS)
    options = parser.parse_args()
    options.scratch.mkdir(parents=True, exist_ok=True)

    for name in options.sets:
        folder = options.scratch / f"{name}-{'untitled' if options.untitled else 'titled'}"
        corpus, results = options.data / name / "corpus.jsonl.gz", folder.with_suffix(".results")
        with gzip.open(corpus) as lines:
            texts = {row["id"]: row["text"] for row in map(json.loads, lines)}
        if options.untitled:
            corpus = folder.with_suffix(".jsonl")
            rows = (json.dumps({"id": id_, "text": text}) + "\n" for id_, text in texts.items())
            corpus.write_text("".join(rows))

        print(f"\n{folder.name}", flush=True)
        command = ["eval", options.data / name / "dev.jsonl.gz", "--corpus", corpus]
        command += ["--library", folder, "--out", results]
        command += ["--limit", options.limit] if options.limit else []
        subprocess.run([sys.executable, "-m", "pinthread", *command], check=True)

        with Library(folder) as library:
            runs = [library.show(result.run) for result in read_results(results)]
        pins = pins_in([run.answer for run in runs])
        print(
            f"Verbatim: {sum(pin.quote in texts[pin.record] for pin in pins)} of {len(pins)} quotes"
        )


if __name__ == "__main__":
    main()
