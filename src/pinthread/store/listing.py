"""Find the files under a path that the user named."""

import os
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path

from pinthread.store.files import path_hash

# Keys, histories and other people's code live here. They are read only when named.
TOOL_FOLDERS = frozenset({"node_modules", "__pycache__"})


@dataclass(slots=True)
class Listing:
    files: list[str] = field(default_factory=list)
    closed: dict[str, str] = field(default_factory=dict)
    """Folders that were not looked into, with the reason."""


def list_files(root: Path, removed: Container[bytes], library_folder: Path) -> Listing:
    """List `root`, leaving out what is hidden, what was removed, and the library itself."""
    if not root.is_dir():
        return Listing([str(root)])
    listing, folders = Listing(), [str(root)]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(folder) as scan:
                entries = list(scan)
        except OSError as error:
            listing.closed[folder] = f"the folder cannot be listed: {error.strerror}"
            continue
        for entry in entries:
            hidden = entry.name.startswith(".") or entry.name in TOOL_FOLDERS
            if hidden or path_hash(entry.path) in removed:
                continue
            if entry.is_dir(follow_symlinks=False):
                if entry.path != str(library_folder):
                    folders.append(entry.path)
            elif entry.is_symlink() and os.path.isdir(entry.path):
                listing.closed[entry.path] = "a link to a folder is followed only when it is named"
            else:
                listing.files.append(entry.path)
    listing.files.sort()
    return listing
