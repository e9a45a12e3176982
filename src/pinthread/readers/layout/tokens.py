"""A token: a printed word, or a few characters of a script that has no spaces."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from pinthread.evidence.passages import Word
from pinthread.evidence.pins import Box
from pinthread.readers.characters import clean, one_line

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# Word's bullets come from the Symbol and Wingdings fonts, as private-use characters.
_BULLETS = dict.fromkeys((0xF0A7, 0xF0B7, 0xF0D8, 0xF0FC), "•")
_REPLACEMENTS = _LIGATURES | _BULLETS
# Classic TeX fonts draw an accent as a glyph of its own, just before its letter.
_LOOSE_ACCENT = re.compile("([¨´ˆ˜˚](?=[aeiouAEIOUı])|˜(?=n)|ˇ(?=[cersznCSZ])|¸(?=c))(.)")
_COMBINING = dict(zip("¨´ˆ˜˚ˇ¸", "\u0308\u0301\u0302\u0303\u030a\u030c\u0327", strict=True))


@dataclass(slots=True)
class Token:
    """Layout works in the token's own frame, in points: x runs along the text, y down across it.

    So sideways text needs no special case. Only `box` refers to the page.
    """

    text: str
    box: Box
    left: float
    right: float
    baseline: float
    size: float
    angle_deg: int
    font: str
    bold: bool
    spaced: bool
    """Whether the file has a space before it."""
    order: int
    """Its place in the file's own sequence."""


def spell(glyphs: str) -> str:
    """Turn a token's glyphs into the characters that someone would type to search for it."""
    if glyphs.isascii() and glyphs.isprintable():
        return glyphs
    # PDFium hands over a character beyond U+FFFF as two surrogates.
    text = glyphs.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _LOOSE_ACCENT.sub(lambda m: m[2].replace("ı", "i") + _COMBINING[m[1]], text)
    return one_line(clean(text.translate(_REPLACEMENTS)))


@dataclass(slots=True)
class Writer:
    """Builds a text while noting where each token lands in it."""

    parts: list[str] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    length: int = 0

    @property
    def text(self) -> str:
        return "".join(self.parts)

    def write(self, text: str) -> None:
        self.parts.append(text)
        self.length += len(text)

    def write_tokens(self, spelled: Iterable[tuple[str, Token]], line: int) -> None:
        """Write `(separator, token)` pairs that are printed on one line."""
        for separator, token in spelled:
            start = self.length + len(separator)
            self.write(separator + token.text)
            self.words.append(Word(start, self.length, line, token.box))

    def drop_hyphen(self) -> None:
        """Take back the last character written. Its word keeps the whole box."""
        self.parts[-1] = self.parts[-1][:-1]
        self.length -= 1
        self.words[-1] = self.words[-1]._replace(end=self.length)
