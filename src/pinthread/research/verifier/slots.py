"""Tell from the words around it whether one word stands in another's place."""

from pinthread.research.verifier.tokens import Token, Tokens, is_in

SAME_SLOT = 1.5
"""How much of the wording around two words must agree. A stop word or a mark counts half."""


def is_displaced(said: Tokens, place: int, source: Tokens, least: float = SAME_SLOT) -> bool:
    """Whether its neighbours fit a rival in the source better than they fit the word itself."""
    token, own, rival = said[place], 0.0, 0.0
    for other_place, other in enumerate(source):
        if token.is_given_by(other):
            own = max(own, _weight(_shared(said, place, source, other_place)))
        elif token.rivals(other) and not _are_listed(said, place, other):
            shared = _shared(said, place, source, other_place)
            # "A bought B in 2021" and "B was bought by A in 2021" share only a date.
            if not is_in(other, said) or any(each.kind == "word" for each in shared):
                rival = max(rival, _weight(shared))
    return rival >= least and rival > own + 0.5


def _shared(said: Tokens, place: int, source: Tokens, other_place: int) -> list[Token]:
    """The neighbours that agree, on each side up to the first that does not."""
    shared = []
    leftwards = zip(reversed(said[:place]), reversed(source[:other_place]), strict=False)
    for pairs in (leftwards, zip(said[place + 1 :], source[other_place + 1 :], strict=False)):
        for ours, theirs in pairs:
            if not ours.is_given_by(theirs):
                break
            shared.append(ours)
    return shared


def _weight(shared: Tokens) -> float:
    return sum(1 if token.is_content else 0.5 for token in shared if token.terms != (".",))


def _are_listed(said: Tokens, place: int, other: Token) -> bool:
    """Whether the claim has `other` in one list with this word, where order is free."""
    for onwards in (reversed(said[:place]), said[place + 1 :]):
        for token in onwards:
            if token.is_given_by(other):
                return True
            if token.kind != other.kind and token.terms not in ((",",), ("and",), ("or",)):
                break
    return False
