"""What code can see to be wrong in a claim: its names, its values and its negations."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import regex

from pinthread.models.language import is_english
from pinthread.research.verifier.excerpts import Excerpt
from pinthread.research.verifier.rows import in_wrong_column
from pinthread.research.verifier.slots import is_displaced
from pinthread.research.verifier.tokens import Token, Tokens, is_in, tokens


@dataclass(frozen=True, slots=True)
class Differences:
    details: tuple[Token, ...]
    """The claim's names and values that the excerpt lacks, or has in another role."""
    negation: bool

    def __bool__(self) -> bool:
        return bool(self.details or self.negation)


def differences(claim: str, excerpt: Excerpt) -> Differences:
    said, source, body = tokens(claim), tokens(excerpt.text), tokens(excerpt.body)
    if is_translation(claim, excerpt):
        kept = [token for token in said if _survives_translation(token, claim, excerpt.body)]
        return Differences(tuple(token for token in kept if not is_in(token, source)), False)
    misfiled = [token for row in excerpt.rows for token in in_wrong_column(said, row)]
    wrong = [
        token
        for place, token in enumerate(said)
        if token.is_detail
        and (not is_in(token, source) or token in misfiled or is_displaced(said, place, body))
    ]
    return Differences(tuple(dict.fromkeys(wrong)), _negates(said, body) != _negates(body, said))


def is_translation(claim: str, excerpt: Excerpt) -> bool:
    return _is_english(claim) != _is_english(excerpt.text)


_is_english = lru_cache(1024)(is_english)


def _survives_translation(token: Token, claim: str, source: str) -> bool:
    """Values do, and names in one script. A lone capitalised word may be a German noun."""
    if token.kind != "name":
        return token.kind == "value"
    if _is_english(claim):
        return 2 * len(regex.findall(r"\p{Latin}", source)) > len(regex.findall(r"\p{L}", source))
    is_latin = bool(regex.match(r"\p{Latin}", token.terms[0]))
    return is_latin and (len(token.terms) - token.doubtful > 1 or not token.terms[0].isalpha())


def _negates(ours: Tokens, theirs: Tokens) -> bool:
    """Whether we negate a word that they have, and only without a negation."""
    denied = _negated(theirs)
    if any(token.kind == "mark" for token in denied):  # "Those who did not." may mean any word.
        return False
    return any(
        token.is_content and is_in(token, theirs) and not is_in(token, denied)
        for token in _negated(ours)
    )


def _negated(text: Tokens) -> list[Token]:
    """What comes after each negation, stop words aside."""
    kept = (token for token in text if token.kind != "stop")
    return [token for before, token in pairwise(kept) if before.kind == "negator"]
