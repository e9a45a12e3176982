"""Find the sentences and rows that bear on a claim, and choose those that support it."""

from collections.abc import Sequence
from itertools import chain, combinations

from pinthread.models.rerank import relevance
from pinthread.research.quotes import sentences
from pinthread.research.verifier.differences import differences, is_translation
from pinthread.research.verifier.excerpts import Excerpt, joined, readings
from pinthread.research.verifier.stances import may_support, share_of_words, stance
from pinthread.research.verifier.tokens import Token, is_in, tokens
from pinthread.store.pins import Quoted
from pinthread.store.search import Searcher

PASSAGES = 12
TRIES = 3
"""Excerpts that the model reads for each side of a claim."""
RERANKED = 20
MAX_JOINED = 3


def excerpts_on(claim: str, searcher: Searcher) -> list[Excerpt]:
    """The sentences and rows of the best passages, first those that have most of the claim."""
    found = [
        excerpt
        for each in searcher.shortlist(claim, PASSAGES)
        if each.freshness == "current"
        for start, end in sentences(each.passage)
        for excerpt in readings(Quoted(each, start, end))
    ]
    native = [excerpt for excerpt in found if not is_translation(claim, excerpt)]
    native.sort(key=lambda excerpt: len(_unsaid(claim, excerpt)))
    # Words cannot be matched across languages, so the reranker chooses there.
    foreign = [each for each in found if is_translation(claim, each) and may_support(claim, each)]
    scores = relevance([(claim, excerpt.text) for excerpt in foreign[:RERANKED]])
    best = sorted(range(len(scores)), key=lambda n: -scores[n])[: TRIES - 1]
    return [*native[:1], *(foreign[n] for n in best if scores[n] > 0), *native[1:]]


def support_among(claim: str, excerpts: Sequence[Excerpt]) -> Excerpt | None:
    """One excerpt that is enough, or else a few that are enough together."""
    alone = [excerpt for excerpt in excerpts if may_support(claim, excerpt)][:TRIES]
    fitting = (each for each in alone if not _is_outdone(claim, each, excerpts))
    together = filter(None, (_completed(claim, each, excerpts) for each in excerpts[:2]))
    tried = (each for each in chain(fitting, together) if may_support(claim, each))
    return next((each for each in tried if stance(claim, each) == "supported"), None)


def _is_outdone(claim: str, excerpt: Excerpt, others: Sequence[Excerpt]) -> bool:
    """Whether a neighbour has more of the claim's words, and one point of difference.

    The model takes "The excess is $500" for "The premium is $500" far too readily.
    """
    if excerpt.rows:
        return False

    def share(each: Excerpt) -> float:
        words = [token for token in tokens(each.body) if token.kind == "word"]
        return share_of_words(claim, [*tokens(each.heading), *words])

    for other in others:
        if other.document == excerpt.document and share(other) > share(excerpt):
            found = differences(claim, other)
            rivalled = [any(map(detail.rivals, tokens(other.body))) for detail in found.details]
            if rivalled == [True] or (found.negation and not rivalled):
                return True
    return False


def _completed(claim: str, first: Excerpt, excerpts: Sequence[Excerpt]) -> Excerpt | None:
    """`first` with the excerpts that have the rest of the claim.

    Any sentence could lend a false name or number to a claim. So each has to share a name with the
    others, and to bring an ordinary word of the claim which they lack.
    """
    chosen = [first]
    while len(chosen) < MAX_JOINED:
        so_far = joined(chosen)
        left = _unsaid(claim, so_far)
        linked = [each for each in excerpts if _are_linked(so_far, each)]
        best = max(linked, key=lambda each: len(left - _unsaid(claim, each)), default=None)
        if not best or left <= _unsaid(claim, best):
            break
        chosen.append(best)
    if len(chosen) < 2:
        return None
    parts = (chosen, *combinations(chosen, len(chosen) - 1))
    whole, *without_one = (share_of_words(claim, tokens(joined(part).text)) for part in parts)
    if whole in without_one:
        return None
    return joined(sorted(chosen, key=lambda each: (each.quotes[0].found.id, each.quotes[0].start)))


def _are_linked(a: Excerpt, b: Excerpt) -> bool:
    """Whether they have a name in common. A row's headers are capitalised, but are no names."""
    own = " ".join(row.text.replace("\t", "; ") for row in b.rows) or b.text
    return any(token.kind == "name" and is_in(token, tokens(a.text)) for token in tokens(own)) or (
        bool(b.heading) and a.heading == b.heading and not b.rows
    )


def _unsaid(claim: str, excerpt: Excerpt) -> set[Token]:
    source = tokens(excerpt.text)
    return {token for token in tokens(claim) if token.is_content and not is_in(token, source)}
