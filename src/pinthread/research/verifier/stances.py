"""Decide what excerpts say about a claim. Code and the entailment model have to agree."""

import regex

from pinthread.evidence.answers import Verdict
from pinthread.models.entail import entailment
from pinthread.research.verifier.differences import differences, is_translation
from pinthread.research.verifier.excerpts import Excerpt
from pinthread.research.verifier.rows import as_sentences
from pinthread.research.verifier.slots import is_displaced
from pinthread.research.verifier.tokens import Tokens, is_in, tokens

FOLLOWS = 0.7
CONTRADICTS = 0.9
SAME_WORDS = 0.6
"""The share of a claim's ordinary words that an excerpt needs, to count as against it.
The model also sees a contradiction in any two sentences that are about different things."""

_FREE = regex.compile(r"[\s\"'“”‘’]|[.。]\s*$")


def repeats(claim: str, text: str) -> bool:
    """Whether the two differ only in case, spaces, quotation marks or the full stop."""
    return _FREE.sub("", claim).casefold() == _FREE.sub("", text).casefold()


def may_support(claim: str, excerpt: Excerpt) -> bool:
    """Whether code finds something in common, and nothing wrong.

    The model lets almost any text entail a denial of something that the text never mentions.
    """
    source = tokens(excerpt.text)
    related = any(token.is_content and is_in(token, source) for token in tokens(claim))
    return (related or is_translation(claim, excerpt)) and not differences(claim, excerpt)


def may_deny(claim: str, excerpt: Excerpt) -> bool:
    """Whether the excerpt is about the same thing, and differs from the claim in just one point."""
    said, source, body = tokens(claim), tokens(excerpt.text), tokens(excerpt.body)
    found = differences(claim, excerpt)
    if len(found.details) + found.negation > 1 or not _share_subject(said, excerpt):
        return False
    if not found:  # Perhaps an opposite, as "fell" is of "rose".
        absent = [n for n, t in enumerate(said) if t.kind == "word" and not is_in(t, source)]
        return len(absent) == 1 and is_displaced(said, absent[0], body)
    share = share_of_words(claim, source)
    if excerpt.rows:  # A row has few words, and a header that the claim names is enough.
        cells = tokens("; ".join(row.text for row in excerpt.rows))
        return share > 0 and any(token.is_detail and is_in(token, cells) for token in said)
    for detail in found.details:
        if not any(map(detail.rivals, body)):
            return False
        # That Ann worked with Bob does not deny that she worked for Cy.
        if detail.kind == "name" and not is_displaced(said, said.index(detail), body, least=1):
            return False
    return share >= SAME_WORDS


def share_of_words(claim: str, source: Tokens) -> float:
    """How many of the claim's ordinary words `source` has, from 0 to 1."""
    present = [is_in(token, source) for token in tokens(claim) if token.kind == "word"]
    return sum(present) / len(present) if present else 1.0


def _share_subject(said: Tokens, excerpt: Excerpt) -> bool:
    """That Ann was born in Paris says nothing about where Bob was."""
    opening = next((token for token in said if token.is_content), None)
    if not opening or opening.kind != "name" or is_in(opening, tokens(excerpt.heading)):
        return True
    body = tokens(excerpt.body)
    theirs = [token for token in body if token.kind == "name"][:1]
    return is_in(opening, body) and bool(excerpt.rows or all(is_in(t, said) for t in theirs))


def stance(claim: str, excerpt: Excerpt) -> Verdict:
    """What the excerpt says about the claim."""
    if repeats(claim, excerpt.body):
        return "supported"
    may_follow, may_not = may_support(claim, excerpt), may_deny(claim, excerpt)
    if not (may_follow or may_not):
        return "unsupported"
    premise = excerpt.text
    for row in excerpt.rows:
        premise = premise.replace(row.prose, as_sentences(row, claim))
    [judged] = entailment([(premise, claim)])
    if may_not and judged.contradicts > CONTRADICTS:
        return "contradicted"
    if may_follow and judged.follows <= FOLLOWS and premise != excerpt.text:
        # "Room: Linnet Hall" is sometimes understood where our sentence for it is not.
        [judged] = entailment([(excerpt.text, claim)])
    return "supported" if may_follow and judged.follows > FOLLOWS else "unsupported"
