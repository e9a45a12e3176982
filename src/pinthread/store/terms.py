"""Cut text into the terms that keyword search matches. Queries and passages share this code."""

import threading
import unicodedata
from itertools import pairwise

import regex
from Stemmer import Stemmer

# These scripts put no space between words, or none before a particle (서울에서).
_UNSPACED = r"[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&[\p{L}\p{M}\p{N}]]"  # noqa: E501
_SPACED = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]"
_WORD = regex.compile(rf"({_UNSPACED}+)|{_SPACED}+", regex.V1)
_CODE = regex.compile(r"(?<![a-z0-9])[a-z0-9]++(?:[-_./,][a-z0-9]++)+")
_ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{M}+")

_local = threading.local()  # A stemmer must not be shared between threads.


def terms(text: str) -> list[str]:
    """The words in order, folded and stemmed; in an unspaced script, each pair of characters."""
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer("porter")  # Frozen by its author, so stored terms stay valid.
    found: list[str] = []
    for word in _WORD.finditer(_fold(text)):
        if word[1] and len(word[1]) > 1:
            found += (first + second for first, second in pairwise(word[1]))
        else:
            found.append(_local.stemmer.stemWord(word[0]) or word[0])
    return found


def codes(text: str) -> list[str]:
    """Part numbers and figures as single terms, so that AB-12 ranks above AB-13 and CD-12."""
    found = (code for code in _CODE.findall(_fold(text)) if any(map(str.isdigit, code)))
    return [term for code in found for term in terms("".join(filter(str.isalnum, code)))]


def characters(text: str) -> list[str]:
    """Single characters of unspaced scripts, which a one-character query must find."""
    return [] if text.isascii() else list("".join(_WORD.findall(_fold(text))))


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare)


STOP_TERMS = frozenset(
    terms("""
    a about an and are as at be been being both but by can could did do does for from had has have
    he her his how i if in into is it its many much of on or s she than that the their them there
    these they this those to was were what when where which who whom whose why with would you
    """)
)


def key_terms(text: str) -> list[str]:
    """The distinct terms that say what a text is about."""
    return [term for term in dict.fromkeys(terms(text)) if term not in STOP_TERMS]
