"""Whether two texts give the same value, or name the same thing."""

import re
import unicodedata
from functools import cache

from pinthread.evidence.units import converted
from pinthread.evidence.values import Number, Value, as_date, parse, values_in

Words = tuple[str, ...]

_ITEM_END = re.compile(r"[;/()–]|,(?!\d)|(?<=[^\W\d])-(?=[^\W\d])|\s(?:and|&|or)\s")
_FILLERS = {"the", "a", "an", "of", "in", "from"}


def same_value(a: str, b: str) -> bool:
    """Whether two sources that give these values agree. One may be the more precise."""
    if words(a) == words(b) and not re.search(r"\d", a):
        return True
    if pair := values_of(a, b):
        return values_agree(*pair)
    first, second = ([value for *_, value in values_in(text)] for text in (a, b))
    if len(first) == len(second) and not all(map(values_agree, first, second)):
        return False
    # "Leeds" agrees with "Leeds, England", but "Leeds, England" does not with "York, England".
    ours, theirs = items(a).keys(), items(b).keys()
    within = bool(ours and theirs) and (ours <= theirs or theirs <= ours)
    return within or words(a) == words(b) or _same_name(a, b) or _same_name(b, a)


def alike(a: str, b: str) -> bool:
    """More loosely: whether two texts agree, or share one of two nationalities."""
    if same_value(a, b):
        return True
    shared = items(a).keys() & items(b).keys()
    return not values_of(a, b) and "," not in a + b and bool(shared & set(_countries().values()))


def values_of(a: str, b: str) -> tuple[Value, Value] | None:
    """Both values, unless they are parts of different names, as in Apollo 11 and Gemini 11."""
    first, second = parse(a), parse(b)
    if first is None or second is None:
        return None
    if isinstance(first, Number) and isinstance(second, Number):
        ours, theirs = _names_beside(a), _names_beside(b)
        if not (ours <= theirs or theirs <= ours):
            return None
    return first, second


def values_agree(a: Value, b: Value) -> bool:
    """Dates agree if one lies within the other; measures, to the figures that each gives."""
    if not (isinstance(a, Number) and isinstance(b, Number)):
        first, second = as_date(a), as_date(b)
        return bool(first and second and first.overlaps(second))
    for given, other in (a, b), (b, a):
        amount = converted(other.amount, other.unit, given.unit)
        if amount is None or amount == given.amount:
            return amount is not None
        # 7.5 miles is how 12 km is written, but 2 km is not how 1,600 m is.
        near = abs(amount - given.amount) * 100 <= abs(amount)
        if near and amount != other.amount and round(amount, places(given)) == given.amount:
            return True
    return False


def places(number: Number) -> int:
    """How many decimals it was written with."""
    return max(0, -int(number.amount.as_tuple().exponent))


def items(text: str) -> dict[Words, str]:
    """The parts of a list, place or double nationality, as written, under a key for comparing."""
    whole = _countries().get(words(text))
    parts = [text] if whole else filter(None, map(str.strip, _ITEM_END.split(text)))
    return {_countries().get(key, key): part for part in parts if (key := words(part))}


def words(text: str) -> Words:
    """Without case, accents, dots or articles."""
    letters = unicodedata.normalize("NFKD", re.sub(r"\.(?!\d)", "", text)).casefold()
    found = re.findall(r"\w+[+#]*", "".join(c for c in letters if not unicodedata.combining(c)))
    return tuple(word for word in found if word not in _FILLERS) or tuple(found)


def _names_beside(text: str) -> set[str]:
    for start, end, _ in reversed(values_in(text)):
        text = f"{text[:start]} {text[end:]}"
    return {word for word in re.findall(r"\w+", text) if not word.islower()}


def _same_name(short: str, long: str) -> bool:
    """Whether `long` only adds middle names."""
    a, b = words(short), words(long)
    named = long.istitle() and len(a) > 1 and set(a) < set(b)
    return named and (a[0], a[-1]) == (b[0], b[-1]) and not _ITEM_END.search(long)


@cache
def _countries() -> dict[Words, Words]:
    """Each country's name, under that name, its other names and its adjective."""
    from countryinfo import all_countries

    # An island may share its adjective with its mainland, which comes last and so keeps it.
    known = sorted((c.info() for c in all_countries()), key=lambda c: c.get("population") or 0)
    names: dict[Words, Words] = {}
    for country in known:
        # Two-letter codes are words too (NO, IT), and few are used for the country in prose.
        others = [n for n in country.get("altSpellings") or () if len(n) > 3 or n[:1] == "U"]
        for name in (*others, *(country.get("demonym") or "").split(",")):
            names[words(name)] = words(country["name"])
    names |= {words(country["name"]): words(country["name"]) for country in known}
    return {name: country for name, country in names.items() if name}
