"""Names in a text, and the subject of a passage: the two ends of a link between sources."""

from dataclasses import dataclass
from functools import lru_cache

import regex

from pinthread.evidence.passages import Passage
from pinthread.store.terms import STOP_TERMS, terms

Terms = tuple[str, ...]

_CAPITALISED = r"(?:\p{Lu}\.|(?:St|Mt|Dr)\.|(?:\p{Ll}{1,2}['’-])?\p{Lu}[\w'’&-]*|\d+-?\p{Lu}[\w-]*)"
_PARTICLE = r"(?:of|the|for|de|del|della|di|da|du|la|le|van|von|der|den|bin|ibn|al|y|&)"
_NAME = regex.compile(rf"(?<![\w'’-]){_CAPITALISED}(?:(?: {_PARTICLE}){{0,2}} ?{_CAPITALISED})*")
_WORD = regex.compile(r"\S+")
_QUALIFIER = regex.compile(r"\s*\(.*\)$")
SUBJECT_WITHIN = 30
"""Characters from the start of a passage, within which a name is taken for its subject."""


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    start: int
    end: int
    terms: Terms

    @property
    def is_code(self) -> bool:
        return bool(regex.fullmatch(r"\p{Lu}+-?\d[\w-]*", self.text))


@lru_cache(2048)
def names_in(text: str) -> tuple[Name, ...]:
    """Runs of capitalised words, and codes such as SKU-4563, each at its first mention."""
    found: dict[Terms, Name] = {}
    for run in _NAME.finditer(text):
        # "In Paris" and "Was Ada" are capitalised only because they open a sentence.
        words = _WORD.finditer(text, run.start(), run.end())
        start = next((w.start() for w in words if not STOP_TERMS.issuperset(terms(w[0]))), None)
        if start is not None:
            name = regex.sub(r"(?:['’]s?|-)$", "", text[start : run.end()])
            if len(name) > 1 and (key := bare(name)):
                found.setdefault(key, Name(name, start, start + len(name), key))
    return tuple(found.values())


def subjects(passage: Passage) -> list[Terms]:
    """What a passage is about: its headings, and the name that it opens with."""
    found = [_QUALIFIER.sub("", name) for name in (passage.title, passage.section) if name]
    found += [name.text for name in names_in(passage.text)[:1] if name.start < SUBJECT_WITHIN]
    return [key for name in found if (key := bare(name))]


def likeness(name: Terms, passage: Passage) -> float:
    """How nearly `name` is the passage's subject: 1 if the same, 0.8 without a middle name."""
    wanted = set(name)
    return max(
        (2 * len(wanted & set(s)) / (len(wanted) + len(set(s))) for s in subjects(passage)),
        default=0.0,
    )


def mention_length(text: str, passage: Passage) -> int:
    """The number of terms in the longest of the passage's subjects that `text` spells out."""
    return max((len(s) for s in subjects(passage) if contains(text, s)), default=0)


def contains(text: str, name: Terms) -> bool:
    return f" {' '.join(name)} " in f" {' '.join(bare(text))} "


@lru_cache(2048)
def bare(text: str) -> Terms:
    """The terms of a text without its stop words."""
    return tuple(term for term in terms(text) if term not in STOP_TERMS)
