"""Operations that compare values: the least, the order, and those beyond a bound."""

from itertools import pairwise
from typing import Any

from pinthread.evidence.agreement import alike
from pinthread.evidence.operands import Incomputable, Operands, Result, extents, listed, name_of

FILTERS = {
    "above": ({1}, "above", "after"),
    "below": ({-1}, "below", "before"),
    "atleast": ({0, 1}, "at least", "no earlier than"),
    "atmost": ({-1, 0}, "at most", "no later than"),
}
"""The sides of the bound that pass, and the words for that among amounts and among dates."""
_LOW = "less", "earlier", "smallest", "earliest"
_HIGH = "more", "later", "largest", "latest"


def side(extent: tuple[Any, Any], bound: tuple[Any, Any]) -> int | None:
    """-1 below the bound, 1 above it, 0 within it; None if it is too coarse to tell."""
    if extent[1] < bound[0] or extent[0] > bound[1]:
        return -1 if extent[1] < bound[0] else 1
    return 0 if bound[0] <= extent[0] and extent[1] <= bound[1] else None


def extreme(kind: str, operands: Operands) -> Result:
    found, is_time = extents(operands)
    low = kind in ("min", "least")
    indexes = range(len(found))
    best = min(indexes, key=found.__getitem__) if low else max(indexes, key=lambda i: found[i][1])
    chosen, by_label = operands[best], kind in ("least", "most")
    for index in indexes:
        if index != best and side(found[index], found[best]) in (0, None):
            if found[index] != found[best]:
                raise _too_coarse(operands, best, index)
            if by_label and name_of(operands[index]) != name_of(chosen):
                names = f"{name_of(chosen)} and {name_of(operands[index])}"
                raise Incomputable(f"{names} are tied at {chosen.text}.")
    words = _LOW if low else _HIGH
    if len(operands) == 2 and found[0] != found[1]:
        statement = f"{chosen.text} is {words[is_time]} than {operands[1 - best].text}"
    else:
        statement = f"The {words[2 + is_time]} of {len(operands):,} values is {chosen.text}"
    if by_label and chosen.label:
        return Result(chosen.label, f"{statement}, so {chosen.label}", (best,))
    return Result(chosen.text, statement, (best,))


def in_order(kind: str, operands: Operands) -> Result:
    found, _ = extents(operands)
    order = sorted(range(len(found)), key=found.__getitem__)
    for a, b in pairwise(order):
        if found[a] != found[b] and side(found[a], found[b]) != -1:
            raise _too_coarse(operands, a, b)
    names = [name_of(operands[index]) for index in order]
    return Result("; ".join(names), f"In rising order: {listed(names, 6)}", tuple(order))


def greater(kind: str, operands: Operands) -> Result:
    (a, b), is_time = extents(operands)
    # Two things that happened in 1950 did not happen at once.
    if side(a, b) in (0, None) and not a[0] == a[1] == b[0] == b[1]:
        raise _too_coarse(operands, 0, 1)
    verb, value = ("is", "yes") if side(a, b) == 1 else ("is not", "no")
    return Result(value, f"{operands[0].text} {verb} {_HIGH[is_time]} than {operands[1].text}")


def filtered(kind: str, operands: Operands) -> Result:
    *given, bound = operands
    if kind == "equal":
        relation = "equal to"
        kept = [index for index, item in enumerate(given) if alike(item.text, bound.text)]
    else:
        (*found, limit), is_time = extents(operands)
        sides = [side(extent, limit) for extent in found]
        if None in sides:
            raise _too_coarse(operands, sides.index(None), -1)
        passing, *relations = FILTERS[kind]
        relation = relations[is_time]
        kept = [index for index, each in enumerate(sides) if each in passing]
    names = [name_of(given[index]) for index in kept]
    statement = f"{len(kept):,} of {len(given):,} {'is' if len(kept) == 1 else 'are'} {relation}"
    statement += f" {bound.text}: {listed(names)}" if kept else f" {bound.text}"
    return Result("; ".join(names) or "none", statement, tuple(kept))


def _too_coarse(operands: Operands, a: int, b: int) -> Incomputable:
    return Incomputable(
        f"{operands[a].text} and {operands[b].text} are too coarse to put in order."
    )
