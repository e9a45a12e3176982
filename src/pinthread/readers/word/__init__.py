"""Word documents. They have no fixed pages, so a passage is placed by its heading.

The XML is read directly: python-docx passes over tracked insertions, text boxes and notes.
"""

from collections.abc import Iterator
from pathlib import Path

from pinthread.readers.archives import open_archive, tidy
from pinthread.readers.blocks import Item
from pinthread.readers.documents import document_items
from pinthread.readers.office.parts import Part, main_part
from pinthread.readers.word.body import Body


def read(path: Path) -> Iterator[Item]:
    with open_archive(path) as archive:
        document = main_part(archive, "document")
        body = Body(document)
        content = list(body.read(document, document.root))
        references = document.root.iter("headerReference", "footerReference")
        running = {part.name: part for part in map(document.follow, references) if part}
        margins = [block for part in running.values() for block in body.read(part, part.root)]
        properties = Part(archive).related("core-properties")
        title = tidy(properties[0].root.findtext("title")) if properties else ""
        yield from document_items(content, margins, title)
