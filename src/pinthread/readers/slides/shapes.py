"""The shapes on a slide: where each one is, and in what order a person reads them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from pinthread.evidence.pins import Box
from pinthread.readers.archives import Element, attribute, integer
from pinthread.readers.office.parts import Part, children, is_true

_FULL_TURN = 21_600_000
_LEVEL = 0.02
"""Shapes whose tops are this close, as a share of the slide, stand side by side."""
_MASTER_ROLES = {"ctrTitle": "title", "subTitle": "body", "": "body", "obj": "body"}


class Shape(NamedTuple):
    element: Element
    box: Box | None
    """Around the part of it that is on the slide."""
    upright: bool
    """Whether it fills `box`: not turned, mirrored or over the edge."""


class Space(NamedTuple):
    """Maps the coordinates in a group to the slide's: x becomes `a*x + c*y + e`, as in SVG."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def inside(self, inner: "Space") -> "Space":
        linear = self._replace(e=0, f=0)
        columns = (*linear.point(inner.a, inner.b), *linear.point(inner.c, inner.d))
        return Space(*columns, *self.point(inner.e, inner.f))


def role(element: Element) -> str:
    """What a placeholder is for, such as "title", or "" for any other shape."""
    return attribute(element.find("*/nvPr/ph"), "type")


def shapes(group: Element, space: Space, templates: list[Part]) -> Iterator[Shape]:
    """From the top down and from left to right, keeping each group together.

    `templates` are the slide's layout and its master, where placeholders get their places.
    """
    placed = []
    for element in children(group):
        shown = not is_true(attribute(element.find("*/cNvPr"), "hidden"))
        if shown and element.tag in ("sp", "pic", "graphicFrame", "grpSp"):
            transform = _transform(element, templates)
            placed.append((_place(element, transform, space), transform))
    for index in _reading_order([shape.box for shape, _ in placed]):
        shape, transform = placed[index]
        if shape.element.tag == "grpSp":
            yield from shapes(shape.element, _group_space(transform, space), templates)
        else:
            yield shape


def _reading_order(boxes: list[Box | None]) -> list[int]:
    corners = [(box[1], box[0]) if box else (math.inf, 0.0) for box in boxes]
    keys = {}
    level = -math.inf
    for index in sorted(range(len(boxes)), key=corners.__getitem__):
        top, left = corners[index]
        level = top if top > level + _LEVEL else level
        keys[index] = level, left
    return sorted(keys, key=keys.__getitem__)


def _transform(element: Element, templates: list[Part]) -> Element | None:
    for path in ("xfrm", "spPr/xfrm", "grpSpPr/xfrm"):
        if (transform := element.find(path)) is not None:
            return transform
    placeholder = element.find("*/nvPr/ph")
    if placeholder is None or not templates:
        return None
    for candidate in templates[0].root.iterfind("cSld/spTree/*"):
        other = candidate.find("*/nvPr/ph")
        if other is None:
            continue
        if templates[0].root.tag == "sldLayout":
            matches = other.get("idx", "0") == placeholder.get("idx", "0")
        else:
            matches = role(candidate) == _MASTER_ROLES.get(role(element), role(element))
        if matches:
            return _transform(candidate, templates[1:])
    return None


def _pair(transform: Element, tag: str) -> tuple[int, int]:
    element = transform.find(tag)
    x, y = ("cx", "cy") if tag.lower().endswith("ext") else ("x", "y")
    return integer(attribute(element, x)), integer(attribute(element, y))


def _from_unit_square(transform: Element) -> Space:
    """A shape is stretched, then mirrored and turned about its centre."""
    (x, y), (width, height) = _pair(transform, "off"), _pair(transform, "ext")
    angle = math.tau * (integer(transform.get("rot")) % _FULL_TURN) / _FULL_TURN
    across = -width if is_true(transform.get("flipH")) else width
    down = -height if is_true(transform.get("flipV")) else height
    cos, sin = math.cos(angle), math.sin(angle)
    turned = Space(
        across * cos, across * sin, -down * sin, down * cos, x + width / 2, y + height / 2
    )
    return turned.inside(Space(e=-0.5, f=-0.5))


def _group_space(transform: Element | None, space: Space) -> Space:
    if transform is None or not all(_pair(transform, "chExt")):
        return space
    (x, y), (width, height) = _pair(transform, "chOff"), _pair(transform, "chExt")
    to_unit_square = Space(1 / width, 0, 0, 1 / height, -x / width, -y / height)
    return space.inside(_from_unit_square(transform)).inside(to_unit_square)


def _place(element: Element, transform: Element | None, space: Space) -> Shape:
    if transform is None:
        return Shape(element, None, upright=False)
    own = space.inside(_from_unit_square(transform))
    xs, ys = zip(*(own.point(x, y) for x in (0, 1) for y in (0, 1)), strict=True)
    whole = [round(edge, 4) for edge in (min(xs), min(ys), max(xs), max(ys))]
    x0, y0, x1, y1 = visible = [min(max(edge, 0.0), 1.0) for edge in whole]
    if not (x0 < x1 and y0 < y1):
        return Shape(element, None, upright=False)
    upright = own.b == own.c == 0 and own.a > 0 and own.d > 0 and visible == whole
    return Shape(element, (x0, y0, x1, y1), upright)
