"""The one interface between a plan and the model that writes and reads for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from pinthread.evidence.plans import Plan
from pinthread.research.quotes import Range
from pinthread.research.tools import Tools
from pinthread.store.search import Found


@dataclass(frozen=True, slots=True)
class Ask:
    """A self-contained question, and the passages to answer it from."""

    question: str
    passages: Mapping[Found, float]
    """Likeliest first, each with the probability that it holds the answer."""
    many: bool = False
    """Whether every answer is wanted, as the items of a list, and not only the best."""


@dataclass(frozen=True, slots=True)
class Reading:
    """An answer that one passage gives."""

    value: str
    """As the passage spells it; or "yes" or "no"."""
    found: Found
    place: Range
    """The sentences of the passage that say so."""
    probability: float
    signals: Mapping[str, float] = field(default_factory=dict, compare=False)
    """What the probability was judged from."""


class Reader(Protocol):
    def plan(self, tools: Tools) -> Plan | None:
        """Decompose the run's question. None if no valid plan came of it."""

    def read(self, tools: Tools, asks: Sequence[Ask]) -> list[list[Reading]]:
        """Answer independent questions as one batch: for each, its readings, likeliest first."""
