"""A sentence as words, names and values, so that two sentences can be compared in code."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import regex

from pinthread.evidence.agreement import values_agree
from pinthread.evidence.dates import MONTHS
from pinthread.evidence.values import Date, Number, Value, as_date, values_in
from pinthread.models.entail import is_ordinary_word
from pinthread.store.terms import STOP_TERMS, terms

Kind = Literal["word", "stop", "negator", "name", "value", "mark"]

_PIECE = regex.compile(
    r"(?P<code>(?=[\w:/.-]{0,30}\d)[\p{Latin}\d]+(?:[-:/.][\p{Latin}\d]+)*)"
    r"|\w+n['’]t\b|[\w\p{M}]+|[,;:()\n]|[.!?](?<!\b(?:\p{Lu}|St|Mt|Dr|No)\.)"
)
_NEGATOR = regex.compile(r"not(?! only)\b|(?:no(?!\.)|never|neither|cannot|without|\w+n['’]t)\b")
_BETWEEN_SCRIPTS = regex.compile(
    r"(?<=[\d\p{Latin}])(?=[^\P{L}\p{Latin}])|(?<=[^\P{L}\p{Latin}])(?=[\d\p{Latin}])"
)


@dataclass(frozen=True, slots=True)
class Token:
    kind: Kind
    terms: tuple[str, ...]
    value: Value | None = None
    doubtful: int = 0
    """Leading terms of a name that may be capitalised only for opening the sentence."""

    @property
    def is_detail(self) -> bool:
        """Whether a small entailment model is apt to overlook a change in it."""
        return self.kind in ("name", "value")

    @property
    def is_content(self) -> bool:
        return self.is_detail or self.kind == "word"

    def is_given_by(self, other: "Token") -> bool:
        """Whether a source that has `other` has this. Either may be the shorter form of a name."""
        if self.value:
            return other.value is not None and _states(other.value, self.value)
        ours, theirs = set(self.terms), set(other.terms)
        return ours <= theirs or (other.kind == "name" and theirs <= ours) or _shortens(self, other)

    def rivals(self, other: "Token") -> bool:
        """Whether `other` could stand in its place, and would say something else."""
        if self.kind != other.kind or self.is_given_by(other) or other.is_given_by(self):
            return False
        return _measure(self.value) == _measure(other.value)


Tokens = Sequence[Token]


@lru_cache(4096)
def tokens(text: str) -> tuple[Token, ...]:
    """A value with its unit is one token, and so is a run of capitalised words."""
    text = _BETWEEN_SCRIPTS.sub(" ", text)  # As in 1932년 and Leith에서.
    found: list[Token] = []
    done = 0
    for start, end, value in values_in(text):
        _add_words(found, text[done:start])
        month = MONTHS[value.month - 1] if isinstance(value, Date) and value.month else ""
        keys = tuple(terms(f"{text[start:end]} {month}"))
        # "One" is as often a pronoun or an article as a count.
        found.append(Token("stop" if text[start:end].lower() == "one" else "value", keys, value))
        done = end
    _add_words(found, text[done:])
    return tuple(found)


def is_in(token: Token, source: Tokens) -> bool:
    """A name must be there whole: John Brown and Adam Smith do not make a John Smith."""
    if token.kind != "name":
        return any(map(token.is_given_by, source))
    sure = set(token.terms[token.doubtful :])
    parts = {term for each in source if sure >= set(each.terms) for term in each.terms}
    return parts == sure or any(
        sure <= set(each.terms) or _shortens(token, each) for each in source
    )


def _shortens(name: Token, other: Token) -> bool:
    """Whether the two differ only as "H. G. Wells" does from "Herbert George Wells"."""
    return len(name.terms) == len(other.terms) > 1 and all(
        ours == theirs or (ours == theirs[0] and ours.isalpha() and place < len(name.terms))
        for place, (ours, theirs) in enumerate(zip(name.terms, other.terms, strict=True), 1)
    )


def _add_words(found: list[Token], text: str) -> None:
    for piece in _PIECE.finditer(text):
        opens = not found or found[-1].terms in ((".",), ("\n",), ("!",), ("?",))
        for token in _tokens_of(piece, opens):
            last = found[-1] if found else None
            if last and token.kind == "name" and (last.kind == "name" or last.doubtful):
                found[-1] = replace(last, kind="name", terms=last.terms + token.terms)
            else:
                found.append(token)


def _tokens_of(piece: regex.Match[str], opens: bool) -> Iterator[Token]:
    word, keys = piece[0], tuple(terms(piece[0]))
    onward = piece.string[piece.start() : piece.end() + 5]
    if not keys:
        yield Token("mark", (word,))
    elif piece["code"] and not word.isalpha():
        yield Token("name", ("".join(keys),))
    elif _NEGATOR.match(onward.lower() if opens or word.isupper() else onward):
        yield Token("negator", ("not",))
    elif STOP_TERMS.issuperset(keys) and (opens or not word.isupper()):
        yield Token("stop", keys)
    elif word == word.lower():
        yield from (Token("word", (key,)) for key in keys)
    elif opens and word.istitle() and is_ordinary_word(word):
        yield Token("word", keys, doubtful=len(keys))
    else:
        yield Token("name", keys)


def _states(source: Value, claimed: Value) -> bool:
    """A source may be more precise about a date than the claim, but not less."""
    if isinstance(source, Number) and isinstance(claimed, Number):
        return values_agree(source, claimed)
    if isinstance(source, Date) and isinstance(claimed, Number) and claimed.amount == source.day:
        return claimed.bare
    inner, outer = as_date(source), as_date(claimed)
    return bool(inner and outer and outer.first <= inner.first and inner.last <= outer.last)


def _measure(value: Value | None) -> str | None:
    if value is None:
        return None
    return "time" if isinstance(value, Date) or value.is_like_a_year else "amount"
