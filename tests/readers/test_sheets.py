"""The layout of tables on a sheet, which must read the same from CSV and from a workbook."""

import csv

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinthread.readers import delimited, workbook

FEES = [["Berth", "Fee"], ["North", 18], ["South", 26]]
FEE_ROWS = ["Berth: North; Fee: 18", "Berth: South; Fee: 26"]


@pytest.fixture(scope="module")
def read_grid(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grids")

    def run(rows):
        with (folder / "grid.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(folder / "grid.xlsx")
        plain = list(delimited.read(folder / "grid.csv"))
        saved = list(workbook.read(folder / "grid.xlsx"))
        assert [(p.title, p.display, p.cells) for p in plain] == [
            (p.title, p.display, p.cells) for p in saved
        ]
        return saved

    return run


def prose(passages):
    return [passage.prose for passage in passages]


def test_an_offset_table_keeps_its_title_notes_and_addresses(read_grid):
    table = [[None] * 5 + row for row in FEES]
    note, north, _, source = read_grid([["Fees"], ["In euros"], [], *table, [], ["Source: port"]])
    assert (note.text, source.prose) == ("In euros", "Source: port")
    assert (north.title, north.cells, north.prose) == ("Fees", "F5:G5", FEE_ROWS[0])


@pytest.mark.parametrize("title", [[], [["Calls"]], [["Calls"], []]])
def test_a_table_below_another_has_its_own_header(read_grid, title):
    rows = read_grid([["Fees"], *FEES, [], *title, ["Month", "Ships"], ["May", 31]])
    assert prose(rows) == [*FEE_ROWS, "Month: May; Ships: 31"]
    assert [row.title for row in rows] == ["Fees", "Fees", "Calls" if title else None]


def test_years_can_head_a_second_table(read_grid):
    first = [["Quay", "Low", "High"], ["North", 3, 9], ["South", 4, 7]]
    rows = read_grid([*first, [], ["Quay", 2024, 2025], ["North", 310, 295]])
    assert rows[-1].prose == "Quay: North; 2024: 310; 2025: 295"


@pytest.mark.parametrize("fee", [12, "n/a", "-", 2000, "12 a day", None])
def test_an_empty_row_alone_starts_no_table(read_grid, fee):
    rows = read_grid([*FEES, [], ["East", fee], ["West", 40], ["Pool", 9]])
    assert [row.headers for row in rows] == [("Berth", "Fee")] * 5


def test_tables_side_by_side_are_read_in_turn(read_grid):
    rows = read_grid(
        [
            ["Fees", None, None, "Calls"],
            ["Berth", "Fee", None, "Month", "Ships"],
            ["North", 18, None, "May", 31],
            ["South", 26],
        ]
    )
    assert prose(rows) == [*FEE_ROWS, "Month: May; Ships: 31"]
    assert (rows[-1].title, rows[-1].cells) == ("Calls", "D3:E3")


def test_an_empty_column_alone_starts_no_table(read_grid):
    [row] = read_grid([["Berth", "Fee", None, "Low", "High"], ["North", 18, None, 3, 9]])
    assert row.prose == "Berth: North; Fee: 18; Low: 3; High: 9"


def test_labelled_notes_are_not_a_table(read_grid):
    table = [["Berth", "Fee", "Low", "High"], ["North", 18, 3, 9], ["South", 26, 4, 7]]
    notes, north, _ = read_grid([["Fees"], ["Author", "Ada"], ["Year", 2024], [], *table])
    assert (notes.text, north.title) == ("Author Ada\nYear 2024", "Fees")


def test_a_form_has_no_header(read_grid):
    assert prose(read_grid([["Name:", "Ada"], ["Port:", "Alder"]])) == [
        "Name:; Ada",
        "Port:; Alder",
    ]


def test_three_rows_of_headers_are_joined(read_grid):
    [row] = read_grid(
        [
            ["Quay", "Calls"],
            [None, 2024, None, 2025],
            [None, "May", "June", "May", "June"],
            ["North", 1, 2, 3, 4],
        ]
    )
    assert row.headers[::2] == ("Quay", "Calls 2024 June", "Calls 2025 June")


def test_a_row_of_units_joins_the_header(read_grid):
    [row] = read_grid([["Berth", "Fee", "Depth", "Use"], [None, "$", "m", "-"], ["N", 18, 4, 1]])
    assert row.headers == ("Berth", "Fee $", "Depth m", "Use")


CELL = st.sampled_from([None, None, None, "ash", "elm", "fir", "oak", 7, 31, 2024])


@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(st.lists(st.lists(CELL, max_size=6), min_size=1, max_size=9))
def test_no_value_of_any_grid_is_lost(read_grid, rows):
    found = " ".join(f"{passage.title} {passage.display}" for passage in read_grid(rows))
    assert {str(cell) for row in rows for cell in row if cell} <= set(found.split())
