"""Sentences, and where in a passage an answer stands."""

import unicodedata

import regex

from pinthread.evidence.passages import Passage

Range = tuple[int, int]

_ABBREVIATION = r"\b(?:\p{Lu}|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Lt|Col|Gen|Capt|Rev|No|Fig|Co|Inc|Ltd|vs?|[bcd]|ca|e\.g|i\.e|approx)"  # noqa: E501
_SENTENCE_END = regex.compile(
    rf"(?:(?<!{_ABBREVIATION})\.|[!?])[\"'”’)]*(?=\s+[^\s\p{{Ll}}(,])|[。！？]|(?=\n)|$"
)
# (?r) matches backwards from the end.
_SIGN_BEFORE = regex.compile(r"(?r)(?:(?<![\w-])[-−+])?(?:\p{Sc}[-−]?)?(?:(?<![\w.])\.)?")
_SIGN_AFTER = regex.compile(r" ?[%‰\p{Sc}](?!\d)|°")
_WORD_BEFORE = regex.compile(r"(?r)\p{Latin}+")
_WORD_AFTER = regex.compile(r"\p{Latin}*[+#]*")


def sentences(passage: Passage) -> list[Range]:
    """The passage's sentences, without the space around them. A table row is one sentence."""
    text = passage.text
    ends = [len(text)] if passage.headers else [end.end() for end in _SENTENCE_END.finditer(text)]
    found = []
    for start, end in zip([0, *ends], ends, strict=False):
        if sentence := text[start:end].strip():
            start = text.index(sentence, start)
            found.append((start, start + len(sentence)))
    return found


def sentences_around(passage: Passage, place: Range) -> Range:
    """The whole sentences that `place` touches."""
    touched = [
        (start, end) for start, end in sentences(passage) if start < place[1] and end > place[0]
    ]
    return touched[0][0], touched[-1][1]


def places_of(answer: str, text: str) -> list[Range]:
    """Every place where `text` has the answer as whole words, whatever the case and accents.

    A model loses punctuation, spaces and the letters that it cannot write, so those are free.
    Between digits nothing is: 1.5 is not 15, and 50 is not in 3.50.
    """
    wanted, folded = ("".join(map(_plain, each)) for each in (answer.strip(), text))
    if not any(map(str.isalnum, wanted)):
        return []
    pieces = regex.findall(r"\d+(?:[.,:]\d+)*|[a-z]", wanted)
    for pattern in (regex.escape(wanted), r"[^a-z\d]{0,4}".join(map(regex.escape, pieces))):
        whole = rf"(?<![a-z\d]|\d[.,:](?=\d)){pattern}(?![a-z\d]|(?<=\d)[.,:]\d)"
        if pattern and (matches := list(regex.finditer(whole, folded))):
            return [_with_signs(text, *match.span()) for match in matches]
    return []


def _plain(character: str) -> str:
    """One character for one, so that places in the folded text hold in the original."""
    base = unicodedata.normalize("NFKD", character)[0]
    # The first part of a Korean syllable is no stand-in for the syllable.
    return (base if base.isascii() else character).lower()[0]


def _with_signs(text: str, start: int, end: int) -> Range:
    """Take in what a value cannot do without: the rest of its word, its minus or its currency."""
    before = _SIGN_BEFORE if text[start].isdigit() else _WORD_BEFORE
    after = _SIGN_AFTER if text[end - 1].isdigit() else _WORD_AFTER
    if found := before.match(text, 0, start):
        start = found.start()
    if found := after.match(text, end):
        end = found.end()
    unclosed = text.count("(", start, end) > text.count(")", start, end)
    return start, end + (unclosed and text.startswith(")", end))
