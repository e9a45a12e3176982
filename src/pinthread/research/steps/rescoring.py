"""Q-DREAM's dynamic passage retrieval: rescore a shortlist with the adapter of a step's cluster."""

from collections.abc import Sequence
from typing import Literal

from pinthread.models import retriever
from pinthread.research import modules
from pinthread.research.steps.standins import StandIns

Adapters = Literal["none", "shared", "clustered"]

DEFAULT_ADAPTERS: Adapters = "none"
COSINE_WEIGHT = 20.0
"""Logits for a unit of cosine: the scale at which the adapters are trained."""


def rescored(
    step: str, texts: Sequence[str], logits: Sequence[float], adapters: Adapters
) -> list[float]:
    """The reranker's logits, averaged with the adapter's opinion at the same level."""
    if adapters == "none" or not texts:
        return list(logits)
    blocks = retriever.load(modules.part(modules.RETRIEVER))
    block = retriever.SHARED if adapters == "shared" else blocks.block_for(shape_of(step))
    return blended(logits, blocks.cosines(block, step, texts))


def shape_of(step: str) -> str:
    return StandIns.of(step).hide(step)


def blended(logits: Sequence[float], cosines: Sequence[float]) -> list[float]:
    mixed = [(x + COSINE_WEIGHT * cosine) / 2 for x, cosine in zip(logits, cosines, strict=True)]
    return [x - max(mixed) + max(logits) for x in mixed]
