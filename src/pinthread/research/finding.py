"""What a strategy hands back, before the verifier has seen it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pinthread.evidence.answers import Claim, Status
from pinthread.evidence.graph import Graph
from pinthread.store.search import Found


@dataclass(frozen=True, slots=True)
class Finding:
    status: Status
    answer: str | None = None
    missing: str | None = None
    """Why the status is not `answered`, in a sentence for the user."""
    claims: tuple[Claim, ...] = ()
    graph: Graph = field(default_factory=Graph)
    consulted: Sequence[Found] = ()
    """The passages judged relevant, best first."""


NOT_FOUND = Finding("not_found", missing="No passage gives what the question asks for.")
