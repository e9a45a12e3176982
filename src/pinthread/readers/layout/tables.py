"""Find tables by alignment alone, so that it makes no difference whether they have rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from pinthread.readers.layout.lines import Line, Span
from pinthread.readers.tables import starts_with_header, value_type
from pinthread.readers.wrapping import has_label

Column = tuple[float, float]
"""Left and right edge."""

Cell = list[tuple[Line, Span]]
"""The pieces of one cell, each with its line: several if the text wraps, none if it is blank."""

_MAX_COLUMNS = 100
_MAX_PITCH_EM = 4.0
_MAX_WRAP_PITCH_EM = 1.6


@dataclass(frozen=True, slots=True)
class Table:
    rows: list[list[Cell]]
    columns: list[Column]

    @property
    def has_styled_header(self) -> bool:
        """Whether the first row is set in a font that the last column's values do not use."""
        first = [span for cell in self.rows[0] for _, span in cell]
        last_column = {span.font for row in self.rows[1:3] for _, span in row[-1]}
        second = {span.font for cell in self.rows[1][1:] for _, span in cell}
        return not {span.font for span in first} & (last_column | second)

    @property
    def has_header(self) -> bool:
        texts = [[cell_text(cell) for cell in row] for row in self.rows]
        return self.has_styled_header or starts_with_header(texts)


def cell_text(cell: Cell) -> str:
    return " ".join(span.text for _, span in cell)


def split_tables(lines: list[Line]) -> Iterator[Line | Table]:
    """Yield `lines` in order, with those that form a table replaced by it."""
    start = 0
    while start < len(lines):
        end, columns = _aligned_lines(lines, start)
        table = _table(lines[start:end], columns) if end - start >= 2 else None
        if table:
            yield table
        else:
            # The last lines of a failed try may yet start a table. Retrying all is quadratic.
            end = max(start + 1, end - 3)
            yield from lines[start:end]
        start = end


def _aligned_lines(lines: list[Line], start: int) -> tuple[int, list[Column]]:
    """Go down from `start` while the lines keep to the same columns. Return where that ends."""
    columns = [(cell.left, cell.right) for cell in lines[start].cells]
    end, confirmed, widest_pitch_em = start + 1, columns, 0.0
    if not 2 <= len(columns) <= _MAX_COLUMNS:
        return end, columns
    for index in range(start + 1, len(lines)):
        above, line = lines[index - 1], lines[index]
        pitch_em = (line.baseline - above.baseline) / line.size
        widened = _fit(line, columns)
        # A gap far wider than any so far leads to something else.
        far = index - start >= 3 and pitch_em > 2.5 * widest_pitch_em
        if widened is None or far or pitch_em > _MAX_PITCH_EM:
            break
        if len(columns) > 2 and _is_total(line, lines[max(start + 1, index - 6) : index]):
            break
        if len(line.cells) == 1 and (line.size > 1.1 * above.size or index - end >= 8):
            break
        columns, widest_pitch_em = widened, max(widest_pitch_em, pitch_em)
        # A lone cell is surely part of the table only if it wraps or a full row follows.
        wraps = end == index and pitch_em < _MAX_WRAP_PITCH_EM and line.font == above.font
        runs_on = line.text[0].islower() or (above.cells[0].wordy and not has_label(line.text))
        if len(line.cells) > 1 or (wraps and (runs_on or line.left > columns[0][1])):
            end, confirmed = index + 1, columns
    return end, confirmed


def _fit(line: Line, columns: list[Column]) -> list[Column] | None:
    """Widen `columns` to take in `line`; None if it bridges two of them or divides one."""
    widened = list(columns)
    last_hit, last_right = None, 0.0
    for cell in line.cells:
        hits = [i for i, (x0, x1) in enumerate(columns) if cell.left < x1 and cell.right > x0]
        if len(hits) > 1 or (hits == [last_hit] and cell.left - last_right > 1.5 * cell.size):
            return None
        if hits:
            last_hit, last_right = hits[0], cell.right
            x0, x1 = widened[last_hit]
            widened[last_hit] = min(x0, cell.left), max(x1, cell.right)
        else:
            widened.append((cell.left, cell.right))
    return sorted(widened) if len(widened) <= _MAX_COLUMNS else None


