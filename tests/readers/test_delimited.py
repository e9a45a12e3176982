import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinthread.errors import UnreadableFileError

CLEAN = 'Berth,Note,Fee\nNorth,"deep, calm",18\nSouth,,26\n'
SEMICOLONS = "Berth;Note;Fee\nNorth;deep, calm;18\nSouth;;26\n"
TABS = SEMICOLONS.replace(";", "\t")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        SEMICOLONS,
        TABS,
        f"sep=;\n{SEMICOLONS}",
        CLEAN.encode("utf-8-sig"),
        TABS.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n"),
        f"Fees, as of May;;\n\n{SEMICOLONS}",
        'Berth, Note, Fee\nNorth, "deep,\ncalm", 18\nSouth, , 26',
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read_as, content):
    assert [(row.headers, row.text) for row in read_as(".csv", content)] == [
        (("Berth", "Note", "Fee"), "North\tdeep, calm\t18"),
        (("Berth", "Note", "Fee"), "South\t\t26"),
    ]


def test_rows_above_the_header_are_a_title_and_notes(read_as):
    note, north, _ = read_as(".csv", f"Mooring fees,,\nPrices include tax\n\n{CLEAN}")
    assert note.text == "Prices include tax"
    assert (north.title, north.cells) == ("Mooring fees", "A5:C5")


def test_ragged_rows_stay_aligned(read_as):
    short, long = read_as(".csv", "Berth,Fee\nNorth\nSouth,26,closed")
    assert (short.prose, long.prose) == ("Berth: North", "Berth: South; Fee: 26; closed")


def test_a_first_row_of_data_is_not_taken_for_a_header(read_as):
    rows = read_as(".csv", "Belle,1987\nPlover,2004")
    assert [row.prose for row in rows] == ["Belle; 1987", "Plover; 2004"]


def test_years_can_be_headers(read_as):
    [row] = read_as(".csv", "Quay,2024,2025\nNorth,310,295")
    assert row.prose == "Quay: North; 2024: 310; 2025: 295"


def test_a_header_of_two_rows_is_merged(read_as):
    [row] = read_as(".csv", "Quay,Calls,\n,May,June\nNorth,31,29")
    assert row.headers == ("Quay", "Calls May", "Calls June")


def test_decimal_commas_do_not_separate_cells(read_as):
    assert read_as(".csv", "Nord;2,5\nSüd;3,5")[0].text == "Nord\t2,5"


def test_japanese_from_excel_is_decoded(read_as):
    rows = read_as(".csv", "船名,母港,定員\nさくら丸,横浜,240\nかもめ丸,長崎,90\n".encode("cp932"))
    assert rows[1].prose == "船名: かもめ丸; 母港: 長崎; 定員: 90"


def test_a_stray_quotation_mark_does_not_swallow_the_rows_after_it(read_as):
    rows = read_as(".tsv", 'Boat\tNote\nBelle\t"old\nPlover\tnew\n')
    assert [row.text for row in rows] == ['Belle\t"old', "Plover\tnew"]


def test_an_endless_row_is_refused(read_as):
    with pytest.raises(UnreadableFileError, match="too large"):
        read_as(".csv", "a,b\n1," + "x" * 1_100_000)


CELL = st.text('ab ,;"', max_size=6).map(lambda cell: " ".join(cell.split()))


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_is_read_back(read_as, cells, separator):
    rows = [(str(number), *row) for number, row in enumerate(cells)]
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([("Id", "One", "Two"), *rows])
    assert [tuple(row.text.split("\t")) for row in read_as(".csv", saved.getvalue())] == rows
