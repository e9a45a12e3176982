"""When no short answer can be given: the best quotes, grouped by source."""

from collections import defaultdict
from collections.abc import Sequence

from pinthread.research.finding import NOT_FOUND, Finding
from pinthread.research.leads import Lead, passages_of
from pinthread.research.nodes import Quote, evidence_of
from pinthread.research.tools import Tools
from pinthread.store.search import Found

ON_SUBJECT = -4.0
"""The reranker's logit from which a passage is on the question's subject."""


def on_subject(leads: Sequence[Lead]) -> list[Lead]:
    """The leads that the question itself found, and that are about it."""
    return [lead for lead in leads if not lead.parent and lead.signals["relevance"] > ON_SUBJECT]


def best_quotes(tools: Tools, leads: Sequence[Lead], why: str, most: int = 3) -> Finding:
    """A sentence of each of the best passages. No one source may take more than half of them."""
    if not leads:
        return NOT_FOUND
    by_source: dict[object, list[Found]] = defaultdict(list)
    ranked = passages_of(sorted(leads, key=lambda lead: -lead.signals["relevance"]))
    share = most if len({found.document for found in ranked}) == 1 else (most + 1) // 2
    for found in ranked:
        if len(by_source[found.document]) < share and sum(map(len, by_source.values())) < most:
            by_source[found.document].append(found)
    chosen = [found for group in by_source.values() for found in group]
    quotes = [Quote(*each) for each in tools.best_sentences(chosen)]
    return Finding("partial", None, why, *evidence_of(quotes))
