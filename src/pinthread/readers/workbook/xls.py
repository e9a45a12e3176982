"""The binary workbooks of Excel 2003 and earlier."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import xlrd

from pinthread.errors import UnreadableFileError
from pinthread.evidence.passages import Passage
from pinthread.readers import limits
from pinthread.readers.archives import locked, tidy
from pinthread.readers.office import numbers
from pinthread.readers.sheets import sheet_passages
from pinthread.readers.workbook.merges import Area, Cells, records

_REGIONAL_CURRENCIES = (5, 6, 7, 8, 41, 42, 43, 44)
"""Built-in formats that the file spells out, with the currency of whoever saved it."""


def read(path: Path) -> Iterator[Passage]:
    if path.stat().st_size > limits.XLS_BYTES:
        raise limits.too_large(f"{limits.XLS_BYTES // limits.MIB:,} MiB")
    data = path.read_bytes()
    with _parsing():
        book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),  # Its warnings would go to standard output.
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
    codes = {index: _code(book, style.format_key) for index, style in enumerate(book.xf_list)}
    for index in range(book.nsheets):
        with _parsing():
            sheet = book.sheet_by_index(index)
        areas = (Area(top + 1, end, left, right) for top, end, left, right in sheet.merged_cells)
        for passage in sheet_passages(records(_rows(sheet, codes), areas)):
            yield replace(passage, section=tidy(sheet.name))
        book.unload_sheet(index)


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # On damaged input, xlrd fails with errors of every kind.
        if "encrypted" in str(error):
            raise locked() from error
        raise UnreadableFileError("damaged: not a complete Excel workbook") from error


def _code(book: Any, key: int) -> str:
    own = book.format_map[key].format_str if key in book.format_map else None
    if key in numbers.FORMATS and key not in _REGIONAL_CURRENCIES:
        return numbers.FORMATS[key]
    return own or "General"


def _rows(sheet: Any, codes: dict[int, str]) -> Iterator[Cells]:
    for index in range(sheet.nrows):
        pairs = [_value(cell, codes, bool(sheet.book.datemode)) for cell in sheet.row(index)]
        yield index + 1, [shown for shown, _ in pairs], [stored for _, stored in pairs]


def _value(cell: Any, codes: dict[int, str], date1904: bool) -> tuple[str, str]:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return numbers.display(float(cell.value), codes.get(cell.xf_index, "General"), date1904)
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        text = str(bool(cell.value)).upper()
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        text = xlrd.error_text_from_code.get(cell.value, "#N/A")
    else:
        text = tidy(cell.value)
    return text, text
