"""A grid of cells to passages, so that a table reads the same from CSV as from a workbook."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from pinthread.evidence.passages import Passage
from pinthread.readers import limits
from pinthread.readers.blocks import HEADING_CHARS, Block, Paragraph, Row, to_passages
from pinthread.readers.sheets.headers import header, table_start
from pinthread.readers.sheets.layout import SAMPLE_ROWS, tables
from pinthread.readers.sheets.records import Merge, Record, column_name, padded
from pinthread.readers.tables import value_type

__all__ = ["Merge", "Record", "column_name", "sheet_passages"]

_FOOTNOTE_ROWS = 20


def sheet_passages(records: Iterable[Record]) -> Iterator[Passage]:
    """Stream the notes and rows of each table, under the title above its header."""
    size = 0
    for table in tables(records):
        sample = list(islice(table, SAMPLE_ROWS))
        start = table_start(sample)
        notes = [_note(record) for record in sample[:start]]
        title = notes.pop(0).text if notes and len(notes[0].text) <= HEADING_CHARS else None
        for passage in to_passages(chain(notes, _body(sample[start:], table)), title):
            size += len(passage.text)
            if size > limits.SHEET_CHARS:
                raise limits.too_large(f"{limits.SHEET_CHARS:,} characters on a sheet")
            yield passage


def _note(record: Record) -> Paragraph:
    return Paragraph(" ".join(filter(None, record.values)))


def _body(sample: list[Record], rest: Iterator[Record]) -> Iterator[Block]:
    headers, header_rows = header(sample)
    wide = [record for record in sample if not record.alone]
    # Columns that are empty on the left are a margin, not part of the table.
    margin = min(record.left for record in wide or sample)
    # Lone cells after an empty row are held back: if nothing else follows, they are footnotes.
    held: list[Record] = []
    last_row = sample[max(header_rows - 1, 0)].number
    for record in chain(sample[header_rows:], rest):
        set_apart = wide and (held or record.number > last_row + 1)
        last_row = record.number
        if set_apart and record.alone and _is_text(record) and len(held) < _FOOTNOTE_ROWS:
            held.append(record)
            continue
        for row in (*held, record):
            yield _row(row, headers, margin)
        held.clear()
    if held and held[0] is sample[min(header_rows, len(sample) - 1)]:  # They are all there is.
        yield from (_row(row, headers, margin) for row in held)
    else:
        yield from map(_note, held)


def _is_text(record: Record) -> bool:
    return value_type(record.values[-1]) == "text"


def _row(record: Record, headers: tuple[str, ...], margin: int) -> Row:
    left = 0 if any(record.values[:margin]) else margin
    width = max(len(record.values), len(headers), *(merge.left + 1 for merge in record.merges))
    if record.alone and _is_text(record):  # A label across the table is no value of each column.
        record = record._replace(merges=())
    values = record.filled(width)[left:]
    stored = record.filled(width, stored=True)[left:] if record.stored or record.merges else values
    return Row(
        values,
        padded(headers, width)[left:],
        cells=f"{column_name(left)}{record.number}:{column_name(width - 1)}{record.number}",
        stored=() if stored == values else stored,
    )
