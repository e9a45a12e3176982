"""DrawingML: the text of shapes, and the tables, charts, SmartArt and pictures among them."""

from collections import defaultdict
from collections.abc import Iterator

from pinthread.readers.archives import Element, attribute, integer
from pinthread.readers.blocks import Paragraph
from pinthread.readers.documents import Cell, Content, Table, styled
from pinthread.readers.items import Gap
from pinthread.readers.numerals import raised
from pinthread.readers.office.charts import chart_blocks
from pinthread.readers.office.parts import Part, children, is_true

_FILE_LINKS = {
    "blip": "embed",
    **dict.fromkeys(("imagedata", "OLEObject", "oleObj", "altChunk"), "id"),
}
LINKING_TAGS = frozenset({"chart", "relIds", *_FILE_LINKS})


def linked(part: Part, element: Element) -> Iterator[Content]:
    """What an element with one of `LINKING_TAGS` shows from another part."""
    if element.tag == "chart":
        chart = part.follow(element)
        yield from chart_blocks(chart.root) if chart else [Gap("a chart is missing")]
    elif element.tag == "relIds":
        if diagram := part.follow(element, "dm"):
            yield from _smart_art(diagram.root)
    elif (
        (file := part.follow(element, _FILE_LINKS[str(element.tag)]))
        and not file.name.endswith(".bin")  # An object that only its own program can open.
        and (enclosed := part.archive.enclose(file.name))
    ):
        yield enclosed


def paragraphs(body: Element | None) -> Iterator[Content]:
    """The text of a shape or a cell."""
    for paragraph in body.iterfind("p") if body is not None else ():
        yield from styled(Paragraph, "".join(map(_run_text, children(paragraph))))


def table(element: Element) -> Table:
    rows = [
        [
            Cell(
                list(paragraphs(cell.find("txBody"))),
                _span(cell, "gridSpan"),
                _span(cell, "rowSpan"),
            )
            for cell in row.iterfind("tc")
            if not (is_true(cell.get("hMerge")) or is_true(cell.get("vMerge")))
        ]
        for row in element.iterfind("tr")
    ]
    return Table(rows, int(is_true(attribute(element.find("tblPr"), "firstRow"))))


def _span(cell: Element, name: str) -> int:
    return max(integer(cell.get(name)), 1)


def _run_text(run: Element) -> str:
    if run.tag == "br":
        return "\n"
    text = "".join(piece.text or "" for piece in run.iter("t"))
    return raised(text) if integer(attribute(run.find("rPr"), "baseline").rstrip("%")) > 0 else text


def _smart_art(model: Element) -> Iterator[Content]:
    """The text of each node before that of its children. The file lists them in any order."""
    points = {point.get("modelId", ""): point for point in model.iterfind("ptLst/pt")}
    below = defaultdict(list)
    for link in sorted(model.iterfind("cxnLst/cxn"), key=lambda link: integer(link.get("srcOrd"))):
        if link.get("type", "parOf") == "parOf":
            below[link.get("srcId", "")].append(link.get("destId", ""))
    stack = sorted(points, key=lambda name: points[name].get("type") != "doc")[::-1]
    while stack:
        name = stack.pop()
        if name in points:
            yield from paragraphs(points.pop(name).find("t"))
            stack += reversed(below[name])
