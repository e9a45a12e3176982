"""A spreadsheet's number as it is displayed, and as it is stored."""

import math
import re
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, to_excel
from xlfmt import format_value

from pinthread.readers.archives import tidy

FORMATS: dict[int, str] = {
    **BUILTIN_FORMATS,
    # These follow the computer's region, which the file does not record, so ISO stands in.
    **dict.fromkeys((14, *range(27, 32), *range(34, 37), *range(50, 59)), "yyyy-mm-dd"),
    22: "yyyy-mm-dd h:mm",
    32: "h:mm",
    33: "h:mm:ss",
    # openpyxl's table lacks the separators in these two.
    44: r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)',
    47: "mm:ss.0",
}
"""The number formats that a file refers to without spelling them out."""

_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|am/pm|e[-+]')
_FORMAT_CHARS = 255

_Kind = Literal["number", "date", "era", "time", "duration"]


@lru_cache(maxsize=16_384)  # Dates and prices recur, and xlfmt parses the format on every call.
def display(value: float, code: str, date1904: bool = False) -> tuple[str, str]:
    """Return `value` under the number format `code`, and plainly or in ISO 8601."""
    plain = _plain(value)
    if not math.isfinite(value) or len(code) > _FORMAT_CHARS:
        return plain, plain
    # Excel shortens long whole numbers, but those are codes that people search for.
    if code.lower() in ("general", "@", "") and value.is_integer() and abs(value) < 1e15:
        return plain, plain
    kind = _kind(code)
    try:
        stored = plain if kind == "number" else _iso(value, kind, date1904)
        if kind == "era":  # xlfmt knows only the Western calendar.
            return stored, stored
        return tidy(format_value(value, code, date1904)), stored
    except (ArithmeticError, LookupError, ValueError):
        return plain, plain


def serial(iso: str, date1904: bool) -> float:
    """The number of a date or a time that was saved in ISO 8601."""
    moment = datetime.fromisoformat(iso) if "-" in iso[:5] else time.fromisoformat(iso)
    epoch = MAC_EPOCH if date1904 else WINDOWS_EPOCH
    return float(to_excel(moment.replace(tzinfo=None), epoch))  # type: ignore[no-untyped-call]


def _plain(value: float) -> str:
    """To the 15 digits that spreadsheets keep, and without an exponent."""
    text = f"{value + 0.0:.15g}"
    return f"{Decimal(text):f}" if "e" in text else text


@lru_cache(maxsize=1_024)
def _kind(code: str) -> _Kind:
    letters = set(_LITERAL.sub("", code.lower()).partition(";")[0])
    if letters & set("0#?") and "s" not in letters:
        return "number"
    if "[" in letters:
        return "duration"
    if letters & set("geb") and letters & set("md"):
        return "era"
    if letters & set("hs") and not letters & set("yd"):
        return "time"
    return "date" if letters & set("ymd") else "number"


def _iso(value: float, kind: _Kind, date1904: bool) -> str:
    if kind == "duration":
        minutes, seconds = divmod(round(timedelta(days=abs(value)).total_seconds()), 60)
        return f"{'-' * (value < 0)}PT{minutes // 60}H{minutes % 60}M{seconds}S"
    if value < 0:
        raise ValueError("spreadsheets have no dates before their epoch")
    moment = from_excel(value, MAC_EPOCH if date1904 else WINDOWS_EPOCH)
    assert isinstance(moment, datetime | time)
    return moment.isoformat().removesuffix("T00:00:00")
