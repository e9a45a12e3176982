"""PowerPoint decks. A slide is a page, and its title is the section.

The XML is read directly, one slide at a time: python-pptx loads every picture and film on
opening, refuses slide shows, and does not reach SmartArt.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pinthread.errors import UnreadableFileError
from pinthread.evidence.passages import Passage, Word, enclosing
from pinthread.readers.archives import Element, attribute, integer, open_archive
from pinthread.readers.blocks import HEADING_CHARS, Block, Item, Paragraph, Row, to_items
from pinthread.readers.characters import one_line
from pinthread.readers.documents import Content, flatten
from pinthread.readers.items import Enclosed, Gap
from pinthread.readers.office import drawings
from pinthread.readers.office.parts import Part, main_part
from pinthread.readers.slides.shapes import Shape, Space, role, shapes

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "dt", "hdr", "sldImg")
_DEFAULT_SIZE_EMU = {"cx": 9_144_000, "cy": 6_858_000}


def read(path: Path) -> Iterator[Item]:
    with open_archive(path) as archive:
        deck = main_part(archive, "presentation")
        size = deck.root.find("sldSz")
        width, height = (integer(attribute(size, k)) or v for k, v in _DEFAULT_SIZE_EMU.items())
        reader = _Slides(Space(a=1 / width, d=1 / height))
        for page, entry in enumerate(deck.root.iterfind("sldIdLst/sldId"), 1):
            if slide := deck.follow(entry):
                yield from reader.read(slide, page)
            else:
                raise UnreadableFileError(f"damaged: slide {page} is missing")


class _Slides:
    """Reads slides in turn, and remembers what they share."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._title: str | None = None
        self._templates: dict[str, Part] = {}
        self._footers: set[str] = set()

    def read(self, slide: Part, page: int) -> Iterator[Item]:
        found = sorted(self._shapes(slide), key=lambda shape: role(shape.element) not in _TITLES)
        section = None
        if found and role(found[0].element) in _TITLES:
            section = _text(found[0].element)[:HEADING_CHARS] or None
            if page == 1 and role(found[0].element) == "ctrTitle":
                self._title = section
        shown = (b for index, shape in enumerate(found) for b in _placed(slide, shape, index))
        for item in (*to_items(shown), *to_items(flatten(list(_notes(slide))))):
            if isinstance(item, Gap):
                yield Gap(f"slide {page}: {item.reason}")
            elif isinstance(item, Enclosed):
                yield replace(item, page=page, section=section, title=self._title)
            else:
                yield self._on_slide(item, page, section)

    def _on_slide(self, passage: Passage, page: int, section: str | None) -> Passage:
        boxes = {word.box for word in passage.words}
        return replace(
            passage,
            page=page,
            section=section,
            title=passage.section or self._title,  # A chart's or a table's own title comes first.
            box=enclosing(list(boxes)) if boxes else None,
            # Text from several shapes keeps their boxes, so that a quote is pinned to its own.
            words=passage.words if len(boxes) > 1 else (),
        )

    def _shapes(self, slide: Part) -> Iterator[Shape]:
        templates = self._related(slide, "slideLayout")
        templates += [master for t in templates for master in self._related(t, "slideMaster")]
        for tree in slide.root.iterfind("cSld/spTree"):
            for shape in shapes(tree, self._space, templates):
                if role(shape.element) == "ftr":
                    if (footer := _text(shape.element)) in self._footers:
                        continue
                    self._footers.add(footer)
                if role(shape.element) not in _FURNITURE:
                    yield shape

    def _related(self, part: Part, kind: str) -> list[Part]:
        return [self._templates.setdefault(other.name, other) for other in part.related(kind)[:1]]


def _placed(slide: Part, shape: Shape, index: int) -> Iterator[Block | Enclosed | Gap]:
    for block in flatten(list(_content(slide, shape.element))):
        if isinstance(block, Paragraph | Row) and shape.box:
            text = block.text if isinstance(block, Paragraph) else "\t".join(block.values)
            yield replace(block, words=(Word(0, len(text), index, shape.box),))
        elif isinstance(block, Enclosed) and _shows_whole_picture(shape):
            yield replace(block, frame=shape.box)
        else:
            yield block


def _content(slide: Part, shape: Element) -> Iterator[Content]:
    yield from drawings.paragraphs(shape.find("txBody"))
    for element in shape.iter("tbl", *drawings.LINKING_TAGS):
        if element.tag == "tbl":
            yield drawings.table(element)
        else:
            yield from drawings.linked(slide, element)


def _shows_whole_picture(shape: Shape) -> bool:
    fitting = shape.element.iter("srcRect", "fillRect")
    cropped = any(edge.strip("0%") for rectangle in fitting for edge in rectangle.values())
    tiled = shape.element.find("blipFill/tile") is not None
    return shape.element.tag == "pic" and shape.upright and not cropped and not tiled


def _notes(slide: Part) -> Iterator[Content]:
    for notes in slide.related("notesSlide"):
        for shape in notes.root.iter("sp"):
            if role(shape) not in (*_FURNITURE, "ftr"):
                yield from drawings.paragraphs(shape.find("txBody"))


def _text(shape: Element) -> str:
    blocks = drawings.paragraphs(shape.find("txBody"))
    return one_line(" ".join(block.text for block in blocks if isinstance(block, Paragraph)))
