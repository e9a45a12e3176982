"""Check claims that come with their pins."""

from collections.abc import Sequence
from dataclasses import replace

from pinthread.evidence.answers import Claim
from pinthread.evidence.graph import Graph
from pinthread.models.entail import entailment
from pinthread.store.pins import locate
from pinthread.store.search import Searcher


def checked(claims: Sequence[Claim], graph: Graph, searcher: Searcher) -> tuple[Claim, ...]:
    """The claims with their verdicts. One that arrives unsupported stays so."""
    pins = [pin for claim in claims for pin in claim.pins] + [fact.pin for fact in graph.facts]
    located = locate(pins, searcher)

    def holds(claim: Claim) -> bool:
        if claim.verdict == "unsupported" or not all(pin in located for pin in claim.pins):
            return False
        if any(claim.text == getattr(each, "statement", None) for each in graph.operations):
            return all(fact.pin in located for fact in graph.facts)
        quotes = [located[pin] for pin in claim.pins]
        if any(claim.text in (each.text, each.found.passage.prose) for each in quotes):
            return True
        premise = " ".join(each.found.passage.in_context for each in quotes)
        return bool(quotes) and entailment([(premise, claim.text)])[0].follows > 0.5

    return tuple(replace(c, verdict="supported" if holds(c) else "unsupported") for c in claims)
