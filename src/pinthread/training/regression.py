"""Gather examples for the judges, and fit each by logistic regression."""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from pinthread.research import judge, modules

FEWEST = 30
"""Examples of each outcome, below which a judge keeps the weights that it has."""


class Examples:
    def __init__(self) -> None:
        self.by_judge: dict[str, list[tuple[judge.Signals, float, float]]] = defaultdict(list)

    def add(self, name: str, signals: judge.Signals, label: float, weight: float = 1) -> None:
        """A label between 0 and 1, such as an F1, counts as that share of a positive example."""
        self.by_judge[name].append((signals, float(label), weight))

    def fit(self, folder: Path) -> dict[str, int]:
        """Put the new weights to use in `folder`. Returns the examples that each judge had."""
        from sklearn.linear_model import LogisticRegression

        with modules.using(folder):
            weights = judge.weights()  # Changed in place, so the next lesson runs with them.
        changed = {}
        for name, examples in self.by_judge.items():
            signals, labels, counts = zip(*examples, strict=True)
            y, weight = np.array(labels), np.array(counts)
            if min(y.sum(), (1 - y).sum()) < FEWEST:
                continue
            names = sorted({key for each in signals for key in each})
            x = np.array([[each.get(key, 0) for key in names] for each in signals], float)
            model = LogisticRegression(max_iter=2000).fit(
                np.r_[x, x], np.repeat([1, 0], len(y)), np.r_[y * weight, (1 - y) * weight]
            )
            fitted = zip(["bias", *names], [*model.intercept_, *model.coef_[0]], strict=True)
            weights[name] = {key: round(float(value), 3) for key, value in fitted}
            changed[name] = len(y)
        (folder / modules.JUDGES).write_text(json.dumps(weights, indent=2) + "\n")
        return changed
