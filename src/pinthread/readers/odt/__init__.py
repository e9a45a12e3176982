"""OpenDocument text, as LibreOffice saves it. It reads like the same document in Word."""

from collections.abc import Iterator
from pathlib import Path

from pinthread.errors import UnreadableFileError
from pinthread.readers.archives import locked, open_archive, tidy
from pinthread.readers.blocks import Item
from pinthread.readers.documents import document_items
from pinthread.readers.odt.body import Body
from pinthread.readers.odt.styles import Styles

_MANIFEST = "META-INF/manifest.xml"


def read(path: Path) -> Iterator[Item]:
    with open_archive(path) as archive:
        if _MANIFEST in archive and archive.xml(_MANIFEST).find("*/encryption-data") is not None:
            raise locked()
        root = archive.xml("content.xml")
        text = root.find("body/text")
        if text is None:
            raise UnreadableFileError("damaged: it holds no text document")
        shared = [archive.xml("styles.xml")] if "styles.xml" in archive else []
        content = list(Body(archive, Styles(*shared, root)).read(text))
        running = Body(archive, Styles(*shared))
        pages = (page for styles in shared for page in styles.iter("master-page"))
        margins = [block for page in pages for block in running.read(page)]
        title = archive.xml("meta.xml").findtext("meta/title") if "meta.xml" in archive else ""
        yield from document_items(content, margins, tidy(title))
