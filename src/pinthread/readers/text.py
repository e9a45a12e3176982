"""Plain text, with wrapped lines joined and underlined lines taken as headings."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from pathlib import Path

from pinthread.evidence.passages import Passage
from pinthread.readers.blocks import Block, Heading, Paragraph, to_passages
from pinthread.readers.characters import one_line, read_text
from pinthread.readers.wrapping import (
    ends_sentence,
    has_label,
    starts_entry,
    starts_item,
    wrap_joint,
)

_RULE = re.compile(r"([-=~^*#_+])\1{2,}+")
_TITLE = re.compile(r".{0,79}[\w)]")
# Editors wrap at about 60 to 120 columns, which is half as many Chinese characters.
_WRAP_COLUMNS = range(40, 161)


def read(path: Path) -> Iterator[Passage]:
    blocks = parse(read_text(path))
    first = next(blocks, None)
    if first is not None:
        yield from to_passages(chain([first], blocks), _title(first))


def _title(first: Block) -> str | None:
    """A first line that is underlined, or that is short, stands alone and is no sentence."""
    if isinstance(first, Heading):
        return first.text
    if isinstance(first, Paragraph) and _TITLE.fullmatch(first.text):
        return None if has_label(first.text) or starts_item(first.text) else first.text
    return None


def parse(text: str) -> Iterator[Block]:
    """Find the paragraphs and the underlined headings of clean text."""
    for filled, group in groupby(map(one_line, text.splitlines()), bool):
        if not filled:
            continue
        lines: list[str] = []
        for line in group:
            if not _RULE.fullmatch(line):
                lines.append(line)
            elif len(lines) == 1 and len(line) * 2 >= len(lines[0]):
                yield Heading(lines.pop())
            elif lines:
                yield Paragraph(unwrap(lines))
                lines = []
        if lines:
            yield Paragraph(unwrap(lines))


def unwrap(lines: list[str]) -> str:
    """Join the lines of one paragraph, keeping only the breaks that the author meant."""
    width = max(map(_columns, lines))
    # Entries of a list can all be equally long, so length alone does not prove wrapping.
    is_prose = ends_sentence(lines[-1]) or any(line[0].islower() for line in lines[1:])
    parts = [lines[0]]
    for previous, line in pairwise(lines):
        next_word = line.partition(" ")[0][:20]
        was_full = width in _WRAP_COLUMNS and _columns(previous + next_word) >= 0.85 * width
        if starts_entry(previous, line):
            wrapped = False
        elif line[0].islower():
            runs_on = not (ends_sentence(previous) or has_label(previous) or starts_item(previous))
            wrapped = was_full or (runs_on and previous.count(" ") >= 2)
        else:
            wrapped = was_full and is_prose and not has_label(previous)
        parts += wrap_joint(previous, line) if wrapped else "\n", line
    return "".join(parts)


def _columns(line: str) -> int:
    """Roughly the width on screen: characters of three bytes in UTF-8 are mostly double."""
    return len(line) + (len(line.encode()) - len(line)) // 2
