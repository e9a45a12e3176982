"""Q-DREAM's dynamic passage retrieval: rescore a shortlist with the adapter of a step's cluster."""

from collections.abc import Sequence
from typing import Literal

from pinthread.models import retriever
from pinthread.research import modules
from pinthread.research.steps.standins import StandIns

Adapters = Literal["none", "shared", "clustered"]

DEFAULT_ADAPTERS: Adapters = "none"
RESCORED = 5
COSINE_WEIGHT = 20.0
"""Logits for a unit of cosine: the scale at which the adapters are trained."""


def rescored(
    step: str, texts: Sequence[str], logits: Sequence[float], adapters: Adapters
) -> list[float]:
    if adapters == "none" or not texts:
        return list(logits)
    return rescored_by(
        retriever.load(modules.part(modules.RETRIEVER)), step, texts, logits, adapters
    )


def rescored_by(
    blocks: retriever.Blocks,
    step: str,
    texts: Sequence[str],
    logits: Sequence[float],
    adapters: Adapters,
) -> list[float]:
    """The reranker's best few trade logits, by the sum of its opinion and the adapter's."""
    block = retriever.SHARED if adapters == "shared" else blocks.block_for(shape_of(step))
    best = sorted(range(len(texts)), key=lambda n: -logits[n])[:RESCORED]
    cosines = dict(zip(best, blocks.cosines(block, step, [texts[n] for n in best]), strict=True))
    reordered = sorted(best, key=lambda n: -logits[n] - COSINE_WEIGHT * cosines[n])
    traded = {new: logits[old] for new, old in zip(reordered, best, strict=True)}
    return [traded.get(n, logit) for n, logit in enumerate(logits)]


def shape_of(step: str) -> str:
    return StandIns.of(step).hide(step)
