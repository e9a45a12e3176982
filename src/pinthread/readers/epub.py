"""EPUB books: the chapters in the order of the spine, each read as HTML."""

from collections.abc import Iterator
from pathlib import Path

from pinthread.errors import UnreadableFileError
from pinthread.readers import html, limits
from pinthread.readers.archives import Archive, Element, attribute, open_archive, resolve, tidy
from pinthread.readers.blocks import Block, Heading, Item, Paragraph, to_items
from pinthread.readers.characters import clean, encoding_of
from pinthread.readers.items import Enclosed, Gap

_ENCRYPTION = "META-INF/encryption.xml"
_FIELDS = ("publisher", "date")


def read(path: Path) -> Iterator[Item]:
    with open_archive(path) as archive:
        rootfile = archive.xml("META-INF/container.xml").find("rootfiles/rootfile")
        if not (name := resolve("", attribute(rootfile, "full-path"))):
            raise UnreadableFileError("damaged: it holds no book")
        package = archive.xml(name)
        title, authors = tidy(package.findtext("metadata//title")), ", ".join(_authors(package))
        byline = f"{title}, by {authors}" if title and authors else title or authors
        fields = {"title": title, "author": authors}
        fields |= {field: tidy(package.findtext(f"metadata//{field}")) for field in _FIELDS}
        about = [Paragraph(f"{key.title()}: {value}") for key, value in fields.items() if value]
        chapters = _chapters(archive, name, package)
        if about:
            yield from to_items(about, byline)
        yield from to_items(chapters, byline)


def _authors(package: Element) -> Iterator[str]:
    """The creators, except those who are marked as translators, illustrators and the like."""
    roles: dict[str, set[str]] = {}
    for meta in package.iterfind("metadata//meta[@property='role']"):
        roles.setdefault(meta.get("refines", ""), set()).add(tidy(meta.text))
    for creator in package.iterfind("metadata//creator"):
        own = roles.get(f"#{creator.get('id')}", {attribute(creator, "role") or "aut"})
        if "aut" in own and (name := tidy(creator.text)):
            yield name


def _chapters(archive: Archive, name: str, package: Element) -> Iterator[Block | Enclosed | Gap]:
    """Refuses a locked book at once, and reads the chapters on demand."""
    items = {item.get("id"): item for item in package.iterfind("manifest/item")}
    listed = (items.get(entry.get("idref")) for entry in package.iterfind("spine/itemref"))
    spine = {resolve(name, attribute(item, "href")): item for item in listed if item is not None}
    if _ENCRYPTION in archive:  # Books without DRM list their obfuscated fonts here too.
        encrypted = archive.xml(_ENCRYPTION).iter("CipherReference")
        if any(resolve("", reference.get("URI", "")) in spine for reference in encrypted):
            raise UnreadableFileError("locked: it is protected by DRM")
    if not any(chapter in archive for chapter in spine):
        raise UnreadableFileError("damaged: it holds no chapters")
    labels: dict[str, str] = {}
    for item in items.values():
        if "nav" in item.get("properties", "").split() or "dtbncx" in item.get("media-type", ""):
            labels = _contents(archive, resolve(name, item.get("href", ""))) | labels
    return (
        block
        for chapter, item in spine.items()
        for block in _chapter(archive, chapter, item.get("media-type", ""), labels.get(chapter))
    )


def _contents(archive: Archive, name: str) -> dict[str, str]:
    """What the table of contents calls each file. A book can be read without it."""
    try:
        root = archive.xml(name)
    except UnreadableFileError:
        return {}
    entries = [
        (attribute(point.find("content"), "src"), point.findtext("navLabel/text"))
        for point in root.iter("navPoint")
    ]
    for nav in root.iter("nav"):
        if attribute(nav, "type") == "toc":
            entries += ((a.get("href", ""), "".join(a.itertext())) for a in nav.iter("a"))
    return {resolve(name, address): tidy(label) for address, label in reversed(entries)}


def _chapter(
    archive: Archive, name: str, media_type: str, label: str | None
) -> Iterator[Block | Enclosed | Gap]:
    if name not in archive:
        yield Gap(f"the chapter {tidy(name)} is missing")
    elif media_type.startswith("image/") and "svg" not in media_type:
        yield from filter(None, [archive.enclose(name)])
    elif data := archive.read(name, limits.FILE_BYTES["html"]):
        source = clean(data.decode(encoding_of(data), errors="replace"))
        blocks = list(html.illustrated(source, lambda link: archive.enclose(resolve(name, link))))
        # Many books only style their headings. A chapter cut into files has one label for all.
        if label and not (blocks and isinstance(blocks[0], Heading)):
            yield Heading(label)
        yield from blocks
