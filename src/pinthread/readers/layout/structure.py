"""Pages of tokens to blocks: the title, headings, paragraphs and table rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from pinthread.evidence.passages import CELL_SEPARATOR
from pinthread.readers.blocks import Block, Heading, Paragraph, Row
from pinthread.readers.layout.columns import regions
from pinthread.readers.layout.lines import Line, fragments_of
from pinthread.readers.layout.paragraphs import (
    arrange,
    compounds_in,
    write_paragraph,
    write_wrapped,
)
from pinthread.readers.layout.tables import Cell, Table
from pinthread.readers.layout.tokens import Token, Writer
from pinthread.readers.wrapping import ends_sentence, has_label

_CAPTION = re.compile(r"(?:table|tab\.|tabelle|tableau|tabla|표|表) ?[\dIVX]+\b", re.IGNORECASE)
_LARGER = 1.14
_HEADING_CHARS = 150
_SAMPLE_PAGES = 5
"""Enough to get past a cover, whose type says nothing about the body's."""

_Item = list[Line] | Table


class _Type(NamedTuple):
    size: float
    bold: bool


class _Header(NamedTuple):
    """The header of a table, kept in case the table goes on overleaf."""

    names: tuple[str, ...]
    caption: str | None
    table: Table
    page: int


def parse(pages: Iterator[list[Token]]) -> tuple[str | None, Iterator[Block]]:
    """Return the title, and the blocks as a stream. Only the first few pages are read ahead."""
    sample = list(islice(pages, _SAMPLE_PAGES))
    body = _body_type(chain.from_iterable(sample))
    laid_out = (
        (number, _lay_out(tokens, number), tokens)
        for number, tokens in enumerate(chain(sample, pages), 1)
        if tokens
    )
    first = next(laid_out, None)
    if first is None:
        return None, iter(())
    return _title(first[1], body), _blocks(chain([first], laid_out), body)


def _body_type(tokens: Iterable[Token]) -> _Type:
    characters: Counter[_Type] = Counter()
    for token in tokens:
        characters[_Type(round(token.size, 1), token.bold)] += len(token.text)
    # The largest type in wide use, since tables and small print can outweigh the body.
    common = [kind for kind, count in characters.items() if count * 4 >= characters.total()]
    smallest = min((kind.size for kind in common), default=0.0)
    plausible = [kind for kind in common if kind.size < 1.3 * smallest and not kind.bold]
    return max(plausible or [max(characters, key=characters.__getitem__, default=_Type(0, False))])


def _lay_out(tokens: list[Token], page: int) -> list[_Item]:
    """Each direction of writing is laid out alone, so a watermark or a margin note comes last."""
    items: list[_Item] = []
    for angle_deg, _ in Counter(token.angle_deg for token in tokens).most_common():
        fragments = fragments_of([token for token in tokens if token.angle_deg == angle_deg])
        items += arrange(list(regions(fragments)))
    return [item for item in items if not _is_page_number(item, page)]


def _is_page_number(item: _Item, page: int) -> bool:
    """A lone figure in the top or bottom margin. It may lag `page`, after a cover or a preface."""
    text = _text(item)
    if isinstance(item, Table) or not (len(text) <= 5 and text.isdecimal() and int(text) <= page):
        return False
    _, top, _, bottom = item[0].tokens[0].box
    return bottom < 0.1 or top > (0.8 if int(text) == page else 0.9)


def _text(item: _Item) -> str:
    return " ".join(line.text for line in item) if isinstance(item, list) else ""


def _title(items: list[_Item], body: _Type) -> str | None:
    """The largest type near the top of the first page, if it is larger than the body."""
    headings = [item for item in items[:8] if isinstance(item, list) and _is_heading(item, body)]
    largest = max(headings, key=lambda lines: round(lines[0].size), default=None)
    if largest is None or largest[0].size < _LARGER * body.size:
        return None
    return _text(largest)


def _is_heading(lines: list[Line], body: _Type) -> bool:
    text = _text(lines)
    if len(lines) > 3 or len(text) > _HEADING_CHARS or sum(map(str.isalpha, text)) < 2:
        return False
    if lines[-1].has_leader:
        return False
    if lines[0].size >= 1.5 * body.size:
        return True
    is_field = has_label(text) and (text[-1].isdigit() or len(lines[0].cells) > 1)
    if is_field or len(lines[0].cells) > 2 or (ends_sentence(text) and not text.endswith("?")):
        return False
    emphasised = len(lines) == 1 and lines[0].bold and not body.bold
    return lines[0].size >= body.size * (0.9 if emphasised else _LARGER)


def _blocks(pages: Iterable[tuple[int, list[_Item], list[Token]]], body: _Type) -> Iterator[Block]:
    header = None
    for page, items, tokens in pages:
        compounds = compounds_in(tokens)
        for index, item in enumerate(items):
            if isinstance(item, Table):
                rows = item.rows
                # Up to two lines may be a running head.
                if not (header and index <= 2 and _goes_on(header, item, page)):
                    names = ("",) * len(item.columns)
                    if item.has_header:
                        names, rows = _row(rows[0], compounds)[0], rows[1:]
                    header = _Header(names, _caption(items, index), item, page)
                header = header._replace(page=page)
                for row in rows:
                    values, writer = _row(row, compounds)
                    yield Row(values, header.names, header.caption, None, page, tuple(writer.words))
                continue
            writer = Writer()
            write_paragraph(writer, item, compounds)
            if _is_heading(item, body):
                yield Heading(" ".join(writer.text.split()).rstrip(":"))
            # A heading stays in the text too: it is only a guess, and so remains quotable.
            yield Paragraph(writer.text, page, tuple(writer.words))


def _goes_on(header: _Header, table: Table, page: int) -> bool:
    """Whether `table` is the rest of the previous page's table, without a header of its own."""
    before = header.table
    if page != header.page + 1 or len(before.columns) != len(table.columns):
        return False
    aligned = all(
        a[0] < b[1] and b[0] < a[1] for a, b in zip(before.columns, table.columns, strict=True)
    )
    return (
        aligned
        and not table.has_styled_header
        and (before.has_styled_header or not table.has_header)
    )


def _caption(items: list[_Item], index: int) -> str | None:
    """A "Table 1: …" directly above or below."""
    neighbours = [*items[max(index - 1, 0) : index], *items[index + 1 : index + 2]]
    return next(
        (text[:_HEADING_CHARS] for text in map(_text, neighbours) if _CAPTION.match(text)), None
    )


def _row(cells: list[Cell], compounds: set[str]) -> tuple[tuple[str, ...], Writer]:
    writer = Writer()
    for index, cell in enumerate(cells):
        writer.write(CELL_SEPARATOR if index else "")
        write_wrapped(writer, cell, compounds)
    return tuple(writer.text.split(CELL_SEPARATOR)), writer
