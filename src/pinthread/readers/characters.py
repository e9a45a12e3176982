"""Bytes to text, and text to something that is safe to store and print."""

import re
import unicodedata
from pathlib import Path

import chardet

from pinthread.errors import UnreadableFileError

UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
"""Chinese and Japanese, which put no spaces between words, as a regex character range."""

HANGUL = "\uac00-\ud7af"

_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE_END = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
# Joiners (U+200C, U+200D) are invisible too, but Persian and emoji are spelled with them.
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff]"
)


def encoding_of(data: bytes) -> str:
    """Name the encoding of `data`, judging by all of it."""
    encoding = chardet.detect(data, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise UnreadableFileError("not text: it holds binary data")
    return encoding


def read_text(path: Path) -> str:
    """Return a whole file as clean text."""
    return decoded(path.read_bytes())


def decoded(data: bytes) -> str:
    return clean(data.decode(encoding_of(data), errors="replace"))


def encodable(text: str) -> str:
    """Replace lone surrogates, which UTF-8 cannot hold, and change nothing else."""
    return _SURROGATE.sub("\ufffd", text)


def clean(text: str) -> str:
    """Compose accents, end lines with "\\n", and drop what has no printed form."""
    text = _INVISIBLE.sub("", _LINE_END.sub("\n", encodable(text)))
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    """Turn every run of white space into one space."""
    return " ".join(text.split())
