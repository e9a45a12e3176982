"""Cut anyone's text, plain or Markdown, into sentences that can be checked one by one."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt

from pinthread.evidence.passages import CELL_SEPARATOR, Passage
from pinthread.readers.characters import one_line
from pinthread.readers.text import unwrap
from pinthread.readers.wrapping import ends_sentence
from pinthread.research.quotes import sentences
from pinthread.research.verifier.pronouns import antecedent, with_subject

LOOK_BACK = 10
"""Sentences that are searched for what a pronoun stands for."""

# In a text that is not Markdown, an indented paragraph is still prose.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("code")


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    meaning: str
    """The text with a subject in place of its pronoun."""
    opens_line: bool


def sentences_of(text: str) -> Iterator[Sentence]:
    """Every sentence, list item and table row. Headings and fenced code assert nothing."""
    before: list[str] = []
    headers: list[str] = []
    cells: list[str] = []
    for opening, token in pairwise(_PARSER.parse(text)):
        parts = ("\n" if t.type.endswith("break") else t.content for t in token.children or ())
        lines = list(filter(None, map(one_line, "".join(parts).splitlines())))
        if token.type == "table_open" or opening.type == "table_open":
            headers = []
        elif opening.type in ("th_open", "td_open"):
            (headers if opening.type == "th_open" else cells).append(" ".join(lines))
        elif token.type == "tr_close" and cells:
            row, cells = Passage(CELL_SEPARATOR.join(cells), headers=tuple(headers)).prose, []
            yield from [Sentence(row, row, True)] if row else []
        elif opening.type == "heading_open":
            before = lines
        elif lines:
            for each in _split(lines):
                meaning = with_subject(each, antecedent(each, before[-LOOK_BACK:]))
                yield Sentence(each, meaning, any(line.startswith(each[:20]) for line in lines))
                before.append(each)


def _split(lines: list[str]) -> list[str]:
    is_list = len(lines) > 2 and all(map(ends_sentence, lines))
    paragraph = "\n".join(lines) if is_list else unwrap(lines)
    found = (paragraph[start:end].lstrip("•◦▪ ") for start, end in sentences(Passage(paragraph)))
    return [sentence for sentence in found if any(map(str.isalnum, sentence))]
