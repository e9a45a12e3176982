"""What word processors and slides have in common: titles, captions, and cells that hold blocks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pinthread.readers.blocks import HEADING_CHARS, Block, Heading, Item, Paragraph, Row, to_items
from pinthread.readers.characters import clean, one_line
from pinthread.readers.items import Enclosed, Gap
from pinthread.readers.tables import MergedCell, spread, table_blocks


@dataclass(frozen=True, slots=True)
class Title:
    text: str


@dataclass(frozen=True, slots=True)
class Caption:
    text: str


@dataclass(slots=True)
class Cell:
    content: list["Content"]
    columns: int = 1
    rows: int = 1


class Table(NamedTuple):
    rows: list[list[Cell]]
    header_rows: int
    """How many the author marked. Most authors mark none, although there is one."""


Content = Block | Enclosed | Gap | Title | Caption | Table
Styled = type[Paragraph] | type[Heading] | type[Title] | type[Caption]

_Text = Paragraph | Heading | Title | Caption


def styled(kind: Styled, text: str, label: str = "") -> list[Content]:
    """One paragraph after its list `label`, or nothing if it is blank."""
    lines = list(filter(None, map(one_line, clean(text).split("\n"))))
    if not lines:
        return []
    lines[0] = one_line(f"{clean(label)} {lines[0]}")
    return [kind(("\n" if kind is Paragraph else " ").join(lines))]


def document_items(body: list[Content], margins: list[Content], stated: str) -> Iterator[Item]:
    """The body, then each running header and footer once. `stated` is the metadata's title."""
    blocks = list(flatten(body))
    title = next((block.text for block in body if isinstance(block, Title)), stated)
    if not title and blocks and isinstance(blocks[0], Heading):
        title = blocks[0].text
    running = [
        Paragraph(block.text) if isinstance(block, Heading) else block
        for block in dict.fromkeys(flatten(margins))
        if not (isinstance(block, Paragraph) and block.text.isdigit())  # A page number.
    ]
    for part in (blocks, running):
        if part:
            yield from to_items(part, title)


def flatten(content: list[Content]) -> Iterator[Block | Enclosed | Gap]:
    """Turn tables into rows under their captions, and titles and captions into paragraphs."""
    captions = _captions(content)
    for index, block in enumerate(content):
        if isinstance(block, Table):
            yield from _table(block, captions.get(index))
        else:
            yield Paragraph(block.text) if isinstance(block, Title | Caption) else block


def _captions(content: list[Content]) -> dict[int, str]:
    """Give each table, by index, the caption above it or else the one below."""
    kinds = dict(enumerate(map(type, content)))
    captions: dict[int, str] = {}
    for index, block in enumerate(content):
        if not isinstance(block, Caption) or len(block.text) > HEADING_CHARS:
            continue
        after_table = kinds.get(index - 1) is Table and index - 1 not in captions
        # Under a picture or a table, it belongs to that, unless the next table would go without.
        taken = after_table or kinds.get(index - 1) in (Enclosed, Row)
        if kinds.get(index + 1) is Table and not (taken and kinds.get(index + 2) is Caption):
            if kinds.get(index - 1) is not Enclosed:
                captions[index + 1] = block.text
        elif after_table:
            captions[index - 1] = block.text
    return captions


def _table(table: Table, caption: str | None) -> Iterator[Block | Enclosed | Gap]:
    cells = [cell for row in table.rows for cell in row]
    if _is_layout(table, cells):
        for cell in cells:
            yield from flatten(cell.content)
        return
    grid = spread(
        [[MergedCell(_text(c.content), c.columns, c.rows) for c in r] for r in table.rows]
    )
    only_title = table.header_rows == 1 and len(set(grid[0])) == 1
    yield from table_blocks(grid, None if only_title else table.header_rows or None, caption)
    for cell in cells:  # Pictures and inner tables follow the rows.
        yield from flatten([block for block in cell.content if not isinstance(block, _Text)])


def _is_layout(table: Table, cells: list[Cell]) -> bool:
    """Whether the table only frames text or sets it in columns."""
    return (
        len(table.rows) < 2
        or all(len(row) < 2 for row in table.rows)
        or any(isinstance(block, Heading) for cell in cells for block in cell.content[:-1])
    )


def _text(content: Iterable[Content]) -> str:
    return one_line(" ".join(block.text for block in content if isinstance(block, _Text)))
