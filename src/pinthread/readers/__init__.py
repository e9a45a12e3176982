"""Files to passages. Each kind of file has a module here with a `read(path)` of its own."""

import stat
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from pinthread.errors import UnreadableFileError
from pinthread.evidence.passages import Passage
from pinthread.readers import limits
from pinthread.readers.items import Enclosed, Gap, Later

__all__ = ["contents", "kind", "read"]

_SUFFIXES = {
    "pdf": ".pdf",
    "text": ".txt .text .rst .adoc .asciidoc .org",
    "log": ".log",
    "markdown": ".md .markdown .mdown .mkd",
    "html": ".html .htm .xhtml",
    "delimited": ".csv .tsv",
    "corpus": ".jsonl .jsonl.gz .ndjson .ndjson.gz",
    "word": ".docx .docm",
    "slides": ".pptx .pptm .ppsx",
    "workbook": ".xlsx .xlsm .xls",
    "odt": ".odt",
    "epub": ".epub",
    "mail": ".eml",
    "subtitles": ".srt .vtt",
    "picture": ".jpg .jpeg .jfif .png .webp .tif .tiff .heic .heif .avif .gif .bmp",
    "recording": ".mp3 .wav .flac .m4a .m4b .aac .ogg .oga .opus .wma .aif .aiff .amr .mka"
    " .mp4 .m4v .mov .mkv .webm .avi .wmv .mpg .mpeg .3gp .flv .ogv .mts .m2ts",
}
_ENDS = {reader: tuple(suffixes.split()) for reader, suffixes in _SUFFIXES.items()}


def kind(path: Path) -> str | None:
    """Name the reader for `path`, or None if there is none. The file is not opened."""
    name = path.name.lower()
    return next((reader for reader, ends in _ENDS.items() if name.endswith(ends)), None)


def suffix(name: str) -> str:
    """The end of a name that chooses its reader; it must have one."""
    return next(end for ends in _ENDS.values() for end in ends if name.lower().endswith(end))


def read(path: Path) -> Iterator[Passage]:
    """The passages of a file's own text, without those of its pictures, sound and attachments."""
    return (item for item in contents(path) if isinstance(item, Passage))


def contents(path: Path, password: str | None = None) -> Iterator[Passage | Later | Enclosed | Gap]:
    """Stream what one file holds in reading order: at least one item, or an error.

    Items depend on the content and the suffix alone, so copies can be stored once.
    `UnreadableFileError` can come after some items, when the damage lies further in.
    """
    found = False
    try:
        reader = check(path)
        # Imported on demand, so that a folder of notes never pays for loading PDFium.
        module = import_module(f"{__name__}.{reader}")
        for item in module.read(path, password) if reader == "pdf" else module.read(path):
            found = True
            yield item
    except OSError as error:
        cause = (error.strerror or "input/output error").lower()
        raise UnreadableFileError(f"cannot be opened: {cause}") from error
    if not found:
        raise UnreadableFileError("empty: it holds no text")


def unsupported(path: Path) -> UnreadableFileError:
    what = f"{path.suffix.lower()} files" if path.suffix else "files without a suffix"
    return UnreadableFileError(f"unsupported type: {what} cannot be read")


def check(path: Path) -> str:
    """Name the reader, or refuse the file on sight."""
    if (reader := kind(path)) is None:
        raise unsupported(path)
    status, max_bytes = path.stat(), limits.FILE_BYTES[reader]
    if not stat.S_ISREG(status.st_mode):  # Opening a named pipe would wait for ever.
        raise UnreadableFileError("not a regular file")
    if status.st_size == 0:
        raise UnreadableFileError("empty file")
    if status.st_size > max_bytes:
        raise limits.too_large(f"{max_bytes // limits.MIB:,} MiB")
    return reader
