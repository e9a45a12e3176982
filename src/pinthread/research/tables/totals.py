"""Tell a table's data from its other rows: totals, repeated headers and labels of sections."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from pinthread.evidence.values import Number
from pinthread.research.tables.columns import Cells, Column, whole_value
from pinthread.store.rows import Row

_TOTAL = r"(?:grand |overall )?totals?|sum|gesamt|summe|totale|totaal|合計|合计|합계|итого"
_IS_TOTAL = re.compile(rf"(?i)\W*(?:{_TOTAL})(?: \(.*\)| due| amount)?\W*")
_IS_SUMMARY = re.compile(r"(?i)\W*(?:sub[ -]?totals?|average|mean|median|zwischensumme)\W*")
_MAY_BE_TOTAL = re.compile(r"(?i)^(?:sub[ -]?|grand )?totals?\b|\b(?:sub)?totals?\W*$")
_MAY_BE_LAST = re.compile(r"(?i)$|(?:all|overall|sum)\b")
_LETTER = re.compile(r"[^\W\d]{2}")


@dataclass(frozen=True, slots=True)
class Body:
    rows: list[Row]
    total: Row | None
    """The table's own total of all its rows."""
    suspect: str | None
    """The label of a row that is kept as data, though it may be a total."""


def body_of(rows: Sequence[Row], headers: Sequence[str]) -> Body:
    names = list(headers)
    rows = [row for row in rows if row.shown != names and not _is_label(row)]
    labels = [next(filter(_LETTER.search, row.shown), "") for row in rows]
    # "Average" in a column of ratings is data. A summary has its label first, and little else.
    sparse = [sum(bool(_LETTER.search(cell)) for cell in set(row.shown)) <= 1 for row in rows]
    data: list[Row] = []
    totals, suspect, start = [], None, 0
    for row, label, is_sparse in zip(rows, labels, sparse, strict=True):
        is_last = row is rows[-1] and len(data) >= 3
        opens = next(filter(None, row.shown), "") == label
        if _IS_TOTAL.fullmatch(label) and (opens or is_sparse):
            totals.append(row)
        elif _IS_SUMMARY.fullmatch(label) and opens and is_sparse:
            pass
        elif is_sparse and _MAY_BE_TOTAL.search(label):
            if not _adds_up(row, data[start:]) and not _adds_up(row, data):
                suspect = label
                data.append(row)
                continue
        elif is_last and _adds_up(row, data):
            if not (opens or not row.shown[0]) or not _MAY_BE_LAST.match(label):
                suspect = label or row.shown[0]
                data.append(row)
        else:
            data.append(row)
            continue
        start = len(data)
    return Body(data, totals[0] if len(totals) == 1 else None, suspect)


def _is_label(row: Row) -> bool:
    filled = set(row.shown) - {""}
    return len(row.shown) > 2 and len(filled) == 1 and row.shown[0] in filled


def _adds_up(row: Row, above: Sequence[Row]) -> bool:
    """Whether one of the row's figures is the sum of those above it."""
    for place, cell in enumerate(row.shown):
        if isinstance(whole_value(cell), Number):
            shown = [each.shown[place] for each in (*above, row)]
            stored = [(each.stored or each.shown)[place] for each in (*above, row)]
            values = Column("", [Cells(shown, stored)]).values
            *parts, last = (v.amount if isinstance(v, Number) else Decimal(0) for v in values)
            if last and last not in parts[:-1] and abs(sum(parts) - last) < Decimal("0.005"):
                return True
    return False
