"""Turn weak signals into one probability, with weights that `train modules` fits."""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from pinthread.research import modules

Signals = Mapping[str, float]
Weights = dict[str, dict[str, float]]


def weights() -> Weights:
    """By judge, then by signal."""
    return _load(modules.current())


def probability(judge: str, signals: Signals) -> float:
    """Logistic regression, by the named set of weights. A signal without a weight is ignored."""
    table = weights()[judge]
    return logistic(table["bias"] + sum(table.get(name, 0) * x for name, x in signals.items()))


def logistic(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


def log_odds(chance: float) -> float:
    """Kept within ±7, so that no signal is infinite."""
    return math.log((chance + 1e-3) / (1 - chance + 1e-3))


@cache
def _load(folder: Path) -> Weights:
    loaded: Weights = json.loads(modules.part(modules.JUDGES).read_bytes())
    return loaded
