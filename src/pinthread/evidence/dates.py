"""Dates as people write them, each with its precision. Nothing is filled in from today."""

import re
from dataclasses import dataclass
from datetime import date

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}
MONTH = rf"(?i:{'|'.join(MONTHS)}|(?:Sept|{'|'.join(_NUMBERS)})\.?)(?![^\W\d])"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_ERA = r"(?:BCE?|B\.C\.(?:E\.)?|AD|A\.D\.|CE)(?!\w)"
_YEAR = rf"(?:\d{{1,4}} ?{_ERA}|\d{{3,4}})"
_FORMS = {
    "iso": r"\d{4}(?P<mark>[-/.])\d\d?(?P=mark)\d\d?(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[-+][\d:]+)?)?",
    "asian": r"\d{4} ?[年년] ?\d\d? ?[月월](?: ?\d\d? ?[日일])?",
    "figures": r"\d\d?(?P<sign>[-/.])\d\d?(?P=sign)(?:\d{4}|\d\d)",
    "month": r"\d{4}-(?:0[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])/(?:19|20)\d\d",
    "words": rf"(?:{_DAY}(?: of |[ -]){MONTH}|{MONTH}(?: {_DAY})?)(?:, ?| of |[ -]){_YEAR}",
    "decade": r"\d{3}0['’]?s",
    "century": rf"\d\d?(?:st|nd|rd|th)[ -][Cc]entury(?: {_ERA})?",
    "year": rf"(?:c\.|ca\.|circa) ?{_YEAR}|\d{{1,4}} ?{_ERA}|(?:AD|A\.D\.) ?\d{{1,4}}",
}
DATE = "(?:" + "|".join(f"(?P<{k}>{form})" for k, form in _FORMS.items()) + r")(?!\w|[.,]\d{3}\b)"
"""A pattern with one named group for each form."""
_FIGURES = re.compile(r"\d+")
_MONTH = re.compile(MONTH)

Day = tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class Date:
    """A day, a month, a year or a run of years."""

    year: int
    """Counted through zero, so that differences are right: 1 BC is 0, and 44 BC is -43."""
    month: int | None = None
    day: int | None = None
    years: int = 1
    """10 for a decade, and 100 for a century."""

    @property
    def precision(self) -> str:
        coarse = {1: "year", 10: "decade", 100: "century"}[self.years]
        return "day" if self.day else "month" if self.month else coarse

    @property
    def first(self) -> Day:
        return self.year, self.month or 1, self.day or 1

    @property
    def last(self) -> Day:
        """No earlier than its last day, and before whatever follows it."""
        return self.year + self.years - 1, self.month or 12, self.day or 31

    def overlaps(self, other: "Date") -> bool:
        return self.first <= other.last and other.first <= self.last


def read_date(match: re.Match[str], day_first: bool | None) -> Date | None:
    """The date that `DATE` matched; None if there is no such day, or it could be either of two."""
    text = match[0]
    figures = [int(run) for run in _FIGURES.findall(text)]
    before_christ = "BC" in text.replace(".", "")
    year = 1 - figures[-1] if before_christ else figures[-1]
    if match["iso"] or match["asian"]:
        return _checked(*figures[:3])
    if match["figures"]:
        a, b, _ = figures
        if a > 12 or b > 12 or a == b:
            day_first = a >= b
        elif match["sign"] == ".":  # Nobody who puts the month first writes dots.
            day_first = True
        if day_first is None or year < 100:
            return None
        return _checked(year, b, a) if day_first else _checked(year, a, b)
    if match["month"]:
        return Date(max(figures), min(figures))
    if match["words"] and (month := _MONTH.search(text)):
        return _checked(year, _NUMBERS[month[0][:3].lower()], *figures[:-1])
    if match["century"]:
        return Date(1 - 100 * figures[0] if before_christ else 100 * year - 99, years=100)
    return Date(year, years=10 if match["decade"] else 1)


def _checked(year: int, month: int, day: int | None = None) -> Date | None:
    try:
        date(2000 + year % 400, month, 1 if day is None else day)  # The calendar's cycle.
    except ValueError:
        return None
    return Date(year, month, day)
