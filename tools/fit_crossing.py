"""Fit the linear map that carries a query from the multilingual space to the English one.

    python tools/fit_crossing.py DATA/multihop

It embeds English training questions and sentences with both models, and solves a ridge
regression from one set of vectors to the other.
"""

import random
import sys
from pathlib import Path

import numpy as np
from training_data import SETS, rows

from pinthread.evidence.passages import Passage
from pinthread.models.embed import CROSSING_FILE, DIMENSIONS, ENCODERS, Space, unit
from pinthread.research.quotes import sentences

TEXTS_OF_EACH_KIND = 3000
HELD_OUT = 300
RIDGE = 0.3


def main(data: Path) -> None:
    questions = {
        row["question"] for name in ("break", "iirc") for row in rows(data / name, "train")
    }
    passages = [Passage(row["text"]) for name in SETS for row in rows(data / name, "train_corpus")]
    statements = {p.text[start:end] for p in passages for start, end in sentences(p)[1:]}
    rng = random.Random(0)
    texts = [
        t for kind in (questions, statements) for t in rng.sample(sorted(kind), TEXTS_OF_EACH_KIND)
    ]
    rng.shuffle(texts)

    source, target = (
        np.array([unit(vector) for vector in ENCODERS[space].run(texts)])
        for space in (Space.MULTILINGUAL, Space.ENGLISH)
    )
    x, y = source[HELD_OUT:], target[HELD_OUT:]
    crossing = np.linalg.solve(x.T @ x + RIDGE * np.eye(DIMENSIONS), x.T @ y)
    np.save(CROSSING_FILE, crossing.astype(np.float16))

    mapped = np.array([unit(vector) for vector in source[:HELD_OUT] @ crossing])
    print(
        f"Held-out cosine with the English vector: {(mapped * target[:HELD_OUT]).sum(1).mean():.2f}"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
