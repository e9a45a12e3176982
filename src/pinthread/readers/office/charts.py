"""Native charts, as the table of values that they draw."""

from collections.abc import Iterator

from pinthread.readers import limits
from pinthread.readers.archives import Element, attribute, integer, tidy
from pinthread.readers.blocks import HEADING_CHARS, Block, Paragraph, Row
from pinthread.readers.items import Gap
from pinthread.readers.office.numbers import display
from pinthread.readers.office.parts import is_true
from pinthread.readers.tables import merge_headers

_Points = dict[int, tuple[str, str]]
"""Values by position, as displayed and as stored."""


def chart_blocks(space: Element) -> Iterator[Block | Gap]:
    """The title, then a row for each category with a column for each series."""
    title = _text(space.find("chart/title"))
    if title:
        yield Paragraph(title)
    date1904 = any(is_true(flag.get("val", "1")) for flag in space.findall("date1904"))
    across, upward = _axis_titles(space)
    # Series share rows only if they share categories, which those of a scatter chart need not.
    groups: dict[tuple[tuple[int, tuple[str, str]], ...], list[tuple[str, _Points]]] = {}
    for series in space.iterfind("chart/plotArea/*/ser"):
        name = _text(series.find("tx"))
        labels = _points(series, "cat", date1904) or _points(series, "xVal", date1904)
        columns = groups.setdefault(tuple(labels.items()), [])
        if values := _points(series, "val", date1904) or _points(series, "yVal", date1904):
            unit = f" ({upward})" if name and upward not in ("", name) else ""
            columns.append((name + unit or upward, values))
        if sizes := _points(series, "bubbleSize", date1904):
            columns.append((f"{name} size".strip(), sizes))
    if not any(groups.values()):
        yield Gap("a chart has no values that can be read")
    for categories, columns in groups.items():
        if columns:
            yield from _rows([(across, dict(categories)), *columns], title)


def _rows(columns: list[tuple[str, _Points]], title: str) -> Iterator[Row]:
    positions = sorted({position for _, points in columns[1:] for position in points})
    if len(positions) * len(columns) > limits.TABLE_CELLS:
        raise limits.too_large(f"{limits.TABLE_CELLS:,} cells in a table")
    headers = tuple(name for name, _ in columns)
    for position in positions:
        shown, stored = zip(*(points.get(position, ("", "")) for _, points in columns), strict=True)
        yield Row(shown, headers, title[:HEADING_CHARS] or None, stored=stored * (stored != shown))


def _axis_titles(space: Element) -> tuple[str, str]:
    """Of the categories, and of the values if they all use one axis."""
    plot = space.find("chart/plotArea")
    if plot is None:
        return "", ""
    axes = [*plot.iterchildren("catAx", "dateAx"), *plot.iterchildren("valAx")]
    titles = [_text(axis.find("title")) for axis in axes]
    return (titles[0] if titles else ""), (titles[1] if len(titles) == 2 else "")


def _text(element: Element | None) -> str:
    """A name that was typed in, or that was copied from cells."""
    if element is None:
        return ""
    pieces = element.iter("p", "br", "t", "v")
    return tidy("".join(" " * (piece.tag != "t") + (piece.text or "") for piece in pieces))


def _points(series: Element, tag: str, date1904: bool) -> _Points:
    source = series.find(tag)
    if source is None:
        return {}
    if levels := source.findall(".//lvl"):
        return _nested_categories(levels)
    numeric = next(source.iter("numCache", "numLit"), None) is not None
    code = source.findtext(".//formatCode") or "General"
    points = {}
    for point in source.iter("pt"):
        text = tidy(point.findtext("v"))
        try:
            pair = (
                display(float(text), point.get("formatCode", code), date1904) if numeric else None
            )
        except ValueError:  # Such as #N/A.
            pair = None
        points[integer(point.get("idx"))] = pair or (text, text)
    return points


def _nested_categories(levels: list[Element]) -> _Points:
    """The innermost level comes first. An outer name lasts until the next one."""
    names = [
        {integer(attribute(point, "idx")): tidy(point.findtext("v")) for point in level}
        for level in reversed(levels)
    ]
    current = [""] * len(names)
    points = {}
    for position in sorted(set().union(*names)):
        current = [level.get(position, last) for level, last in zip(names, current, strict=True)]
        [label] = merge_headers([[name] for name in current])
        points[position] = label, label
    return points
