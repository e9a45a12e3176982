"""Numbers that a program draws rather than stores: list labels and exponents."""

_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_ROMAN = {
    **{"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40},
    **{"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1},
}


def raised(text: str) -> str:
    """Write a superscript number as one, so that ten cubed does not become 103."""
    return text.translate(_RAISED) if text.strip().lstrip("-−").isdigit() else text


def numeral(number: int, first: str) -> str:
    """Count in the series that starts with `first`: "a", "A", "i", "I", "01", or else digits."""
    if first.lower() not in ("a", "i") or not 0 < number < 4_000:
        return str(number).zfill(2 if first == "01" else 1)
    text = ""
    if first.lower() == "a":
        laps, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (laps + 1)
    else:
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            text += letters * times
    return text.upper() if first.isupper() else text
