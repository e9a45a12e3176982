"""Turn weak signals into one probability, with weights that `tools/fit_judges.py` writes."""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Signals = Mapping[str, float]


@cache
def weights() -> dict[str, dict[str, float]]:
    loaded: dict[str, dict[str, float]] = json.loads(WEIGHTS_FILE.read_bytes())
    return loaded


def probability(judge: str, signals: Signals) -> float:
    """Logistic regression, by the named set of weights."""
    table = weights()[judge]
    return logistic(table["bias"] + sum(table[name] * value for name, value in signals.items()))


def logistic(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))
