"""The parts of an Office file, and the links between them."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from pinthread.errors import UnreadableFileError
from pinthread.readers.archives import Archive, Element, resolve


class _Link(NamedTuple):
    kind: str
    target: str


class Part:
    """One member of the archive. The part named "" is the package itself."""

    def __init__(self, archive: Archive, name: str = "") -> None:
        self.archive = archive
        self.name = name

    @cached_property
    def root(self) -> Element:
        return self.archive.xml(self.name)

    def related(self, kind: str) -> list["Part"]:
        """The parts that this one links to as, say, "styles"."""
        return [Part(self.archive, to.target) for to in self._links.values() if to.kind == kind]

    def follow(self, element: Element | None, name: str = "id") -> "Part | None":
        """The part that an attribute such as `r:id` refers to, if it is in the file."""
        for key, value in element.items() if element is not None else ():
            if key.endswith(f"relationships}}{name}") and value in self._links:
                return Part(self.archive, self._links[value].target)
        return None

    @cached_property
    def _links(self) -> dict[str, _Link]:
        folder, file = posixpath.split(self.name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        links = {}
        for link in self.archive.xml(listing) if listing in self.archive else ():
            target = resolve(self.name, link.get("Target", ""))
            if link.get("TargetMode") != "External" and target in self.archive:
                links[link.get("Id", "")] = _Link(link.get("Type", "").rpartition("/")[2], target)
        return links


def main_part(archive: Archive, tag: str) -> Part:
    """The "document", "presentation" or "workbook" that the file is expected to be."""
    for part in Part(archive).related("officeDocument"):
        if part.root.tag == tag:
            return part
    raise UnreadableFileError(f"damaged: it holds no {tag}")


def children(element: Element) -> Iterator[Element]:
    """The children, taking one version of whatever is also saved for older programs."""
    for child in element:
        if child.tag != "AlternateContent":
            yield child
        elif len(child):
            yield from children(child[0])


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")
