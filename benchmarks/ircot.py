"""Compare `plan` with IRCoT on the first 2WikiMultihopQA `dev` questions, on one library.

    python benchmarks/ircot.py DATA/multihop SCRATCH_FOLDER [--model NAME] [--limit N] [--arms ...]

The arms are IRCoT with the model, `plan` with the embedded models, and `plan` with the same model.
Results stay in the scratch folder, so a second call resumes. Seconds leave out loading: each arm
first answers one question about a note of its own.
"""

import argparse
import os
import re
from pathlib import Path

from pinthread import Library
from pinthread.cli.output import progress_bar
from pinthread.evaluation.methods import strategy_of
from pinthread.evaluation.results import read_results
from pinthread.evaluation.runner import evaluate

ARMS = {"ircot": ("ircot", True), "plan": ("plan", False), "plan-same-model": ("plan", True)}
"""Each arm's method, and whether it uses the chat model."""
NOTE = "Skua Press was founded by Ben Orr.\n\n# Ben Orr\n\nBen Orr was born in Hale.\n"
WARM_UP = "Where was the founder of Skua Press born?"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--model-url", help="an OpenAI-compatible server that has the model")
    parser.add_argument("--limit", type=int, default=25)
    parser.add_argument("--arms", nargs="+", default=list(ARMS), choices=ARMS)
    parser.add_argument("--library", type=Path, help="one that has read the corpus already")
    options = parser.parse_args()
    options.scratch.mkdir(parents=True, exist_ok=True)
    for variable in ("PINTHREAD_MODEL", "PINTHREAD_MODEL_URL"):  # The embedded arm must stay so.
        os.environ.pop(variable, None)

    print(f"{'Arm':<16} {'Questions':>9} {'F1':>6} {'Model calls':>12} {'Seconds':>8}", flush=True)
    seconds = {}
    for arm in options.arms:
        summary = run(arm, options)
        f1, seconds[arm] = summary.overall.scores["f1"], summary.mean_seconds
        figures = f"{100 * f1.mean:6.1f} {summary.mean_model_calls:12.1f} {seconds[arm]:8.2f}"
        print(f"{arm:<16} {f1.questions:9} {figures}", flush=True)
    for arm in (arm for arm in seconds if arm != "ircot" and "ircot" in seconds):
        print(f"{arm} is {seconds['ircot'] / seconds[arm]:.1f} times as fast as ircot")


def run(arm: str, options: argparse.Namespace):
    method, uses_model = ARMS[arm]
    model, url = (options.model, options.model_url) if uses_model else (None, None)
    name = re.sub(r"[^\w.-]+", "-", f"{arm} {model or 'embedded'}")
    out, data = options.scratch / f"{name}.results", options.data / "2wiki"
    folder = options.library or options.scratch / "library"
    with Library(folder, model=model, model_url=url) as library, progress_bar() as progress:
        if not out.exists() or len(read_results(out)) < options.limit:
            note = options.scratch / "note.md"
            note.write_text(NOTE)
            library.ask(WARM_UP, note, strategy=strategy_of(method, uses_model))
        return evaluate(
            library,
            data / "dev.jsonl.gz",
            corpus=[data / "corpus.jsonl.gz"],
            method=method,
            out=out,
            limit=options.limit,
            progress=progress,
        )


if __name__ == "__main__":
    main()
