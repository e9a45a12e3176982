"""Reasons why a result may not cover each row just once."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import PurePath

from pinthread.evidence.agreement import same_value
from pinthread.evidence.values import Date
from pinthread.research.tables.columns import Column
from pinthread.research.tables.query import Query
from pinthread.research.tables.runner import Outcome
from pinthread.research.tables.table import Table, cells_of
from pinthread.store.rows import Outline
from pinthread.store.scope import Scope


def gaps(table: Table, scope: Scope, outlines: Sequence[Outline]) -> Iterator[str]:
    """Rows may be missing from the table."""
    own = {outline for source in table.sources for outline in source.outlines}
    for source in table.sources:
        file, last = source.files[0], source.outlines[-1]
        if cause := file.gaps or file.pending:
            yield f"{source.name} was read only in part: {cause}."
        if any(outline.scanned for outline in source.outlines):
            yield f"{source.name} was read from a picture, so rows or figures may be misread."
        path = PurePath(file.path)
        for unread in scope.unread:
            other = PurePath(unread.source)
            if (other.parent, other.suffix) == (path.parent, path.suffix):
                yield f"A file beside {path.name} could not be read, and may hold more rows."
        for outline in outlines:
            is_near = (outline.content_id, outline.section) == (last.content_id, last.section)
            follows = is_near and outline.first_id > last.last_id and outline not in own
            if follows and len(outline.headers) == len(last.headers) and not _is_headed(outline):
                yield f"The table in {source.name} seems to go on without its headers."


def miscounts(query: Query, table: Table, outcome: Outcome) -> Iterator[str]:
    """Rows may have been counted twice, or under the wrong name."""
    used = list(dict.fromkeys(table.origins[row] for row in outcome.rows))
    for source in used:
        if source.body.suspect:
            yield f"The row “{source.body.suspect}” in {source.name} may be a total of other rows."
    for a, b in combinations(used, 2):
        first, second = ([row.shown[0] for row in each.body.rows] for each in (a, b))
        are_keys = len({*first}) == len(first) and len({*second}) == len(second)
        if not set(a.lines).isdisjoint(b.lines) or (are_keys and not {*first}.isdisjoint(second)):
            yield f"{a.name} and {b.name} were both counted, but may be versions of one table."
    leading = table.columns[table.headers[0]]
    if leading.name in (query.group_by, *(f.column for f in query.filters)) and "" in leading.shown:
        yield f"Some rows have no {leading.name}, and may belong to the one above."
    for rule in query.filters:
        dates = (table.columns[rule.column].values[row] for row in outcome.rows)
        if rule.test == "month" and len({d.year for d in dates if isinstance(d, Date)}) > 1:
            yield f"{rule.values[0]} of several years was counted."
    for name in filter(None, (query.column, query.against, *(f.column for f in query.filters))):
        if table.columns[name].kind == "amount" and (cell := table.columns[name].unclear_figure):
            yield f"The point in “{cell}” under {name} was read as a decimal point."
    yield from _stated_total(query, table, outcome)


def _stated_total(query: Query, table: Table, outcome: Outcome) -> Iterator[str]:
    total = table.sources[0].body.total
    is_whole = len(table.sources) == 1 and not query.filters and not query.pick
    if total and query.column and query.operation == "sum" and is_whole and not query.group_by:
        column = Column(query.column, [cells_of([total], table.headers.index(query.column))])
        stated = column.shown[0], column.exact(0), f"{column.shown[0]} {column.unit}"
        if stated[0] and not any(same_value(each, outcome.answer) for each in stated):
            yield f"The rows add up to {outcome.answer}, but the table's own total is {stated[0]}."


def _is_headed(outline: Outline) -> bool:
    return any(outline.headers) and not any(name[:1].isdigit() for name in outline.headers)
