"""Sums, ratios and the time between dates, in exact decimals."""

import statistics
from dataclasses import replace
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from pinthread.evidence.agreement import places
from pinthread.evidence.dates import Date
from pinthread.evidence.operands import (
    Incomputable,
    Operands,
    Result,
    dates,
    listed,
    numbers,
    values,
)
from pinthread.evidence.values import Number

DAYS_IN_400_YEARS = 146_097


def aggregate(kind: str, operands: Operands) -> Result:
    found = numbers(operands)
    amounts = [number.amount for number in found]
    amount = statistics.median(amounts) if kind == "median" else sum(amounts, Decimal(0))
    if kind == "mean":
        amount = _rounded(amount / len(amounts), max(map(places, found)))
    value = _like(found, amount)
    what = listed([o.text for o in operands]) if len(found) <= 3 else f"{len(found):,} values"
    return Result(value, f"The {kind} of {what} is {value}")


def difference(kind: str, operands: Operands) -> Result:
    parsed = values(operands)
    if any(isinstance(value, Date) for value in parsed):
        start, end = dates(operands, parsed)
        unit = "day" if start.day and end.day else "month" if start.month and end.month else "year"
        sign = -1 if kind == "subtract" and start.first < end.first else 1
        value = str(Number(Decimal(sign * _periods(unit, start, end)), unit, f"{{}} {unit}"))
    else:
        a, b = numbers(operands, parsed)
        amount = a.amount - b.amount
        value = _like([a, b], abs(amount) if kind == "gap" else amount)
    form = "{} and {} differ by {}" if kind == "gap" else "{} minus {} is {}"
    return Result(value, form.format(operands[0].text, operands[1].text, value))


def product(kind: str, operands: Operands) -> Result:
    a, b = (numbers([operand])[0] for operand in operands)
    if "%" in (a.unit, b.unit):
        share, other = (b, a) if b.unit == "%" else (a, b)
        a, b = other, Number(share.amount / 100)
    if a.unit and b.unit:
        raise Incomputable(f"{a} times {b} has no everyday unit.")
    kept = a if a.unit else b
    value = _like([kept], _trimmed(a.amount * b.amount, places(kept) if kept.unit else 0))
    return Result(value, f"{operands[0].text} times {operands[1].text} is {value}")


def ratio(kind: str, operands: Operands) -> Result:
    a, b = (numbers([operand])[0] for operand in operands)
    if kind == "percent" or b.unit:
        a, b = (Number(number.amount) for number in numbers(operands))
    if not b.amount:
        raise Incomputable(f"{operands[0].text} cannot be divided by zero.")
    first, second = (operand.text for operand in operands)
    if kind == "percent":
        value = f"{_rounded(100 * a.amount / b.amount, 0):,f}%"
        return Result(value, f"{first} is {value} of {second}")
    value = _like([a], _rounded(a.amount / b.amount, places(a)))
    return Result(value, f"{first} divided by {second} is {value}")


def elapsed(kind: str, operands: Operands) -> Result:
    unit = kind.removesuffix("s")
    count = _periods(unit, *dates(operands))
    first, second = (operand.text for operand in operands)
    return Result(
        str(count), f"{first} and {second} are {count:,} {unit}{'s' * (count != 1)} apart"
    )


def _periods(unit: str, a: Date, b: Date) -> int:
    """Whole years, months or days, by as much of the dates as both give."""
    a, b = sorted((a, b), key=lambda each: each.first)
    known = {"year": a.years == b.years == 1, "month": a.month and b.month, "day": a.day and b.day}
    if not known[unit]:
        raise Incomputable(f"The dates are not exact enough to count the {unit}s between them.")
    if unit == "day":
        return _day_number(b) - _day_number(a)
    months = 12 * (b.year - a.year)
    if a.month and b.month:
        months += b.month - a.month - bool(a.day and b.day and b.day < a.day)
    return months // 12 if unit == "year" else months


def _day_number(day: Date) -> int:
    """By the calendar's cycle, because `datetime` has no years BC."""
    cycles, year = divmod(day.year, 400)
    return cycles * DAYS_IN_400_YEARS + date(year + 400, *day.first[1:]).toordinal()


def _like(found: list[Number], amount: Decimal) -> str:
    """`amount`, written as the operands are. A year must not get a thousands mark."""
    return str(replace(found[0], amount=amount, bare=any(n.is_like_a_year for n in found[:1])))


def _rounded(amount: Decimal, least: int) -> Decimal:
    """To two decimals, or as many as the operands have, or three figures if that is more."""
    decimals = max(2, least, 2 - amount.adjusted())
    return _trimmed(amount.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP), least)


def _trimmed(amount: Decimal, least: int) -> Decimal:
    """Without the zeros that come after `least` decimals."""
    return amount.normalize() + Decimal(0).scaleb(-least)
