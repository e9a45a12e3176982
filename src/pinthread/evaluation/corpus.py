"""What an evaluation searches: pooling published paragraphs, and telling corpora apart."""

import hashlib
import json
import os
from collections.abc import Container, Iterable
from contextlib import closing, suppress
from pathlib import Path

from pinthread.errors import PinthreadError
from pinthread.evaluation.formats import Paragraph
from pinthread.library import Library
from pinthread.models.hub import cache_folder
from pinthread.store import files
from pinthread.store.database import Database
from pinthread.store.listing import list_files


def pooled(paragraphs: Iterable[Paragraph]) -> Path:
    """Write the paragraphs as a corpus file whose path depends only on its content.

    The library then reads it once, and saved runs cite a file that stays. Rows are sorted by id,
    so their order gives away neither a paragraph's question nor its label.
    """
    rows = sorted(json.dumps({"id": p.id, "title": p.title, "text": p.text}) for p in paragraphs)
    data = "".join(f"{row}\n" for row in rows).encode()
    folder = cache_folder() / "corpora"
    path = folder / f"{hashlib.sha256(data).hexdigest()[:16]}.jsonl"
    try:
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{os.getpid()}.part")
            draft.write_bytes(data)
            draft.replace(path)
    except OSError as error:
        raise PinthreadError(f"Cannot write the corpus to {folder}: {error.strerror}.") from error
    return path


def given_hashes(paths: Iterable[Path], library: Library, ignored: Container[Path]) -> set[str]:
    """The content hashes of the files that `ask` would find under `paths`."""
    hashes = set()
    for root in set(paths):
        for file in list_files(
            files.absolute(root), lambda path: path == str(library.folder)
        ).files:
            with suppress(OSError):  # The library cannot read it either, and reports it as unread.
                if Path(file) not in ignored and Path(file).is_file():
                    hashes.add(files.content_hash(file))
    return hashes


def added_hashes(library: Library) -> set[str]:
    """The content hashes of the files that were added to the library."""
    with closing(Database(library.folder)) as database:
        return {f.content_hash for f in files.all_files(database) if f.added and f.content_hash}
