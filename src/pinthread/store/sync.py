"""Make the library match the files under some paths."""

import os
from collections.abc import Sequence
from pathlib import Path

from pinthread.errors import PinthreadError
from pinthread.evidence.answers import Skipped
from pinthread.models import embed
from pinthread.store import erase, files, index_files, ingest, passages
from pinthread.store.database import Database
from pinthread.store.files import File
from pinthread.store.listing import list_files
from pinthread.store.reports import Progress, Report

PENDING = "not read yet; add it again to continue"
EMPTY_ROOT = (
    "the folder is suddenly empty, as an unplugged drive would be, so its files were kept; "
    "use `remove` to take them out"
)


class Survey:
    """What is under the given paths now, beside what the library knows of them."""

    def __init__(self, database: Database, roots: Sequence[Path]) -> None:
        for root in roots:
            if not root.exists():
                known = files.files_under(database, root)
                remedy = " Use `remove` to take it out of the library." if known else ""
                raise PinthreadError(f"No such file or folder: {root}.{remedy}")
        self.roots = roots
        self.known: dict[str, File] = {}
        self.present: dict[str, None] = {}  # An ordered set.
        self.gone: set[str] = set()
        self.closed: dict[str, str] = {}
        removed = {row[0] for row in database.execute("SELECT path_hash FROM removed")}
        for root in roots:
            listing = list_files(root, removed, database.folder)
            known = files.files_under(database, root)
            self.known.update((file.path, file) for file in known)
            self.present.update(dict.fromkeys(listing.files))
            self.closed.update(listing.closed)
            unlisted = [file for file in known if file.path not in self.present]
            if unlisted and not listing.files and not listing.closed and not any(root.iterdir()):
                self.closed[str(root)] = EMPTY_ROOT
                continue
            for file in unlisted:
                if _is_gone(file.path):
                    self.gone.add(file.path)
                elif file.added:  # It is hidden or in a removed folder, and was added by name.
                    self.present[file.path] = None


def _is_gone(path: str) -> bool:
    """Only the system's word that there is no such file counts; any other error may pass."""
    try:
        Path(path).lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return Path(path).is_dir()


def sync(database: Database, survey: Survey, progress: Progress, *, add: bool) -> Report:
    """Read what is new or changed, one transaction a file, then erase what was deleted.

    Without `add`, files are only cached for a question: nothing joins or leaves the library.
    """
    ingest.check_embedding(database)
    known = survey.known
    stale = [
        path for path in survey.present if not (path in known and files.is_untouched(known[path]))
    ]
    _announce(database, survey, add)

    added = updated = 0
    skipped = dict(survey.closed)
    changed: set[str] = set()
    done = 0
    for reading in ingest.read_files(database, stale):
        name = Path(reading.path).name
        progress(done, len(stale), f"{name} ({reading.count} passages)")
        if reading.finished:
            done += 1
            old = known.get(reading.path)
            # A file that fails just as before changes nothing, so searchers keep their caches.
            if not (reading.problem and old and old.problem == reading.problem):
                _write(database, reading)
            if reading.problem:
                skipped[reading.path] = reading.problem
            elif old and old.content_hash != reading.content_hash:
                changed.add(reading.path)

    read = [path for path in survey.present if path not in skipped]
    for path in read:
        old = known.get(path)
        if old is None or not old.added or old.content_id is None:
            added += 1
        else:
            updated += path in changed
    # Deletions come last, so that a moved file finds its content still here.
    gone = [known[path] for path in survey.gone if add or not known[path].added]
    erased_runs = erase.forget_deleted(database, gone, bool(changed))
    if not skipped.keys() >= set(stale):
        progress(0, 0, "Indexing")
        index_files.update(database)
    return Report(
        added=added,
        updated=updated,
        removed=sum(file.added and file.content_id is not None for file in gone),
        unchanged=len(read) - added - updated,
        skipped=tuple(Skipped(*item) for item in sorted(skipped.items())),
        erased_runs=erased_runs,
    )


def _announce(database: Database, survey: Survey, add: bool) -> None:
    """Enter the files before any is read, so that an interrupted run leaves them as pending."""
    joining = [
        (os.fsencode(path), add, PENDING)
        for path in survey.present
        if path not in survey.known or (add and not survey.known[path].added)
    ]
    if not joining and not add:
        return
    with database.change():
        database.executemany(
            """INSERT INTO files (path, added, problem) VALUES (?, ?, ?)
               ON CONFLICT DO UPDATE SET added = max(added, excluded.added)""",
            joining,
        )
        if add:
            named = [(files.path_hash(root),) for root in survey.roots]
            database.executemany("DELETE FROM removed WHERE path_hash = ?", named)


def _write(database: Database, reading: ingest.Reading) -> None:
    path = os.fsencode(reading.path)
    with database.change():
        if not database.one("SELECT 1 FROM files WHERE path = ?", path):
            return  # Another process removed it while we read; that must hold.
        if reading.unreachable:
            database.execute("UPDATE files SET problem = ? WHERE path = ?", (reading.problem, path))
            return
        content_id = None if reading.problem else _store_content(database, reading)
        if content_id is None and not reading.problem:
            reading.problem = PENDING  # The copy that it was to share has just been removed.
        database.execute(
            "UPDATE files SET content_id = ?, signature = ?, problem = ? WHERE path = ?",
            (content_id, reading.signature, reading.problem, path),
        )


def _store_content(database: Database, reading: ingest.Reading) -> int | None:
    content_id = ingest.content_id(database, reading)
    if content_id is None and reading.count:
        sql = "INSERT INTO contents (hash, kind) VALUES (?, ?) RETURNING id"
        content_id = database.one(sql, reading.content_hash, reading.kind)
        assert content_id is not None
        passages.insert(database, content_id, reading.passages())
        database.set("embedding", embed.IDENTITY)
    return content_id
