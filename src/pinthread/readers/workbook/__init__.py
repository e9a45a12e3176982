"""Excel workbooks. Each sheet is a section, and values read as they are displayed."""

from collections.abc import Iterator
from pathlib import Path

from pinthread.readers.archives import is_old_office
from pinthread.readers.blocks import Item
from pinthread.readers.workbook import xls, xlsx


def read(path: Path) -> Iterator[Item]:
    # The content decides, because programs export either format under either suffix.
    yield from xls.read(path) if is_old_office(path) else xlsx.read(path)
