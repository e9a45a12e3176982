"""The paragraphs, lists and tables of an OpenDocument text."""

from collections.abc import Iterator

from pinthread.readers import limits
from pinthread.readers.archives import Archive, Element, attribute, integer, resolve, tidy
from pinthread.readers.documents import Cell, Content, Table, styled
from pinthread.readers.numerals import raised
from pinthread.readers.odt.styles import Styles

# Deleted text is kept under `tracked-changes`, so leaving that out accepts the changes.
_UNSEEN = frozenset({"tracked-changes", "annotation", "ruby-text", "number", "page-number"})
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
_DRAWINGS = frozenset(
    {"frame", "g", "custom-shape", "rect", "ellipse", "circle", "polygon", "line", "connector"}
)
_HEADING_LEVELS = 10


class Body:
    """Reads one document from the top down, counting its list items on the way."""

    def __init__(self, archive: Archive, styles: Styles) -> None:
        self._archive = archive
        self._styles = styles
        self._last_count: dict[str, int] = {}
        self._outline: list[int] = []
        self._cited: list[Element] = []
        self._repeats = 0

    def read(self, container: Element) -> Iterator[Content]:
        """Each note follows the paragraph or the table that cites it."""
        for block in self._blocks(container):
            yield block
            while self._cited:
                note = self._cited.pop(0)
                yield from self._blocks(note, _mark(note))

    def _blocks(
        self, container: Element, label: str = "", style: str = "", counts: tuple[int, ...] = ()
    ) -> Iterator[Content]:
        """`label` goes before the first paragraph; `style` and `counts` are of the list around."""
        for element in container:
            if element.tag in ("p", "h"):
                anchored: list[Content] = []
                text = self._text(element, anchored)
                if element.tag == "h" and not counts:
                    label = self._heading_label(element)
                yield from styled(self._styles.kind(element), text, label)
                yield from anchored
                label = ""
            elif element.tag == "list":
                yield from self._list(element, attribute(element, "style-name") or style, counts)
            elif element.tag == "table":
                yield self._table(element)
            elif element.tag == "image":
                if picture := self._archive.enclose(resolve("", attribute(element, "href"))):
                    yield picture
                if container.tag == "frame":
                    return  # Further pictures in a frame are the same one in other formats.
            elif element.tag not in _UNSEEN and attribute(element, "display") not in (
                "none",
                "false",
            ):
                yield from self._blocks(element, label)

    def _text(self, element: Element, anchored: list[Content]) -> str:
        """The text under `element`. Text boxes and pictures are added to `anchored`."""
        if self._styles.text_property(element, "display") == "none":
            return ""
        pieces = [(element.text or "").replace("\n", " ")]
        for child in element:
            if child.tag in _CHARACTERS:
                pieces.append(_CHARACTERS[str(child.tag)])
            elif child.tag == "note":
                self._cited.append(child)
                pieces.append(_mark(child))
            elif child.tag in _DRAWINGS:
                anchored += self._blocks(child)
            elif child.tag not in _UNSEEN:
                pieces.append(self._text(child, anchored))
            pieces.append((child.tail or "").replace("\n", " "))
        position = self._styles.text_property(element, "text-position").partition(" ")[0]
        is_raised = position == "super" or integer(position.rstrip("%")) > 0
        return raised("".join(pieces)) if is_raised else "".join(pieces)

    def _heading_label(self, heading: Element) -> str:
        if attribute(heading, "is-list-header") == "true":
            return ""
        depth = min(max(integer(attribute(heading, "outline-level")), 1), _HEADING_LEVELS)
        if len(self._outline) >= depth:
            self._outline[depth - 1 :] = [self._outline[depth - 1] + 1]
        while len(self._outline) < depth:
            self._outline.append(self._styles.start(None, len(self._outline) + 1))
        return self._styles.label(None, self._outline)

    def _list(self, element: Element, style: str, outer: tuple[int, ...]) -> Iterator[Content]:
        count = self._styles.start(style, len(outer) + 1) - 1
        goes_on = attribute(element, "continue-numbering") == "true"
        if not outer and (goes_on or attribute(element, "continue-list")):
            count = self._last_count.get(style, count)
        for item in element:
            label = ""
            # An item that only wraps a deeper list has no number of its own.
            if item.tag == "list-item" and not (count and len(item) and item[0].tag == "list"):
                count = integer(attribute(item, "start-value"), count + 1)
                label = self._styles.label(style, [*outer, count])
            yield from self._blocks(item, label, style, (*outer, count))
        if not outer:
            self._last_count[style] = count

    def _table(self, table: Element) -> Table:
        rows: list[list[Cell]] = []
        header_rows = 0
        for row, is_header in _rows(table):
            cells: list[Cell] = []
            for element in row.iterfind("table-cell"):
                spans = _count(element, "columns-spanned"), _count(element, "rows-spanned")
                cell = Cell(list(self._blocks(element)), *spans)
                cells += [cell] * self._repeated(element, "columns", 1)
            times = self._repeated(row, "rows", len(cells))
            if is_header and header_rows == len(rows):
                header_rows += times
            rows += [cells] * times
        return Table(rows, header_rows)

    def _repeated(self, element: Element, direction: str, cells: int) -> int:
        """How often a cell or a row stands. Each repeat counts its cells and its characters."""
        times = _count(element, f"{direction}-repeated")
        if times == 1 or element.find(".//table") is not None:  # Inner tables would multiply.
            return 1
        self._repeats += (times - 1) * max(cells, 1) * (1 + sum(map(len, element.itertext())))
        if self._repeats > limits.TABLE_CELLS:
            raise limits.too_large(f"{limits.TABLE_CELLS:,} cells in a table")
        return times


def _rows(parent: Element) -> Iterator[tuple[Element, bool]]:
    for child in parent:
        if child.tag == "table-row":
            yield child, parent.tag == "table-header-rows"
        else:
            yield from _rows(child)


def _count(element: Element, name: str) -> int:
    return max(integer(attribute(element, f"number-{name}")), 1)


def _mark(note: Element) -> str:
    return f"[{tidy(note.findtext('note-citation'))}]"
