"""Lines to paragraphs: which line ends are wraps, and which hyphens belong to the word."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from pinthread.readers.layout.lines import Line, Span
from pinthread.readers.layout.tables import Table, split_tables
from pinthread.readers.layout.tokens import Token, Writer
from pinthread.readers.wrapping import (
    ends_sentence,
    has_label,
    starts_entry,
    starts_item,
    wrap_joint,
)

_HYPHENS = ("-", "\u2010")
_TAB_EM = 3.0
"""A gap this wide was put there on purpose; justification does not stretch a space so far."""


class _Setting(NamedTuple):
    """How the text of a region is set."""

    margin: float
    pitch_em: float
    flows: bool
    """Whether its lines often stop in mid-sentence."""


def arrange(regions: list[list[Line]]) -> Iterator[list[Line] | Table]:
    """Yield a page's tables and paragraphs. A paragraph may run on into the next column."""
    paragraph: list[Line] = []
    last_setting = None
    for region in regions:
        setting = _setting(region)
        for item in split_tables(region):
            if paragraph and not (
                isinstance(item, Line) and _wraps(paragraph[-1], item, last_setting or setting)
            ):
                yield paragraph
                paragraph = []
            if isinstance(item, Table):
                yield item
            else:
                paragraph.append(item)
            last_setting = setting
    if paragraph:
        yield paragraph


def _setting(lines: list[Line]) -> _Setting:
    text = [line for line in lines if line.wordy and not _has_tab(line)] or lines
    # Not the very widest, which may be a title or a line that overshoots.
    margin = sorted(line.right for line in text)[len(text) * 4 // 5]
    pitches = [(b.baseline - a.baseline) / b.size for a, b in pairwise(lines) if _runs_on(a, b)]
    return _Setting(margin, median(pitches or [1.4]), len(pitches) * 4 >= len(text))


def _runs_on(previous: Line, line: Line) -> bool:
    """Whether the words alone suggest one sentence. Scripts without case cannot object."""
    first = line.text[0]
    continues = first.isalpha() and not first.isupper()
    return continues and previous.width_em >= 7 and not ends_sentence(previous.text)


def _has_tab(line: Line) -> bool:
    gaps = (b.left - a.right for a, b in pairwise(line.cells))
    return line.has_leader or any(gap > _TAB_EM * line.size for gap in gaps)


def _wraps(previous: Line, line: Line, setting: _Setting) -> bool:
    if abs(previous.size - line.size) > 0.1 * line.size or _has_tab(previous) or _has_tab(line):
        return False
    pitch_em = (line.baseline - previous.baseline) / line.size
    if pitch_em > min(1.25 * setting.pitch_em, 2.9):
        return False
    if _is_hyphenated(previous):
        return True
    if starts_entry(previous.text, line.text):
        return False
    if line.text[0].islower() and _runs_on(previous, line):
        return True
    if previous.bold != line.bold:
        return False
    new_column = pitch_em < 0
    indented = line.left - previous.left > 0.8 * line.size and not starts_item(previous.text)
    if ends_sentence(previous.text) and (new_column or indented):
        return False
    if has_label(previous.text) and previous.width_em < 30 and not setting.flows:
        return False
    # A line is full if the next word would not have fitted. Ragged margins need some slack.
    next_word = line.tokens[0].right - line.tokens[0].left
    full = previous.right + next_word + 2 * line.size >= setting.margin
    return full and previous.width_em >= (9 if setting.flows else 20)


def _is_hyphenated(span: Span) -> bool:
    word = span.tokens[-1].text
    return word.endswith(_HYPHENS) and word[-2:-1].isalnum()


def compounds_in(tokens: list[Token]) -> set[str]:
    """The words that a page spells with a hyphen in mid-line, where no typesetter added it."""
    return {_bare(token.text) for token in tokens if "-" in token.text[1:-1]}


def _bare(word: str) -> str:
    return word.strip(".,;:!?()\"'“”").lower()


def write_wrapped(writer: Writer, pieces: list[tuple[Line, Span]], compounds: set[str]) -> None:
    """Write the lines of a paragraph or a cell as one, and mend words broken between them."""
    previous = None
    for line, span in pieces:
        if previous and _is_hyphenated(previous):
            head, tail = previous.tokens[-1].text, span.tokens[0].text
            in_a_word = head[:-1].lstrip("(\"'“‘").isalpha() and tail[0].islower()
            if in_a_word and not head.isupper() and _bare(head + tail) not in compounds:
                writer.drop_hyphen()
        elif previous:
            writer.write(wrap_joint(previous.text, span.text))
        writer.write_tokens(span.spelled(), line.number)
        previous = span


def write_paragraph(writer: Writer, lines: list[Line], compounds: set[str]) -> None:
    """Write a paragraph. A line with several `Key: value` fields across it becomes several."""
    first = lines[0]
    if len(lines) > 1 or not _has_tab(first):
        write_wrapped(writer, [(line, line) for line in lines], compounds)
        return
    writer.write_tokens(first.cells[0].spelled(), first.number)
    for before, cell in pairwise(first.cells):
        writer.write("\n" if has_label(cell.text) and not before.text.endswith(":") else " ")
        writer.write_tokens(cell.spelled(), first.number)
