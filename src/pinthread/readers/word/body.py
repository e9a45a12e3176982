"""The paragraphs and tables of a Word document, with tracked changes accepted."""

from collections.abc import Iterator

from pinthread.readers.archives import Element, attribute, integer
from pinthread.readers.blocks import Heading, Paragraph
from pinthread.readers.documents import Cell, Content, Styled, Table, styled
from pinthread.readers.numerals import numeral, raised
from pinthread.readers.office import drawings
from pinthread.readers.office.parts import Part, children, is_true
from pinthread.readers.word.styles import Styles, value
from pinthread.readers.wrapping import ends_sentence, has_label

_REMOVED = ("del", "moveFrom")
_UNSEEN = frozenset({*_REMOVED, "pPr", "rPr", "sdtPr", "rt"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Without these, a half in an equation would read as 12.
_OPERATORS = {"den": "/", "sup": "^", "sub": "_"}
_NOTE_NUMERALS = {"footnote": "1", "endnote": "i"}
_BOLD_HEADING_CHARS = 100


class Body:
    """Reads one document from the top down, counting its list items and notes on the way."""

    def __init__(self, document: Part) -> None:
        self._styles = Styles(document)
        paragraphs = document.root.iter("p")
        self._has_headings = any(self._styles.kind(p) is Heading for p in paragraphs)
        self._notes = {
            (kind, attribute(note, "id")): (part, note)
            for kind in _NOTE_NUMERALS
            for part in document.related(f"{kind}s")
            for note in part.root
        }
        self._note_counts = dict.fromkeys(_NOTE_NUMERALS, 0)
        self._cited: list[tuple[str, Part, Element]] = []

    def read(self, part: Part, container: Element) -> Iterator[Content]:
        """Each note follows the paragraph or the table that cites it."""
        for block in self._blocks(part, container):
            yield block
            while self._cited:
                mark, notes, note = self._cited.pop(0)
                for inner in self._blocks(notes, note):
                    if mark and isinstance(inner, Paragraph):
                        inner, mark = Paragraph(f"{mark} {inner.text}"), ""
                    yield inner

    def _blocks(self, part: Part, container: Element) -> Iterator[Content]:
        text = ""
        anchored: list[Content] = []
        for element in _unwrapped(container, "p", "tbl", "altChunk"):
            if element.tag == "p":
                text += self._text(part, element, anchored)
                if any(element.find(f"pPr/rPr/{tag}") is not None for tag in _REMOVED):
                    continue  # Its end was deleted, so it runs into the next paragraph.
                yield from styled(self._kind(element, text), text, self._styles.next_label(element))
            else:
                yield from styled(Paragraph, text)
                if element.tag == "tbl":
                    yield self._table(part, element)
                else:
                    yield from drawings.linked(part, element)
            yield from anchored
            text, anchored = "", []
        yield from (*styled(Paragraph, text), *anchored)

    def _kind(self, paragraph: Element, text: str) -> Styled:
        """Authors who use no heading styles set a short line in bold instead."""
        kind, line = self._styles.kind(paragraph), text.strip()
        if kind is not Paragraph or self._has_headings or len(line) > _BOLD_HEADING_CHARS:
            return kind
        if ends_sentence(line) or has_label(line) or paragraph.find("../../body") is None:
            return kind
        runs = (run for run in paragraph.iter("r") if run.findtext("t", "").strip())
        return Heading if all(_is_on(run, "rPr/b") for run in runs) else kind

    def _text(self, part: Part, element: Element, anchored: list[Content]) -> str:
        """The text under `element`. Text boxes, pictures and charts are added to `anchored`."""
        pieces = []
        for child in children(element):
            tag = str(child.tag)
            if tag == "t":
                pieces.append(child.text or "")
            elif tag in _CHARACTERS:
                pieces.append(_CHARACTERS[tag])
            elif tag in ("footnoteReference", "endnoteReference"):
                pieces.append(self._cite(tag.removesuffix("Reference"), attribute(child, "id")))
            elif tag == "txbxContent":
                anchored += self._blocks(part, child)
            elif tag in drawings.LINKING_TAGS:
                anchored += drawings.linked(part, child)
            elif _is_shown(child):
                text = self._text(part, child, anchored)
                if tag == "r" and value(child, "rPr/vertAlign") == "superscript":
                    text = raised(text)
                pieces.append(text and _OPERATORS.get(tag, "") + text)
        return "".join(pieces)

    def _cite(self, kind: str, note_id: str) -> str:
        if (kind, note_id) not in self._notes:
            return ""
        self._note_counts[kind] += 1
        mark = f"[{numeral(self._note_counts[kind], _NOTE_NUMERALS[kind])}]"
        self._cited.append((mark, *self._notes.pop((kind, note_id))))
        return mark

    def _table(self, part: Part, table: Element) -> Table:
        rows: list[list[Cell]] = []
        header_rows = 0
        above: dict[int, Cell] = {}
        for row in _unwrapped(table, "tr"):
            if row.find("trPr/del") is not None:
                continue
            if header_rows == len(rows) and _is_on(row, "trPr/tblHeader"):
                header_rows += 1
            column = max(integer(value(row, "trPr/gridBefore")), 0)
            cells = [Cell([], column)] if column else []
            here = {}
            for element in _unwrapped(row, "tc"):
                span = max(integer(value(element, "tcPr/gridSpan")), 1)
                content = list(self._blocks(part, element))
                if _continues(element, "vMerge") and column in above:
                    here[column] = above[column]
                    here[column].rows += 1
                    here[column].content += content
                elif _continues(element, "hMerge") and cells:
                    cells[-1].columns += span
                    cells[-1].content += content
                else:
                    here[column] = Cell(content, span)
                    cells.append(here[column])
                column += span
            rows.append(cells)
            above = here
        return Table(rows, header_rows)


def _unwrapped(container: Element, *tags: str) -> Iterator[Element]:
    """The children with `tags`, also from within content controls and tracked insertions."""
    for child in children(container):
        if child.tag in tags:
            yield child
        elif _is_shown(child):
            yield from _unwrapped(child, *tags)


def _is_shown(element: Element) -> bool:
    if element.tag == "r":
        return not _is_on(element, "rPr/vanish")
    if element.tag == "sdt":  # A content control that nobody filled in shows a prompt.
        return not _is_on(element, "sdtPr/showingPlcHdr")
    return element.tag not in _UNSEEN


def _is_on(element: Element, path: str) -> bool:
    return element.find(path) is not None and is_true(value(element, path) or "1")


def _continues(cell: Element, merge: str) -> bool:
    return cell.find(f"tcPr/{merge}") is not None and value(cell, f"tcPr/{merge}") != "restart"
