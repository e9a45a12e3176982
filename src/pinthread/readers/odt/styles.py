"""What OpenDocument's styles make of a paragraph, a span or a list item."""

from collections.abc import Iterator

from pinthread.readers.archives import Element, attribute, integer
from pinthread.readers.blocks import Heading, Paragraph
from pinthread.readers.documents import Caption, Styled, Title
from pinthread.readers.numerals import numeral

_KINDS: dict[str, Styled] = {"Title": Title, "Subtitle": Paragraph, "Caption": Caption}
_MAX_ANCESTORS = 20


class Styles:
    def __init__(self, *roots: Element) -> None:
        """Where names clash, the later of `roots` wins."""
        self._styles = {attribute(s, "name"): s for root in roots for s in root.iter("style")}
        lists = (s for root in roots for s in root.iter("list-style", "outline-style"))
        self._lists = {_list_name(style): style for style in lists}

    def kind(self, paragraph: Element) -> Styled:
        for name in self._lineage(paragraph):
            if name in _KINDS:
                return _KINDS[name]
        return Heading if paragraph.tag == "h" else Paragraph

    def text_property(self, element: Element, name: str) -> str:
        styles = (self._styles[s] for s in self._lineage(element) if s in self._styles)
        values = (attribute(style.find("text-properties"), name) for style in styles)
        return next(filter(None, values), "")

    def start(self, list_style: str | None, depth: int) -> int:
        """The first number at `depth`, counted from 1. The style None is that of headings."""
        return integer(attribute(self._level(list_style, depth), "start-value"), 1)

    def label(self, list_style: str | None, counts: list[int]) -> str:
        """The bullet or number of an item, given its count and those of the items around it."""
        level = self._level(list_style, len(counts))
        if level is None or level.tag not in ("list-level-style-number", "outline-level-style"):
            return "" if list_style is None else "•"
        shown = max(integer(attribute(level, "display-levels")), 1)
        numbers = [
            numeral(count, first)
            for depth, count in list(enumerate(counts, 1))[-shown:]
            if (first := attribute(self._level(list_style, depth), "num-format"))
        ]
        if not numbers:
            return ""
        return attribute(level, "num-prefix") + ".".join(numbers) + attribute(level, "num-suffix")

    def _level(self, list_style: str | None, depth: int) -> Element | None:
        levels = self._lists.get(list_style, ())
        return next((level for level in levels if attribute(level, "level") == str(depth)), None)

    def _lineage(self, element: Element) -> Iterator[str]:
        name = attribute(element, "style-name")
        for _ in range(_MAX_ANCESTORS):
            if not name:
                return
            yield name
            name = attribute(self._styles.get(name), "parent-style-name")


def _list_name(style: Element) -> str | None:
    return None if style.tag == "outline-style" else attribute(style, "name")
