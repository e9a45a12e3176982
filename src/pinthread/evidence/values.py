"""Numbers, quantities and dates, read from text into exact values."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache

from pinthread.evidence.dates import DATE, MONTH, Date, read_date
from pinthread.evidence.units import CURRENCIES, UNIT, unit_named

__all__ = ["Date", "Number", "Value", "as_date", "parse", "values_in"]


@dataclass(frozen=True, slots=True)
class Number:
    """An exact amount. A bare year is one too, until `as_date` is asked."""

    amount: Decimal
    unit: str = ""
    """A currency's code, "%", a unit that Pint knows, or nothing."""
    form: str = field(default="{}", compare=False)
    """How the unit was written around the figures: "${}" or "{} km"."""
    bare: bool = field(default=False, compare=False)
    """Whether it was nothing but up to four digits, as a year is."""

    @property
    def is_like_a_year(self) -> bool:
        return self.bare and 1000 <= self.amount <= 2100

    def __str__(self) -> str:
        size = abs(self.amount)
        if self.unit in CURRENCIES and size.as_tuple().exponent == -1:
            size = size.quantize(Decimal("0.01"))
        form = self.form
        if form.endswith(self.unit + "s") and size == 1:
            form = form[:-1] if self.unit else form
        elif form.endswith(f" {self.unit}") and size != 1 and self.unit in _TAKES_S:
            form += "s"
        figures = f"{size:f}" if self.bare and size < 10_000 else f"{size:,f}"
        return "-" * (self.amount < 0) + form.format(figures)


Value = Number | Date

