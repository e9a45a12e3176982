"""What int8 costs in recall, and what one multilingual model for everything would cost.

    python benchmarks/embeddings.py DATA/multihop/hotpotqa

Vector search alone, for the first 200 `dev` questions over their gold paragraphs and enough others
to make 2,000.
"""

import gzip
import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from pinthread.models.embed import ENCODERS, Space

QUESTIONS, PARAGRAPHS, DEPTH = 200, 2000, 5


def rows(path: Path) -> list[dict]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def published(texts: list[str]) -> list[np.ndarray]:
    """The English model as its authors ship it: float32, in torch."""
    folder = ENCODERS[Space.ENGLISH].checkpoint.name
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    inputs = (tokenizer(t, truncation=True, max_length=256, return_tensors="pt") for t in texts)
    with torch.inference_mode():
        return [model(**each).last_hidden_state[0].mean(0).numpy() for each in inputs]


def main(folder: Path) -> None:
    tasks = rows(folder / "dev.jsonl.gz")[:QUESTIONS]
    gold = {id_ for task in tasks for id_ in task["supporting_ids"]}
    corpus = sorted(rows(folder / "corpus.jsonl.gz"), key=lambda row: row["id"] not in gold)
    corpus = corpus[:PARAGRAPHS]
    texts = [task["question"] for task in tasks] + [f"{r['title']}: {r['text']}" for r in corpus]

    models = {
        "English, float32": published,
        "English, int8": ENCODERS[Space.ENGLISH].run,
        "Multilingual, int8": ENCODERS[Space.MULTILINGUAL].run,
    }
    for name, embed in models.items():
        embed(["Load the model."])
        started = time.perf_counter()
        vectors = np.array(embed(texts))
        rate = len(texts) / (time.perf_counter() - started)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        best = np.argsort(-vectors[: len(tasks)] @ vectors[len(tasks) :].T)[:, :DEPTH]
        recalls = [
            np.isin(task["supporting_ids"], [corpus[row]["id"] for row in found]).mean()
            for task, found in zip(tasks, best, strict=True)
        ]
        print(f"{name:<20} recall@{DEPTH} {100 * np.mean(recalls):.1f}  {rate:.0f} texts a second")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
