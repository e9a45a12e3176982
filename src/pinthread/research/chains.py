"""Best-first search over chains of passages."""

from collections.abc import Callable, Iterable

from pinthread.research.leads import Lead
from pinthread.store.search import Found

MAX_FOLLOWED = 4
MAX_CHAIN = 3
WORTH_FOLLOWING = 0.15


def explore(first: Iterable[Lead], follow: Callable[[Lead], Iterable[Lead]]) -> list[Lead]:
    """Follow the likeliest leads. Returns every route that was found, likeliest first."""
    leads = list(first)
    followed: set[Found] = set()
    while len(followed) < MAX_FOLLOWED:
        open_ = [x for x in leads if x.found not in followed and len(x.chain) < MAX_CHAIN]
        best = max(open_, key=lambda lead: lead.probability, default=None)
        if best is None or (followed and best.probability < WORTH_FOLLOWING):
            break
        followed.add(best.found)
        leads += follow(best)
    return sorted(leads, key=lambda lead: -lead.probability)
