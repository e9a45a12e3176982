"""Operations, computed in code from the values of facts."""

_ANY_NUMBER = ("count sum mean min max least most sort join common same all any ").split()
ARITY: dict[str, tuple[int, int | None]] = {
    **dict.fromkeys(_ANY_NUMBER, (1, None)),
    **dict.fromkeys(("subtract", "gap", "multiply", "divide", "percent"), (2, 2)),
    **dict.fromkeys(("years", "months", "days", "greater"), (2, 2)),
    **dict.fromkeys(("above", "below", "atleast", "atmost", "equal"), (2, None)),
}
"""The fewest and the most terms that each operation takes in a plan, where one may be a list."""
