"""A table: all the rows in scope that stand under the same headers, in whatever file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath

from pinthread.evidence.operands import listed
from pinthread.readers import kind
from pinthread.research.tables.columns import Cells, Column
from pinthread.research.tables.totals import Body, body_of
from pinthread.store.files import File
from pinthread.store.rows import Outline, Row, rows_of
from pinthread.store.search import Searcher


@dataclass(frozen=True, eq=False)
class Source:
    """The table within one file, or one sheet or section of it."""

    outlines: Sequence[Outline]
    files: Sequence[File]
    body: Body

    @property
    def name(self) -> str:
        outline = self.outlines[0]
        name = outline.part or PurePath(self.files[0].path).name
        return f"{name} ({outline.section})" if outline.section else name

    @property
    def is_sheet(self) -> bool:
        name = self.outlines[0].part or self.files[0].path
        return kind(Path(name)) in ("delimited", "workbook")

    @cached_property
    def headings(self) -> list[str]:
        return headings_of(self.outlines[0], self.files)

    @cached_property
    def lines(self) -> list[tuple[str, ...]]:
        """Its rows as a copy in another format would have them too."""
        return sorted(tuple(row.stored or row.shown) for row in self.body.rows)


@dataclass(frozen=True, eq=False)
class Table:
    headers: tuple[str, ...]
    sources: Sequence[Source]

    @property
    def name(self) -> str:
        return listed([source.name for source in self.sources], 3)

    @cached_property
    def ids(self) -> list[int]:
        """Each row's passage."""
        return [row.id for source in self.sources for row in source.body.rows]

    @cached_property
    def origins(self) -> list[Source]:
        return [source for source in self.sources for _ in source.body.rows]

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {
            name: Column(name, [cells_of(source.body.rows, place) for source in self.sources])
            for place, name in enumerate(self.headers)
        }

    def of_kind(self, kind: str) -> list[Column]:
        return [column for column in self.columns.values() if column.kind == kind]

    @cached_property
    def label(self) -> Column:
        """The column that says best which row is which."""
        columns = list(self.columns.values())
        named = [c for c in columns if "name" in c.words or "title" in c.words]
        unique = [c for c in self.of_kind("text") if c.distinct and not c.repeats]
        return (named or (columns[:1] if not columns[0].repeats else unique) or columns)[0]

    def only(self, sources: Sequence[Source]) -> "Table":
        return self if list(sources) == list(self.sources) else Table(self.headers, sources)

    def without_copies(self) -> "Table":
        if len(self.sources) == 1:
            return self
        first = {tuple(source.lines): source for source in reversed(self.sources)}
        return self.only([source for source in self.sources if source in first.values()])


def cells_of(rows: Sequence[Row], place: int) -> Cells:
    return Cells([r.shown[place] for r in rows], [(r.stored or r.shown)[place] for r in rows])


def headings_of(outline: Outline, files: Iterable[File]) -> list[str]:
    """What a question may call the table by."""
    names = [outline.title, outline.section, outline.part]
    names += (PurePath(file.path).name for file in files)
    return [name.replace("_", " ") for name in names if name]


def families(outlines: Iterable[Outline]) -> list[list[Outline]]:
    """Group the outlines that have the same headers, in any order."""
    found: dict[frozenset[str], list[Outline]] = defaultdict(list)
    for outline in outlines:
        if names := frozenset(name.casefold() for name in outline.headers if name):
            found[names].append(outline)
    return list(found.values())


def load(searcher: Searcher, family: Sequence[Outline]) -> Table:
    spellings = {n.casefold(): n for outline in family for n in _names(outline.headers)}
    headers = tuple(spellings.values())
    places: dict[tuple[object, ...], list[Outline]] = defaultdict(list)
    for outline in family:
        places[outline.content_id, outline.part, outline.title, outline.section].append(outline)
    sources = []
    for outlines in places.values():
        rows = sorted(row for each in outlines for row in _aligned(searcher, each, list(spellings)))
        files = searcher.scope.copies[outlines[0].content_id]
        sources.append(Source(outlines, files, body_of(rows, headers)))
    return Table(headers, sources)


def _names(headers: Sequence[str]) -> list[str]:
    """A name of its own for each column."""
    names: list[str] = []
    for number, header in enumerate(headers, 1):
        taken = header.casefold() in map(str.casefold, names)
        names.append(f"{header} [{number}]" if taken else header or f"Column {number}")
    return names


def _aligned(searcher: Searcher, outline: Outline, names: list[str]) -> Iterator[Row]:
    own = [name.casefold() for name in _names(outline.headers)]

    def in_order(cells: list[str]) -> list[str]:
        named = dict(zip(own, cells, strict=False))
        return [named.get(name, "") for name in names]

    for row in rows_of(searcher.database, outline):
        stored = row.stored
        yield row if own == names else Row(row.id, in_order(row.shown), stored and in_order(stored))
