"""Operands as values that can be added or put in order, and what an operation gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from pinthread.evidence.dates import Date, Day
from pinthread.evidence.graph import Operand
from pinthread.evidence.units import converted
from pinthread.evidence.values import Number, Value, as_date, parse

Operands = Sequence[Operand]
Extent = tuple[Decimal, Decimal] | tuple[Day, Day]
"""The least and the most that a value may be. They differ only for a month, a year or longer."""


class Incomputable(ValueError):
    """The operands allow no result. The message is a sentence for the user."""


@dataclass(frozen=True, slots=True)
class Result:
    value: str
    statement: str
    """One short line for people."""
    kept: tuple[int, ...] = ()
    """The indexes of the operands that were chosen, or passed a filter, or their sorted order."""


def name_of(operand: Operand) -> str:
    return operand.label or operand.text


def values(operands: Operands) -> list[Value]:
    known: dict[str, Value] = {}
    for text in dict.fromkeys(operand.text for operand in operands):
        if (value := parse(text)) is None:
            raise Incomputable(f"“{text}” is not one clear number or date.")
        known[text] = value
    return [known[operand.text] for operand in operands]


def numbers(operands: Operands, parsed: Sequence[Value] | None = None) -> list[Number]:
    """The operands in one unit: the first that any of them has."""
    found = []
    for operand, value in zip(operands, parsed or values(operands), strict=True):
        if isinstance(value, Date):
            raise Incomputable(f"“{operand.text}” is a date, not an amount.")
        found.append(value)
    model = next((number for number in found if number.unit), found[0])
    for index, number in enumerate(found):
        if number.unit != model.unit:
            amount = converted(number.amount, number.unit, model.unit)
            if amount is None:
                raise Incomputable(f"{model} and {number} are in units that cannot be converted.")
            found[index] = replace(model, amount=amount)
    return found


def dates(operands: Operands, parsed: Sequence[Value] | None = None) -> list[Date]:
    found = []
    for operand, value in zip(operands, parsed or values(operands), strict=True):
        if (date := as_date(value)) is None:
            raise Incomputable(f"“{operand.text}” is not a date.")
        found.append(date)
    return found


def extents(operands: Operands) -> tuple[Sequence[Extent], bool]:
    """Where each operand lies on one scale, and whether that scale is time."""
    parsed = values(operands)
    if any(isinstance(value, Date) for value in parsed):
        return [(date.first, date.last) for date in dates(operands, parsed)], True
    found = numbers(operands, parsed)
    return [(n.amount, n.amount) for n in found], all(n.is_like_a_year for n in found)


def listed(texts: Sequence[str], most: int = 4) -> str:
    """For a statement: "A, B and C", or "A, B, C and 97 more"."""
    if len(texts) > most:
        texts = [*texts[: most - 1], f"{len(texts) - most + 1:,} more"]
    return " and ".join(filter(None, (", ".join(texts[:-1]), *texts[-1:]))) or "none"
