"""The units and currencies that may stand beside a number, and conversion between units.

Pint only converts. Asked whether a word is a unit, it finds one in "cats", "as" and "in".
"""

import re
from decimal import Decimal
from functools import cache
from typing import Any

_CURRENCIES = {
    "USD": "$ US$ dollar dollars",
    "EUR": "€ euro euros",
    "GBP": "£",
    "JPY": "¥ yen",
    "KRW": "₩",
    "INR": "₹ rupee rupees",
    "RUB": "₽ rouble roubles ruble rubles",
    "CAD": "C$ CA$",
    "AUD": "A$ AU$",
    "NZD": "NZ$",
    "HKD": "HK$",
    "SGD": "S$",
    "BRL": "R$",
    "CNY": "yuan RMB",
    "CHF": "franc francs",
    "PLN": "zł",
    **dict.fromkeys(("SEK", "NOK", "DKK", "CZK", "HUF", "MXN", "ZAR", "TRY", "AED", "ILS"), ""),
}
CURRENCIES = {sign: code for code, signs in _CURRENCIES.items() for sign in (code, *signs.split())}

_SPELLINGS = {
    "%": "%|percent|per cent|pct",
    "meter": "met(?:er|re)s?",
    "kilometer": "kilomet(?:er|re)s?",
    "centimeter": "centimet(?:er|re)s?",
    "millimeter": "millimet(?:er|re)s?",
    "mile": "mi|miles?",
    "yard": "yds?|yards?",
    "foot": "ft|foot|feet",
    "inch": "inch|inches",
    "hectare": "ha|hectares?",
    "acre": "acres?",
    "liter": "l|lit(?:er|re)s?",
    "milliliter": "ml|millilit(?:er|re)s?",
    "gallon": "gal|gallons?",
    "milligram": "milligrams?",
    "gram": "grams?",
    "kilogram": "kilos?|kilograms?",
    "tonne": "t|tonnes?",
    "ton": "tons?",
    "pound": "lbs?|pounds?",
    "ounce": "oz|ounces?",
    "second": "secs?|seconds?",
    "minute": "mins?|minutes?",
    "hour": "h|hrs?|hours?",
    "day": "days?",
    "week": "weeks?",
    "month": "months?",
    "year": "yrs?|years?",
    "km/h": "km/h|kph",
    "mph": "mph",
    "m/s": "m/s",
    "degC": "° ?C|℃|degrees? (?:C|[Cc]elsius)",
    "degF": "° ?F|℉|degrees? (?:F|Fahrenheit)",
    "watt": "watts?",
    "kilowatt": "kilowatts?",
    "megawatt": "megawatts?",
    "volt": "volts?",
    "kcal": "kcal",
    "kB": "KB",
    "bar": "bar",
    "psi": "psi",
}
_SI = "[kcmµn]?m|[kmµ]?g|[mµn]?s|m?L|[kMGT]?(?:Wh|W|Hz|Pa|J)|[km]?V|mAh?|[kMGT]B|kN"
_PLAIN = "|".join((*_SPELLINGS.values(), _SI))
_POWERS = {"square": 2, "sq": 2, "sq.": 2, "cubic": 3, "2": 2, "²": 2, "3": 3, "³": 3}
_RAISED = re.compile(r"(?:(square|sq\.?|cubic) )?(.+?)([23²³])?")

UNIT = rf"(?:(?:square|sq\.?|cubic) )?(?:{_PLAIN})(?:(?<=[mit])[23²³])?(?![\w'’])"
"""A pattern for any unit but a currency."""


@cache
def unit_named(spelling: str) -> str:
    """One name for the spellings of a unit: a currency's code, "%", or a name that Pint knows."""
    if spelling in CURRENCIES:
        return CURRENCIES[spelling]
    parts = _RAISED.fullmatch(spelling)
    assert parts
    name = next((n for n, known in _SPELLINGS.items() if re.fullmatch(known, parts[2])), parts[2])
    power = _POWERS.get(parts[1] or parts[3])
    return f"{name}**{power}" if power else name


def converted(amount: Decimal, unit: str, target: str) -> Decimal | None:
    """`amount` in the unit `target`; None if they measure different things.

    A bare number is taken to be in the other's unit. Currencies are never converted.
    """
    if unit == target or not unit or not target or {unit, target} == {"pound", "GBP"}:
        return amount
    line = _conversion(unit, target)
    return line and Decimal(f"{amount * line[0] + line[1]:.15g}").normalize()


@cache
def _conversion(unit: str, target: str) -> tuple[Decimal, Decimal] | None:
    """A slope and an offset, which is zero for all but temperatures."""
    if {unit, target} & {"%", *_CURRENCIES}:
        return None
    from pint import PintError

    try:
        zero, one = (_registry().Quantity(Decimal(x), unit).m_as(target) for x in (0, 1))
    except PintError:
        return None
    return one - zero, zero


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry(non_int_type=Decimal)
