"""Reading order: cut a page at its gutters, like a recursive XY-cut.

A plain XY-cut also cuts tables apart. Here a strip of white is a gutter only if running text
lies beside it, and it may cover just part of the page, under a title or above a table.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from pinthread.readers.layout.lines import Line, Span, cells_of, lines_of
from pinthread.readers.tables import value_type

# Both bound the work on a page that is a map or a chart of scattered words.
_MAX_DEPTH = 10
_MAX_CANDIDATES = 12


class _Gutter(NamedTuple):
    """White space at `x` through `lines[start:end]`. The greater of two is the better cut."""

    support: int
    height: int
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
                yield _Gutter(support, end - start, x, start, end)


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
        if any(fragment.left < x < fragment.right for fragment in line.fragments):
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
    last = kept[-1][0]
    if len(kept) > 1 and _is_postscript(lines[last - 1], lines[last : kept[-1][1]], x):
        kept[-1] = kept[-2][0], last
    start, end = kept[0][0], kept[-1][1]
    # A short line on either side, just above the text, is a heading for each column.
    while start > clear.start and _is_pair(lines[start - 1], x):
        start -= 1
    return start, end


def _is_pair(line: Line, x: float) -> bool:
    return len(line.cells) == 2 and line.left < x <= line.cells[1].left


def _is_postscript(above: Line, band: list[Line], x: float) -> bool:
    """A line or two on the left, well below the end of both columns."""
    on_the_left = all(line.right < x for line in band)
    return on_the_left and len(band) <= 2 and above.right > x and _white_em(above, band[0]) > 1.5


def _sides(lines: list[Line], x: float) -> tuple[list[list[Span]], list[list[Span]]]:
    """The cells of each line to the left of `x`, and those to the right."""
    # From fragments, because a narrow gutter does not divide the line's own cells.
    left = ([part for part in line.fragments if part.left < x] for line in lines)
    right = ([part for part in line.fragments if part.left >= x] for line in lines)
    return list(map(cells_of, filter(None, left))), list(map(cells_of, filter(None, right)))


def _text_lines(side: list[list[Span]]) -> list[Span]:
    return [cells[0] for cells in side if all(cell.wordy for cell in cells)]


def _has_text(lines: list[Line], x: float) -> bool:
    return any(map(_text_lines, _sides(lines, x)))


def _support(lines: list[Line], x: float) -> int:
    """Count the lines of text that speak for a gutter at `x`; 0 if this looks like a table."""
    left, right = _sides(lines, x)
    if not left or not right or not _side_by_side(left, right):
        return 0
    (minor, minor_side), (major, major_side) = sorted(
        [(_text_lines(left), left), (_text_lines(right), right)], key=lambda pair: len(pair[0])
    )
    flows = any(line.text[0].islower() for line in minor + major)
    if major and _is_table_header(lines[0], major[0].size):
        # In a table of sentences, both cells of each row begin on the same line.
        rows = sum(
            len(line.cells) > 1 and all(c.text[0].isupper() for c in line.cells)
            for line in lines[1:]
        )
        if not flows or rows >= max(2, len(lines) / 5):
            return 0
    mostly_text = len(minor) >= 5 or len(minor) * 2 >= len(minor_side)
    two_columns = mostly_text and (len(minor) >= 2 or (flows and len(major) >= 3))
    sidebar = flows and len(major) >= 5 and _is_sidebar(minor_side, major_side)
    return len(minor) + len(major) if two_columns or sidebar else 0


def _is_table_header(line: Line, text_size: float) -> bool:
    """Short bold names, no larger than the text below as the headings of columns would be."""
    has_names = len(line.cells) > 1 and not line.cells[0].wordy
    return has_names and line.bold and line.size < 1.15 * text_size


def _side_by_side(left: list[list[Span]], right: list[list[Span]]) -> bool:
    top = max(left[0][0].baseline, right[0][0].baseline)
    bottom = min(left[-1][0].baseline, right[-1][0].baseline)
    return top < bottom + 0.5 * left[0][0].size


def _is_sidebar(side: list[list[Span]], text: list[list[Span]]) -> bool:
    """Short entries beside text. Unlike the cells of a table, they keep baselines of their own."""
    baselines = {round(cell.baseline) for cells in text for cell in cells}
    aligned = sum(round(cells[0].baseline) in baselines for cells in side)
    figures = sum(value_type(cells[-1].text) != "text" for cells in side)
    return len(side) >= 3 and aligned * 2 < len(side) and figures * 2 < len(side)
