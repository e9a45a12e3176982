"""What `add`, `remove` and `status` hand back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from pinthread.evidence.answers import Skipped
from pinthread.evidence.plain import Plain
from pinthread.store.database import FORMAT_VERSION, Database
from pinthread.store.files import File, all_files

Progress = Callable[[int, int, str], None]
"""Called with the amount done, the total (0 if unknown) and what is being worked on."""


@dataclass(frozen=True, slots=True)
class Report(Plain):
    """Counts of files. A moved file is one removed and one added, but is not read again."""

    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    skipped: tuple[Skipped, ...] = ()
    partly_read: tuple[Skipped, ...] = ()
    """Files that can be searched, with what in them cannot."""
    erased_runs: int = 0
    """Saved runs that went because they rested on a removed file."""


@dataclass(frozen=True, slots=True)
class Summary(Plain):
    """What a library holds. Only `cached` counts the files that were just given to `ask`."""

    library: str
    files: int
    passages: int
    cached: int
    runs: int
    skipped: tuple[Skipped, ...]
    partly_read: tuple[Skipped, ...]
    size_bytes: int
    format_version: int
    embedding: str | None


def partly_read(files: Iterable[File]) -> tuple[Skipped, ...]:
    return tuple(
        Skipped(file.path, "; ".join(filter(None, (file.gaps, file.pending))))
        for file in files
        if (file.gaps or file.pending) and not file.problem
    )


def summarise(database: Database) -> Summary:
    known = all_files(database)
    return Summary(
        library=str(database.folder),
        files=sum(file.added and file.content_id is not None for file in known),
        passages=database.one(
            "SELECT count(*) FROM passages"
            " WHERE content_id IN (SELECT content_id FROM files WHERE added)"
        ),
        cached=sum(not file.added and file.content_id is not None for file in known),
        runs=database.one("SELECT count(*) FROM runs"),
        skipped=tuple(Skipped(f.path, f.problem) for f in known if f.added and f.problem),
        partly_read=partly_read(file for file in known if file.added),
        size_bytes=database.one("PRAGMA page_count") * database.one("PRAGMA page_size"),
        format_version=FORMAT_VERSION,
        embedding=database.get("embedding"),
    )
