"""XLSX, streamed row by row.

When openpyxl streams, it gives no merged cells, and either formulas or values but not both.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.escape import unescape

from pinthread.errors import UnreadableFileError
from pinthread.readers.archives import Element, attribute, integer, open_archive, tidy
from pinthread.readers.blocks import Item, to_items
from pinthread.readers.documents import Content, flatten
from pinthread.readers.items import Gap
from pinthread.readers.office import drawings, numbers
from pinthread.readers.office.parts import Part, is_true, main_part
from pinthread.readers.sheets import column_name, sheet_passages
from pinthread.readers.workbook.merges import Area, Cells, records

_MERGE = re.compile(
    rb"<(?:\w{1,20}:)?mergeCell\s{1,20}ref=[\"']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})[\"']"
)
_MERGE_BYTES = 100
_CHUNK_BYTES = 65_536


def read(path: Path) -> Iterator[Item]:
    with open_archive(path) as archive:
        book = main_part(archive, "workbook")
        values = _Values(book)
        for entry in book.root.iterfind("sheets/sheet"):
            name = _unescaped(entry.get("name", ""))
            if sheet := book.follow(entry):
                for item in _sheet_items(sheet, values):
                    if isinstance(item, Gap):
                        yield Gap(f"sheet {name}: {item.reason}")
                    else:
                        yield replace(item, section=name)
            elif entry.get("state") != "veryHidden":  # Macro modules are listed without a part.
                raise UnreadableFileError(f"damaged: the sheet {name} is missing")


class _Values:
    """The strings and number formats that the sheets of a workbook refer to."""

    def __init__(self, book: Part) -> None:
        self._date1904 = is_true(attribute(book.root.find("workbookPr"), "date1904"))
        self._strings = [
            _rich_text(entry)
            for part in book.related("sharedStrings")
            for entry in part.archive.stream(part.name, "si")
        ]
        self._codes: dict[str | None, str] = {}
        for styles in book.related("styles"):
            codes = numbers.FORMATS | {
                integer(entry.get("numFmtId")): entry.get("formatCode", "")
                for entry in styles.root.iterfind("numFmts/numFmt")
            }
            for index, style in enumerate(styles.root.iterfind("cellXfs/xf")):
                self._codes[str(index)] = codes.get(integer(style.get("numFmtId")), "General")

    def of(self, cell: Element) -> tuple[str, str] | None:
        """A cell as displayed and as stored, or None for a formula that was never calculated."""
        kind, raw, has_formula = cell.get("t", "n"), None, False
        for child in cell:
            tag = str(child.tag).rpartition("}")[2]
            if tag == "v":
                raw = child.text or ""
            elif tag == "is":
                text = _rich_text(child)
                return text, text
            has_formula |= tag == "f"
        if not raw:
            return None if has_formula and (raw is None or kind != "str") else ("", "")
        if kind in ("n", "d"):
            with suppress(ValueError):
                number = float(raw) if kind == "n" else numbers.serial(raw, self._date1904)
                code = self._codes.get(cell.get("s", "0"), "General")
                return numbers.display(number, code, self._date1904)
        if kind == "s":
            if not 0 <= (index := integer(raw, -1)) < len(self._strings):
                raise UnreadableFileError("damaged: a cell refers to text that is missing")
            text = self._strings[index]
        else:
            text = str(is_true(raw)).upper() if kind == "b" else _unescaped(raw)
        return text, text


class _Uncalculated:
    """Counts the formulas without a stored value, and remembers the first."""

    def __init__(self) -> None:
        self.count = 0
        self.first = ""

    def gap(self) -> Gap:
        what = (
            f"the formula in {self.first} has"
            if self.count == 1
            else f"{self.count:,} formulas, from {self.first} on, have"
        )
        return Gap(f"{what} no stored value; open the file in a spreadsheet program and save it")


def _sheet_items(sheet: Part, values: _Values) -> Iterator[Item]:
    uncalculated = _Uncalculated()
    yield from sheet_passages(records(_rows(sheet, values, uncalculated), _merged_areas(sheet)))
    if uncalculated.count:
        yield uncalculated.gap()
    yield from to_items(flatten(list(_drawn(sheet))))


def _rows(sheet: Part, values: _Values, uncalculated: _Uncalculated) -> Iterator[Cells]:
    """The `dimension` tag is often wrong, so only the cells' own addresses count."""
    number = 0
    for row in sheet.archive.stream(sheet.name, "row"):
        number = integer(row.get("r"), number + 1)
        shown: list[str] = []
        stored: list[str] = []
        column = -1
        for cell in row.iterchildren("{*}c"):
            letters = cell.get("r", "").rstrip("0123456789")
            column = _column(letters) if letters else column + 1
            pair = values.of(cell)
            if pair is None:
                uncalculated.count += 1
                uncalculated.first = uncalculated.first or f"{column_name(column)}{number}"
            elif pair[0]:
                blanks = [""] * (column + 1 - len(shown))
                shown += blanks
                stored += blanks
                shown[column], stored[column] = pair
        yield number, shown, stored


def _column(letters: str) -> int:
    try:
        return column_index_from_string(letters) - 1
    except ValueError as error:
        raise UnreadableFileError("damaged: a cell has no valid address") from error


def _merged_areas(sheet: Part) -> set[Area]:
    """They are listed after the rows. Scanning for them is far quicker than parsing twice."""
    areas = set()
    tail = b""
    with sheet.archive.open(sheet.name) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            window, tail = tail + chunk, chunk[-_MERGE_BYTES:]
            for left, top, right, bottom in _MERGE.findall(window) if b"mergeC" in window else ():
                columns = _column(left.decode()), _column(right.decode()) + 1
                areas.add(Area(int(top), int(bottom), *columns))
    return areas


def _drawn(sheet: Part) -> Iterator[Content]:
    """Text boxes and pictures. Charts only repeat what is in the cells."""
    for drawing in sheet.related("drawing"):
        for element in drawing.root.iter("txBody", "blip"):
            if element.tag == "blip":
                yield from drawings.linked(drawing, element)
            elif next(element.iterancestors("Fallback"), None) is None:
                yield from drawings.paragraphs(element)


def _rich_text(element: Element) -> str:
    """Without the phonetic guides (`rPh`) that Japanese text is saved with."""
    runs = (run for run in element if not str(run.tag).endswith("rPh"))
    return _unescaped("".join(piece.text or "" for run in runs for piece in run.iter("{*}t")))


def _unescaped(text: str) -> str:
    return tidy(unescape(text))
