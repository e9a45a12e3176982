"""A column's cells as values, read by the conventions that its file shows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

from pinthread.evidence.values import Date, Number, Value, parse, values_in
from pinthread.research.tables import vocabulary
from pinthread.research.tables.vocabulary import Key, key

Kind = Literal["amount", "time", "text"]
SAMPLE = 200
_BLANK = {"", "-", "–", "—"}
_DECIMAL_COMMA = re.compile(r"\d,(?:\d\d?|\d{4,})(?![\d,.])|\d\.\d{3}[.,]\d|(?<![\d.,])0,\d")
_DECIMAL_POINT = re.compile(r"\d\.(?:\d\d?|\d{4,})(?![\d,.])|\d,\d{3}[.,]\d|(?<![\d.,])0\.\d")
_POINT_OR_THOUSANDS = re.compile(r"\D*[1-9]\d{0,2}\.\d{3}\D*")
_TIME_OF_DAY = re.compile(r",? \d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?$")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/](\d\d?)[-/]\d{4}")
_QUALIFIER = re.compile(r"\s*[(\[](.*)[)\]]$")


class Cells(NamedTuple):
    """A column within one source."""

    shown: Sequence[str]
    stored: Sequence[str]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    sources: Sequence[Cells]

    @cached_property
    def shown(self) -> list[str]:
        """Blank where a cell holds only a dash."""
        return ["" if cell in _BLANK else cell for cells in self.sources for cell in cells.shown]

    @cached_property
    def distinct(self) -> list[str]:
        return list(filter(None, dict.fromkeys(self.shown)))

    def cells_like(self, words: Iterable[str]) -> list[str]:
        """The cells that may have one of these `key` words. Few are worth cutting into words."""
        starts = (re.escape(word[: max(2, len(word) - word.isalpha())]) for word in words)
        likely = re.compile(rf"(?i)(?<!\w)(?:{'|'.join(starts)})|[^\x00-\x7f]")
        return list(filter(likely.search, self.distinct))

    @cached_property
    def repeats(self) -> bool:
        return len(self.distinct) < sum(map(bool, self.shown))

    @cached_property
    def words(self) -> Key:
        """The header without its unit."""
        spaced = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", _QUALIFIER.sub("", self.name))
        return key(spaced) or key(self.name)

    @cached_property
    def unit(self) -> str:
        """What the header says that the figures are in: "km2", "EUR" or "million"."""
        note = _QUALIFIER.search(self.name)
        text = re.sub(r"^in |(?<=ion|and)s$", "", note[1]) if note else ""
        return text if whole_value(f"1 {text}") else ""

    @cached_property
    def kind(self) -> Kind:
        cells = dict.fromkeys(c for cells in self.sources for c in cells.stored if c not in _BLANK)
        sample = [whole_value(cell, day_first=True) for cell in islice(cells, SAMPLE)]
        kinds = Counter(map(type, sample))
        if 2 * kinds[Date] > len(sample):
            return "time"
        if not kinds[Number] or 2 * kinds[Number] < len(sample):
            return "text"
        if self.words and self.words[-1] in vocabulary.IDENTIFIERS and self.words != ("number",):
            return "text"
        years = all(value.is_like_a_year for value in sample if isinstance(value, Number))
        # Amounts can look like years, but seldom twenty in a row, and not under such a header.
        dated = re.search(r"(?i)year|^column \d|date|born|built|[^e]ed$", self.name)
        return "time" if years and (dated or len(sample) >= 20) else "amount"

    @property
    def is_yes_or_no(self) -> bool:
        answers = vocabulary.YES | vocabulary.NO
        return bool(self.distinct) and all(cell.lower() in answers for cell in self.distinct)

    @property
    def adds_up(self) -> bool:
        """Whether a total of it means anything, unlike one of prices or percentages."""
        rates = vocabulary.RATES.intersection(self.words)
        if "units" in self.name.lower():
            rates -= {"unit"}
        is_share = "%" in self.name or any(cell.endswith("%") for cell in self.distinct[:SAMPLE])
        return not is_share and (not rates or "total" in self.words)

    @cached_property
    def values(self) -> list[Value | None]:
        """None for a cell that is blank, or is not one clear value."""
        return [value for cells in self.sources for value in _read(cells)]

    @cached_property
    def unclear_figure(self) -> str | None:
        """A cell such as 1.234, if no other shows whether its point marks thousands."""
        for cells in self.sources:
            if cells.shown == cells.stored and not _decimal_mark(cells.shown):
                for cell in filter(_POINT_OR_THOUSANDS.fullmatch, cells.shown):
                    return cell
        return None

    def exact(self, row: int) -> str:
        """The value of a cell, written so that it reads the same without its column."""
        value = self.values[row]
        if isinstance(value, Date) and value.month:
            return "-".join(f"{part:02}" for part in (value.year, value.month, value.day) if part)
        return str(value) if isinstance(value, Number) else self.shown[row]


def whole_value(cell: str, decimal: str = ".", day_first: bool | None = None) -> Value | None:
    """The value that fills the cell. "12 Mill Lane" is none."""
    if cell.isascii() and cell.isdigit():
        return parse(cell)
    cell = _TIME_OF_DAY.sub("", cell)
    found = values_in(cell, decimal, day_first)
    return found[0][2] if found and found[0][:2] == (0, len(cell)) else None


def _read(cells: Cells) -> Iterator[Value | None]:
    decimal, day_first = _decimal_mark(cells.shown) or ".", _day_first(cells.shown)
    known: dict[tuple[str, str], Value | None] = {}
    for pair in zip(*cells, strict=True):
        if pair not in known:
            shown = whole_value(pair[0], decimal, day_first)
            known[pair] = shown if pair[0] == pair[1] else _as_stored(shown, whole_value(pair[1]))
        yield known[pair]


def _as_stored(shown: Value | None, stored: Value | None) -> Value | None:
    """The stored amount, in the unit and with at least the decimals that are shown."""
    if not (isinstance(shown, Number) and isinstance(stored, Number)):
        return stored
    amount = stored.amount.scaleb(2) if shown.unit == "%" else stored.amount
    return replace(shown, amount=amount + shown.amount * Decimal(0))


def _decimal_mark(cells: Sequence[str]) -> str | None:
    marked = list(islice((cell for cell in cells if "," in cell or "." in cell), 10 * SAMPLE))
    commas = sum(bool(_DECIMAL_COMMA.search(cell)) for cell in marked)
    points = sum(bool(_DECIMAL_POINT.search(cell)) for cell in marked)
    return None if commas == points else "," if commas > points else "."


def _day_first(cells: Sequence[str]) -> bool | None:
    pairs = [match.groups() for match in map(_DAY_AND_MONTH.match, cells) if match]
    first, second = (any(int(pair[place]) > 12 for pair in pairs) for place in (0, 1))
    return None if first == second else first
