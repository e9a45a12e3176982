"""What Word's styles make of a paragraph: a heading, a caption, or a numbered item."""

import re
from collections.abc import Iterator

from pinthread.readers.archives import Element, attribute, integer
from pinthread.readers.blocks import Heading, Paragraph
from pinthread.readers.documents import Caption, Styled, Title
from pinthread.readers.numerals import numeral
from pinthread.readers.office.parts import Part

# Built-in styles are saved under their English names in every language.
_KINDS: dict[str, Styled] = {
    "title": Title,
    "subtitle": Paragraph,
    "caption": Caption,
    **{f"heading {level}": Heading for level in range(1, 10)},
}
_FIRST_NUMERAL = {
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
    "decimalZero": "01",
}
_BODY_LEVEL = 9
_MAX_ANCESTORS = 20


def value(element: Element | None, path: str) -> str:
    """The setting at `path`, which Word keeps in the attribute `w:val`."""
    return attribute(element.find(path), "val") if element is not None else ""


class Styles:
    def __init__(self, document: Part) -> None:
        self._styles = _indexed(document, "styles", "style", "styleId")
        self._lists = _indexed(document, "numbering", "num", "numId")
        self._schemes = _indexed(document, "numbering", "abstractNum", "abstractNumId")
        self._counts: dict[str, dict[int, int]] = {}
        self._restarted: set[tuple[str, int]] = set()

    def kind(self, paragraph: Element) -> Styled:
        for source in self._lineage(paragraph):
            if kind := _KINDS.get(value(source, "name").lower()):
                return kind
            if level := value(source, "pPr/outlineLvl"):
                return Heading if integer(level) < _BODY_LEVEL else Paragraph
        return Paragraph

    def next_label(self, paragraph: Element) -> str:
        """The bullet or number before a paragraph. Each call counts one item."""
        list_id = self._inherited(paragraph, "pPr/numPr/numId")
        if list_id not in self._lists:
            return ""
        depth = integer(self._inherited(paragraph, "pPr/numPr/ilvl"))
        level = self._level(list_id, depth)
        counts = self._count(list_id, depth)
        if value(level, "numFmt") == "bullet":
            return "•"

        def number(placeholder: re.Match[str]) -> str:
            shown_depth = int(placeholder[1]) - 1
            shown = self._level(list_id, shown_depth)
            count = counts.get(shown_depth, integer(value(shown, "start"), 1))
            style = value(shown, "numFmt")
            return "" if style == "none" else numeral(count, _FIRST_NUMERAL.get(style, "1"))

        return re.sub(r"%([1-9])", number, value(level, "lvlText")[:100])

    def _count(self, list_id: str, depth: int) -> dict[int, int]:
        """Lists of one scheme count on from each other, unless one says where it starts."""
        scheme = value(self._lists[list_id], "abstractNumId")
        counts = {d: count for d, count in self._counts.get(scheme, {}).items() if d <= depth}
        restart = value(_at_depth(self._lists[list_id], "lvlOverride", depth), "startOverride")
        if restart and (list_id, depth) not in self._restarted:
            self._restarted.add((list_id, depth))
            counts[depth] = integer(restart)
        elif depth in counts:
            counts[depth] += 1
        else:
            counts[depth] = integer(value(self._level(list_id, depth), "start"), 1)
        self._counts[scheme] = counts
        return counts

    def _level(self, list_id: str, depth: int) -> Element | None:
        listing = self._lists[list_id]
        own = _at_depth(listing, "lvlOverride/lvl", depth)
        scheme = self._schemes.get(value(listing, "abstractNumId"))
        return own if own is not None else _at_depth(scheme, "lvl", depth)

    def _inherited(self, paragraph: Element, path: str) -> str:
        return next(filter(None, (value(source, path) for source in self._lineage(paragraph))), "")

    def _lineage(self, paragraph: Element) -> Iterator[Element]:
        """The paragraph, its style, and the styles that that is based on."""
        yield paragraph
        name = value(paragraph, "pPr/pStyle")
        for _ in range(_MAX_ANCESTORS):
            if name not in self._styles:
                return
            yield self._styles[name]
            name = value(self._styles[name], "basedOn")


def _indexed(document: Part, kind: str, tag: str, key: str) -> dict[str, Element]:
    elements = (element for part in document.related(kind) for element in part.root.iterfind(tag))
    return {name: element for element in elements if (name := attribute(element, key))}


def _at_depth(parent: Element | None, path: str, depth: int) -> Element | None:
    levels = parent.iterfind(path) if parent is not None else ()
    return next((level for level in levels if attribute(level, "ilvl") == str(depth)), None)
