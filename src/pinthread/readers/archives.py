"""Zip files of XML, which Office, OpenDocument and EPUB files all are.

Nothing is unpacked to disk, no entity is expanded, and no address outside the file is followed.
"""

import mmap
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeAlias
from urllib.parse import unquote

from lxml import etree

from pinthread.errors import UnreadableFileError
from pinthread.readers import limits
from pinthread.readers.characters import clean, one_line
from pinthread.readers.items import Enclosed

Element: TypeAlias = etree._Element

OLE_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
"""Starts the Office formats from before 2007, and any newer file that is encrypted."""

_PARSING: dict[str, Any] = {
    "resolve_entities": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)
_ENCRYPTED_FLAG = 0x1


def locked() -> UnreadableFileError:
    return UnreadableFileError("locked: it needs a password")


class Archive:
    """The members of an open zip file. As in Office, names match in any letter case."""

    def __init__(self, file: zipfile.ZipFile, size: int) -> None:
        self._file = file
        self._members = {m.filename.replace("\\", "/").lower(): m for m in file.infolist()}
        self._enclosed: set[str] = set()
        self._parsed_bytes = 0
        self._allowed_bytes = max(limits.ARCHIVE_FREE_BYTES, size * limits.ARCHIVE_RATIO)
        if len(self._members) > limits.ARCHIVE_MEMBERS:
            raise limits.too_large(f"{limits.ARCHIVE_MEMBERS:,} files in an archive")
        # The declared sizes can be trusted, because `zipfile` reads no further than them.
        self._check_unpacked(sum(member.file_size for member in file.infolist()))

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        member = self._member(name)
        if member.flag_bits & _ENCRYPTED_FLAG:
            raise locked()
        # The formats allow no other methods, and `zipfile` would unpack those without a bound.
        known = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if not known or member.header_offset < 0:
            raise _damaged(name, "cannot be unpacked")
        try:
            with self._file.open(member) as stream:
                yield stream
        except _BROKEN_ZIP as error:
            raise _damaged(name, "cannot be unpacked") from error
        except etree.XMLSyntaxError as error:
            raise _damaged(name, "is not valid XML") from error

    def read(self, name: str, max_bytes: int = limits.MEMBER_BYTES) -> bytes:
        size = self._member(name).file_size
        if size > max_bytes:
            raise limits.too_large(f"{max_bytes // limits.MIB:,} MiB for one part, unpacked")
        with self.open(name) as stream:
            return stream.read(size)

    def xml(self, name: str) -> Element:
        """Parse a member. Tags lose their namespaces, which differ between versions of a format."""
        self._count(name)
        data = self.read(name, limits.XML_BYTES)
        try:
            root: Element = etree.fromstring(data, etree.XMLParser(**_PARSING))
        except etree.XMLSyntaxError as error:
            raise _damaged(name, "is not valid XML") from error
        etree.strip_tags(root, etree.Entity)
        for element in root.iter(etree.Element):
            element.tag = str(element.tag).rpartition("}")[2]
        return root

    def stream(self, name: str, tag: str) -> Iterator[Element]:
        """Yield each `tag` element, with its namespace, and forget it afterwards."""
        self._count(name)
        with self.open(name) as stream:
            for _, element in etree.iterparse(stream, tag=f"{{*}}{tag}", **_PARSING):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]

    def enclose(self, name: str) -> Enclosed | None:
        """Offer a member for reading, but only once: a logo can be on every page."""
        if name not in self or name.lower() in self._enclosed:
            return None
        self._enclosed.add(name.lower())
        return Enclosed(tidy(posixpath.basename(name)), partial(self.read, name))

    def _member(self, name: str) -> zipfile.ZipInfo:
        if name not in self:
            raise _damaged(name, "is missing")
        return self._members[name.lower()]

    def _count(self, name: str) -> None:
        """One part that is referred to over and over is a bomb too."""
        self._parsed_bytes += self._member(name).file_size
        self._check_unpacked(self._parsed_bytes)

    def _check_unpacked(self, size: int) -> None:
        if size > self._allowed_bytes:
            raise limits.too_large(f"{limits.ARCHIVE_RATIO} times the file's size, unpacked")
        if size > limits.ARCHIVE_BYTES:
            raise limits.too_large(f"{limits.ARCHIVE_BYTES // limits.MIB:,} MiB unpacked")


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    if is_old_office(path):
        raise UnreadableFileError(
            "unsupported type: it is in an Office format from before 2007; save it in a newer one"
        )
    try:
        file = zipfile.ZipFile(path)
    except (*_BROKEN_ZIP, ValueError) as error:
        raise UnreadableFileError("damaged: cut short, or not what its suffix says") from error
    with file:
        yield Archive(file, path.stat().st_size)


def is_old_office(path: Path) -> bool:
    """Whether this is a binary Office file. Raises if it only wraps an encrypted newer one."""
    with path.open("rb") as file:
        if file.read(len(OLE_SIGNATURE)) != OLE_SIGNATURE:
            return False
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            if data.find("EncryptedPackage".encode("utf-16-le"), 0) >= 0:
                raise locked()
    return True


def resolve(base: str, address: str) -> str:
    """The name of the member that `address`, written in the member `base`, refers to."""
    target = unquote(address.partition("#")[0]).replace("\\", "/")
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(base), target)).lstrip("/")


def attribute(element: Element | None, name: str) -> str:
    """An attribute in any namespace, or "" if it or the element is missing."""
    pairs = element.items() if element is not None else ()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), "")


def integer(text: str | None, default: int = 0) -> int:
    try:
        return int((text or "")[:18])
    except ValueError:
        return default


def tidy(text: str | None) -> str:
    """Clean text on one line."""
    return one_line(clean(text or ""))


def _damaged(name: str, fault: str) -> UnreadableFileError:
    return UnreadableFileError(f"damaged: its part {tidy(name)[:100]} {fault}")