_TAKES_S = {"second", "minute", "hour", "day", "week", "month", "year", "mile", "meter", "acre"}
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_SMALL.split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6}
_SCALES |= {"billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
_FRACTIONS = {"½": Decimal("0.5"), "¼": Decimal("0.25"), "¾": Decimal("0.75")}
_SPACES = str.maketrans("\u00a0\u202f\u2009", "   ")
_PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


@cache
def _pattern() -> re.Pattern[str]:
    signs = sorted(CURRENCIES, key=len, reverse=True)
    currency = "|".join(map(re.escape, signs))
    leading = "|".join(re.escape(sign) for sign in signs if not sign.islower())
    word, scale = "|".join(_WORDS), "|".join(_SCALES)
    tens, ones = "|".join(_TENS.split()), "|".join(_SMALL.split()[1:10])
    small = rf"(?:(?:{tens})[ -](?:{ones})|{word})\b"
    spelt = rf"(?:{small}|a(?= (?:{scale})\b))(?:(?: (?:{scale})\b)+(?:(?: and)? {small})?)*"
    figures = r"\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+"
    # What is joined to a code or a time is no value: SKU-4563, v1.2, 14:30, 1/2.
    return re.compile(
        rf"""(?<!\w)(?<![^\W\d]-)(?<!\d[.:/])(?:(?P<date>{DATE})|(?P<open>\()?"""
        rf"""(?P<minus>(?<![\w%)])[-−–])?\+?(?P<before>(?:{leading}) ?)?(?P<inner>[-−])?"""
        rf"""(?:(?P<digits>(?>{figures}))(?P<power>[eE][-+]?\d\d?)?(?P<part> ?[½¼¾])?"""
        rf"""(?![:/]\d)(?: (?P<scale>(?i:{scale}))\b"""
        rf"""|(?P<short>(?(before) ?(?i:bn|mn|tn|[kmb])|(?: ?bn|k|M)))\b)?"""
        rf"""|(?<!\b[Nn]o )(?P<spelt>(?i:{spelt}))(?! another)(?<!\b[Oo]ne(?= of)))"""
        rf"""(?:(?P<gap>[ -]?)(?P<unit>(?:{currency})(?!\w)|{UNIT})|st|nd|rd|th)?"""
        rf"""(?!\w)(?(open)\)))"""
    )


def values_in(
    text: str, decimal: str = ".", day_first: bool | None = None
) -> list[tuple[int, int, Value]]:
    """Each value in `text`, after its start and end.

    `decimal` is the mark to assume where the figures do not show it, as in 1,200. Without
    `day_first`, a date such as 03/04/2021 is left out.
    """
    found = _scan(text, decimal, day_first)
    return [(start, end, value) for start, end, value in found if value is not None]


def parse(text: str, decimal: str = ".", day_first: bool | None = None) -> Value | None:
    """The value in `text`, if it holds exactly one. Words around it are ignored."""
    if decimal == "." and _PLAIN.fullmatch(text):
        return Number(Decimal(text), bare=text.isdigit() and len(text) <= 4)
    found = _scan(text, decimal, day_first)
    if len(found) == 2 and text[found[0][1] :].lstrip().startswith("("):
        # "12 km (7.5 mi)" gives one value twice.
        units = {value.unit for *_, value in found if isinstance(value, Number) and value.unit}
        found = found[:1] if len(units) == 2 else found
    if len(found) != 1:
        return None
    start, end, value = found[0]
    # "June 3" is a date without its year, and not the number three.
    if isinstance(value, Number) and value.bare and value.amount <= 31:
        beside = [*text[:start].split()[-1:], *text[end:].removeprefix(" of").split()[:1]]
        if any(word.istitle() and re.fullmatch(MONTH, word) for word in beside):
            return None
    return value


def as_date(value: Value) -> Date | None:
    """The value as a date, if it is one or could be a year."""
    if isinstance(value, Date):
        return value
    return Date(int(value.amount)) if value.bare and value.amount else None


def _scan(text: str, decimal: str, day_first: bool | None) -> list[tuple[int, int, Value | None]]:
    found: list[tuple[int, int, Value | None]] = []
    for match in _pattern().finditer(text.translate(_SPACES)):
        # Brackets are an accountant's minus only around a whole cell, and never around a year.
        bracketed = bool(match["open"])
        value = read_date(match, day_first) if match["date"] else _number(match, decimal)
        whole = bracketed and match[0] == text.strip()
        if whole and isinstance(value, Number) and not value.is_like_a_year:
            value, bracketed = Number(-abs(value.amount), value.unit, value.form), False
        found.append((match.start() + bracketed, match.end() - bracketed, value))
    return found


def _number(match: re.Match[str], decimal: str) -> Number | None:
    amount = _spelt(match["spelt"]) if match["spelt"] else _figures(match["digits"], decimal)
    if amount is None:
        return None
    if match["part"]:
        amount += _FRACTIONS[match["part"].strip()]
    if scale := (match["scale"] or match["short"] or "").strip().lower():
        amount = (amount * (_SCALES.get(scale) or _SHORT_SCALES[scale])).normalize() + 0
    if match["power"]:
        amount = amount.scaleb(int(match["power"][1:]))
    if match["minus"] or match["inner"]:
        amount = -amount
    if before := match["before"]:
        return Number(amount, unit_named(before.strip()), before + "{}")
    if unit := match["unit"]:
        return Number(amount, unit_named(unit), "{}" + " " * len(match["gap"]) + unit)
    digits = match["digits"] or ""
    return Number(amount, bare=digits.isdigit() and len(digits) <= 4 and amount == int(digits))


def _figures(text: str, decimal: str) -> Decimal | None:
    """None if the marks make no number, as in 1.2.3."""
    spaced = any(mark in text for mark in " '’")
    text = re.sub("[ '’]", "", text)
    marks = [mark for mark in text if not mark.isdigit()]
    if not marks:
        return Decimal(text)
    whole, _, last = text.rpartition(marks[-1])
    if len(marks) > 1:
        is_decimal = marks[-1] != marks[-2]
    else:
        could_group = len(last) == 3 and 1 <= len(whole) <= 3 and whole[0] != "0" and not spaced
        is_decimal = not could_group or marks[0] == decimal
    whole, fraction = (whole, f".{last}") if is_decimal else (text, "")
    if not re.fullmatch(r"\d*|\d{1,3}(?:,\d\d)*(?:,\d{3})+|\d{1,3}(?:\.\d{3})+", whole):
        return None
    return Decimal(re.sub("[.,]", "", whole) + fraction)


def _spelt(text: str) -> Decimal:
    total = group = 0
    for word in re.split("[ -]", text.lower()):
        if word not in _SCALES:
            group += _WORDS.get(word, word == "a")
        elif _SCALES[word] < 1000:
            group *= _SCALES[word]
        else:
            total, group = total + group * _SCALES[word], 0
    return Decimal(total + group)
