"""The kind of value that a question asks for. Readers will give a date for "where"."""

from typing import Literal

import regex

from pinthread.evidence.dates import MONTH
from pinthread.evidence.values import Date, values_in

Kind = Literal["date", "number", "person", "place"]

_ASKS_FOR: dict[Kind, str] = {
    "date": r"when|(?:what|which) (?:\w+ )?(?:year|date|month|decade|century)",
    "number": r"how (?:many|much|old|tall|high|far|heavy|large|big)|what percentage",
    "person": r"whom?|whose",
    "place": r"where|(?:what|which) (?:\w+ )?(?:city|town|village|country|county|state|region)",
}
_FIRST_ASK = regex.compile(
    r"\b(?:"
    + "|".join(f"(?P<{kind}>{words})" for kind, words in _ASKS_FOR.items())
    + r"|what|which|how|why)\b",
    regex.I,
)
_YEAR = regex.compile(r"(?<![\d,.])\d{4}(?![\d,.]\d|\w)")


def kind_asked(question: str) -> str | None:
    """By the first question word. In mid-sentence, "who" and the like open a clause instead."""
    ask = _FIRST_ASK.search(question)
    is_clause = ask and " " not in ask[0] and 5 < ask.start() < len(question) - len(ask[0]) - 2
    return ask.lastgroup if ask and not is_clause else None


def misfit(question: str, answer: str) -> bool:
    """Whether the answer is a figure where a name is wanted, or the other way round."""
    kind, values = kind_asked(question), values_in(answer)
    has_date = any(isinstance(value, Date) for *_, value in values)
    if kind == "date":
        return not (has_date or regex.search(r"\d", answer))
    if kind == "number":
        return has_date or not values
    is_figure = has_date or regex.fullmatch(rf"\P{{L}}*|{MONTH}", answer)
    return kind is not None and bool(is_figure)


def as_asked(question: str, answer: str) -> str:
    """The year alone, when a whole date was read for "which year"."""
    years = _YEAR.findall(answer)
    wants_year = regex.search(
        r"\b(?:what|which) year\b|\bthe year (?:that|in which)", question, regex.I
    )
    return (
        years[0]
        if wants_year and len(years) == 1 and not regex.search(r"\d[-–/]\d", answer)
        else answer
    )
