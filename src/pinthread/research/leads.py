"""A lead: a passage that may be needed for an answer, and the route by which it was reached."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from pinthread.research.judge import Signals, probability
from pinthread.research.names import Name
from pinthread.store.search import Found


@dataclass(frozen=True, eq=False)
class Lead:
    found: Found
    query: str
    """What to ask of this passage: the question, or what the chain before it leaves open."""
    signals: Signals
    parent: "Lead | None" = None
    bridge: Name | None = None
    """The name in the parent's text that led here."""

    @cached_property
    def probability(self) -> float:
        """That the answer needs this passage."""
        if self.parent is None:
            return probability("direct", self.signals)
        return self.parent.probability * probability("link", self.signals)

    @property
    def chain(self) -> "list[Lead]":
        """From the passage that the question found, to this one."""
        return [*self.parent.chain, self] if self.parent else [self]

    @property
    def texts(self) -> list[str]:
        """The passages of the chain, as a model reads them."""
        return [lead.found.passage.in_context for lead in self.chain]


def passages_of(leads: Iterable[Lead]) -> list[Found]:
    """Each passage once, at its first route."""
    return list(dict.fromkeys(lead.found for lead in leads))
