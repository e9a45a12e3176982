"""Reading order: cut a page at its gutters, like a recursive XY-cut.

A plain XY-cut also cuts tables apart. Here a strip of white is a gutter only if running text
lies beside it, and it may cover just part of the page, under a title or above a table.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from pinthread.readers.pdf.lines import Line, Span, lines_of
from pinthread.readers.tables import value_type

# Both bound the work on a page that is a map or a chart of scattered words.
_MAX_DEPTH = 10
_MAX_CANDIDATES = 12


class _Gutter(NamedTuple):
    """White space at `x` through `lines[start:end]`."""

    support: int
    x: float
    start: int
    end: int


def regions(fragments: list[Span], depth: int = 0) -> Iterator[list[Line]]:
    """Yield the lines of each stretch that reads from top to bottom, in reading order."""
    lines = lines_of(fragments)
    gutter = max(_gutters(lines), default=None) if depth < _MAX_DEPTH else None
    if gutter is None:
        if lines:
            yield lines
        return
    above, beside, below = (
        [fragment for line in part for fragment in line.fragments]
        for part in (lines[: gutter.start], lines[gutter.start : gutter.end], lines[gutter.end :])
    )
    left = [fragment for fragment in beside if fragment.left < gutter.x]
    right = [fragment for fragment in beside if fragment.left >= gutter.x]
    for part in (above, left, right, below):
        yield from regions(part, depth + 1)


def _gutters(lines: list[Line]) -> Iterator[_Gutter]:
    for x in _candidates(lines):
        for clear in _clear_stretches(lines, x):
            start, end = _trim(lines, clear, x)
            if support := _support(lines[start:end], x):
                yield _Gutter(support, x, start, end)


def _candidates(lines: list[Line]) -> list[int]:
    """Where a gutter might be: just outside the edges that lines of text share."""
    edges: Counter[int] = Counter()
    for line in lines:
        for fragment in line.fragments:
            if fragment.wordy:
                margin = 0.4 * fragment.size
                edges.update([round(fragment.left - margin), round(fragment.right + margin)])
    return [x for x, _ in edges.most_common(_MAX_CANDIDATES)]


def _white_em(upper: Line, lower: Line) -> float:
    return (lower.baseline - lower.size - upper.baseline) / min(upper.size, lower.size)


def _clear_stretches(lines: list[Line], x: float) -> Iterator[range]:
    """Runs of lines that leave `x` blank. A tall gap across the page also ends one."""
    start = 0
    for index, line in enumerate(lines):
        if any(cell.left < x < cell.right for cell in line.cells):
            yield range(start, index)
            start = index + 1
        elif index > start and _white_em(lines[index - 1], line) > 4:
            yield range(start, index)
            start = index
    yield range(start, len(lines))


def _trim(lines: list[Line], clear: range, x: float) -> tuple[int, int]:
    """Leave out what only happens to miss the gutter: a short heading, a table, a footer."""
    gaps = [i for i in clear[1:] if _white_em(lines[i - 1], lines[i]) > 0.7]
    bands = list(pairwise([clear.start, *gaps, clear.stop]))
    kept = [band for band in bands if _has_text(lines[slice(*band)], x)]
    if not kept:
        return 0, 0
    start, end = kept[0][0], kept[-1][1]
    # A short line on either side, just above the text, is a heading for each column.
    while start > clear.start and [cell.left < x for cell in lines[start - 1].cells] == [
        True,
        False,
    ]:
        start -= 1
    return start, end


def _sides(lines: list[Line], x: float) -> tuple[list[list[Span]], list[list[Span]]]:
    """The cells of each line to the left of `x`, and those to the right."""
    left = [[cell for cell in line.cells if cell.left < x] for line in lines]
    right = [[cell for cell in line.cells if cell.left >= x] for line in lines]
    return list(filter(None, left)), list(filter(None, right))


def _text_lines(side: list[list[Span]]) -> list[Span]:
    return [cells[0] for cells in side if all(cell.wordy for cell in cells)]


def _has_text(lines: list[Line], x: float) -> bool:
    return any(map(_text_lines, _sides(lines, x)))


def _support(lines: list[Line], x: float) -> int:
    """Count the lines of text that speak for a gutter at `x`; 0 if this looks like a table."""
    left, right = _sides(lines, x)
    if not left or not right or not _side_by_side(left, right):
        return 0
    (minor, minor_side), (major, _) = sorted(
        [(_text_lines(left), left), (_text_lines(right), right)], key=lambda pair: len(pair[0])
    )
    flows = any(line.text[0].islower() for line in minor + major)
    has_header = lines[0].bold and len(lines[0].cells) > 1 and not lines[0].cells[0].wordy
    if has_header and not flows:
        return 0
    mostly_text = len(minor) >= 5 or len(minor) * 2 >= len(minor_side)
    two_columns = mostly_text and (len(minor) >= 2 or (flows and len(major) >= 3))
    sidebar = flows and len(major) >= 5 and _is_sidebar(minor_side, major)
    return len(minor) + len(major) if two_columns or sidebar else 0


def _side_by_side(left: list[list[Span]], right: list[list[Span]]) -> bool:
    top = max(left[0][0].baseline, right[0][0].baseline)
    bottom = min(left[-1][0].baseline, right[-1][0].baseline)
    return top < bottom + 0.5 * left[0][0].size


def _is_sidebar(side: list[list[Span]], text: list[Span]) -> bool:
    """Short entries beside text. Unlike the cells of a table, they keep baselines of their own."""
    baselines = {round(line.baseline) for line in text}
    aligned = sum(round(cells[0].baseline) in baselines for cells in side)
    figures = sum(value_type(cells[-1].text) != "text" for cells in side)
    return len(side) >= 3 and aligned * 2 < len(side) and figures * 2 < len(side)