def _is_total(line: Line, above: list[Line]) -> bool:
    """Whether this is a "Total  120.00" under a wider table, whose headers would mislabel it."""
    label = line.cells[0]
    if len(line.cells) > 2 or value_type(label.text) != "text":
        return False
    cells = (cell for row in above for cell in row.cells[1:])
    over = [cell.text for cell in cells if cell.left < label.right and cell.right > label.left]
    under_figures = bool(over) and "text" not in map(value_type, over)
    return under_figures or has_label(line.text)


def _table(lines: list[Line], columns: list[Column]) -> Table | None:
    """Make a table of aligned lines, unless they read better as the lines that they are."""
    if any(cell.text.endswith(":") for cell in lines[0].cells) and not lines[0].bold:
        return None  # A form: labels, each with its value beside it.
    columns = _join_misaligned(lines, columns)
    rows = _join_wrapped(lines, [_cells(line, columns) for line in lines])
    if len(columns) < 2 or sum(sum(map(bool, row)) > 1 for row in rows) < 2:
        return None
    table = Table(rows, columns)
    if table.has_styled_header:
        return table
    if any(has_label(cell.text) for cell in lines[0].cells):
        return None
    if len(columns) > 2:
        # Justified text has wide spaces too, but they rarely line up for long.
        gutter = min(right[0] - left[1] for left, right in pairwise(columns))
        return table if len(rows) > 3 or gutter > lines[0].size else None
    # Two columns are as often a list of pairs. Only a name above figures proves a header.
    header, *values = (value_type(cell_text(row[1])) for row in rows)
    return table if header == "text" and len(values) > 1 and "text" not in values else None


def _cells(line: Line, columns: list[Column]) -> list[Cell]:
    cells: list[Cell] = [[] for _ in columns]
    for span in line.cells:
        index = sum(left <= span.left for left, _ in columns[1:])
        cells[index].append((line, span))
    return cells


def _join_misaligned(lines: list[Line], columns: list[Column]) -> list[Column]:
    """Reunite a header set to the left with figures set to the right, and the reverse."""
    grid = [_cells(line, columns) for line in lines]
    used = [{y for y, row in enumerate(grid) if row[x]} for x in range(len(columns))]
    joined, previous = [columns[0]], used[0]
    for column, rows in zip(columns[1:], used[1:], strict=True):
        if previous & rows:
            joined.append(column)
            previous = rows
        else:
            joined[-1] = joined[-1][0], column[1]
            previous = previous | rows
    return joined


def _join_wrapped(lines: list[Line], grid: list[list[Cell]]) -> list[list[Cell]]:
    """Merge the lines of a row whose cells wrap."""
    pitches = [lower.baseline - upper.baseline for upper, lower in pairwise(lines)]
    # A line that fills the most cells borders another row on at least one side.
    most = max(len(line.cells) for line in lines)
    row_pitch = median(
        max(pitches[max(index - 1, 0) : index + 1])
        for index, line in enumerate(lines)
        if len(line.cells) == most
    )
    rows = [grid[0]]
    for line, cells, pitch in zip(lines[1:], grid[1:], pitches, strict=True):
        close = pitch < _MAX_WRAP_PITCH_EM * line.size
        if close and _continues(rows[-1], cells, closer_than_rows=pitch < 0.85 * row_pitch):
            for cell, more in zip(rows[-1], cells, strict=True):
                cell.extend(more)
        else:
            rows.append(cells)
    return rows


def _continues(row: list[Cell], cells: list[Cell], *, closer_than_rows: bool) -> bool:
    stacked = [
        (above[-1][1], below[0][1])
        for above, below in zip(row, cells, strict=True)
        if above and below
    ]
    if any("text" not in (value_type(a.text), value_type(b.text)) for a, b in stacked):
        return False  # Figures do not wrap.
    runs_on = all(a.wordy or (" " in a.text and b.text[0].islower()) for a, b in stacked)
    if all(row) and all(cells):
        return closer_than_rows and any(b.text[0].islower() or b.bold for _, b in stacked)
    return closer_than_rows or (runs_on and bool(stacked) and (not cells[0] or len(stacked) == 1))
