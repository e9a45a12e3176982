"""Files to passages. Each kind of file has a module here with a `read(path)` of its own."""

import stat
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from pinthread.errors import UnreadableFileError
from pinthread.evidence.passages import Passage
from pinthread.readers import limits

__all__ = ["kind", "read"]

_SUFFIXES = {
    "pdf": (".pdf",),
    "text": (".txt", ".text", ".rst", ".adoc", ".asciidoc", ".org"),
    "log": (".log",),
    "markdown": (".md", ".markdown", ".mdown", ".mkd"),
    "html": (".html", ".htm", ".xhtml"),
    "delimited": (".csv", ".tsv"),
    "word": (".docx", ".docm"),
    "slides": (".pptx", ".pptm", ".ppsx"),
    "workbook": (".xlsx", ".xlsm", ".xls"),
    "odt": (".odt",),
    "epub": (".epub",),
    "mail": (".eml",),
    "subtitles": (".srt", ".vtt"),
    "corpus": (".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz"),
}


def kind(path: Path) -> str | None:
    """Name the reader for `path`, or None if there is none. The file is not opened."""
    name = path.name.lower()
    return next((reader for reader, ends in _SUFFIXES.items() if name.endswith(ends)), None)


def read(path: Path) -> Iterator[Passage]:
    """Stream the passages of one file in reading order: at least one, or an error.

    Passages depend on the content and the suffix alone, so copies can be stored once.
    `UnreadableFileError` can come after some passages, when the damage lies further in.
    """
    reader = kind(path)
    if reader is None:
        what = f"{path.suffix.lower()} files" if path.suffix else "files without a suffix"
        raise UnreadableFileError(f"unsupported type: {what} cannot be read")
    found = False
    try:
        _check_file(path, limits.FILE_BYTES[reader])
        # Imported on demand, so that a folder of notes never pays for loading PDFium.
        for passage in import_module(f"{__name__}.{reader}").read(path):
            found = True
            yield passage
    except OSError as error:
        cause = (error.strerror or "input/output error").lower()
        raise UnreadableFileError(f"cannot be opened: {cause}") from error
    if not found:
        raise UnreadableFileError("empty: it holds no text")


def _check_file(path: Path, max_bytes: int) -> None:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):  # Opening a named pipe would wait for ever.
        raise UnreadableFileError("not a regular file")
    if status.st_size == 0:
        raise UnreadableFileError("empty file")
    if status.st_size > max_bytes:
        raise limits.too_large(f"{max_bytes // limits.MIB:,} MiB")
