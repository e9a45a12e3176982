"""The part of a library that one search or question may see."""

from collections.abc import Iterable
from dataclasses import dataclass

from pinthread.evidence.answers import Skipped
from pinthread.store.files import File


@dataclass(frozen=True, slots=True, eq=False)
class Scope:
    copies: dict[int, list[File]]
    """For each content, the files in scope that hold it."""
    unread: tuple[Skipped, ...]

    @property
    def files(self) -> list[File]:
        return [file for copies in self.copies.values() for file in copies]

    def joined(self, other: "Scope") -> "Scope":
        return Scope.of([*self.files, *other.files], self.unread + other.unread)

    @classmethod
    def of(cls, files: Iterable[File], unread: Iterable[Skipped] = ()) -> "Scope":
        copies: dict[int, list[File]] = {}
        problems = list(unread)
        for file in dict.fromkeys(files):
            if file.problem:
                problems.append(Skipped(file.path, file.problem))
            elif file.content_id is not None:
                copies.setdefault(file.content_id, []).append(file)
                if file.pending:
                    problems.append(Skipped(file.path, file.pending))
        return cls(copies, tuple(dict.fromkeys(problems)))
