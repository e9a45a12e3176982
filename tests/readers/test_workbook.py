import datetime as dt
import io
import re
import tracemalloc
import zipfile

import openpyxl
import pytest
import xlsxwriter
import xlwt
from PIL import Image

from pinthread.readers import workbook
from pinthread.readers.items import Enclosed, Gap

VALUES = [
    (0.075, "0.0%", "7.5%", "0.075"),
    (1234.5, '"$"#,##0.00', "$1,234.50", "1234.5"),
    (-1234, "#,##0;(#,##0)", "(1,234)", "-1234"),
    (1234.5, "#,##0.00 [$€-407]", "1,234.50 €", "1234.5"),
    (42, '0 "days"', "42 days", "42"),
    (1.5e-7, "0.0E+00", "1.5E-07", "0.00000015"),
    (dt.date(2024, 3, 5), "d mmm yyyy", "5 Mar 2024", "2024-03-05"),
    (dt.datetime(2024, 3, 5, 14, 30), "d/m/yy h:mm", "5/3/24 14:30", "2024-03-05T14:30:00"),
    (dt.time(14, 30), "h:mm AM/PM", "2:30 PM", "14:30:00"),
    (1.5, "[h]:mm", "36:00", "PT36H0M0S"),
    (-3, "yyyy-mm-dd", "-3", None),
    (0.1 + 0.2, "General", "0.3", None),
    (400638133393123, "General", "400638133393123", None),
    (True, "General", "TRUE", None),
]


def save(tmp_path, rows, merges=(), **options):
    book = openpyxl.Workbook(**options)
    for row in rows:
        book.active.append(row)
    for area in merges:
        book.active.merge_cells(area)
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


@pytest.mark.parametrize("kind", ["xlsx", "1904", "iso", "xls"])
def test_values_read_as_displayed_and_keep_what_is_stored(tmp_path, kind):
    path = tmp_path / "book.xls"
    if kind == "xls":
        book = xlwt.Workbook()
        sheet = book.add_sheet("Values")
        for row, (value, code, *_) in enumerate([("Value", "General"), *VALUES]):
            sheet.write(row, 0, "Item")
            sheet.write(row, 1, value, xlwt.easyxf(num_format_str=code))
    else:
        book = openpyxl.Workbook(iso_dates=kind == "iso")
        if kind == "1904":
            book.epoch = dt.datetime(1904, 1, 1)
        book.active.title = "Values"
        for row, (value, code, *_) in enumerate([("Value", "General"), *VALUES], 1):
            book.active.cell(row, 1, "Item")
            book.active.cell(row, 2, value).number_format = code
    book.save(path)
    assert [(row.section, row.text, row.stored) for row in workbook.read(path)] == [
        ("Values", f"Item\t{shown}", ("Item", stored) if stored else ())
        for *_, shown, stored in VALUES
    ]


def test_merged_cells_apply_across_their_span(tmp_path):
    rows = [
        ["Calls by quay"],
        ["Quay", "Kind", "Calls"],
        [None, None, 2024, 2025],
        ["North", "Ferry", 31, 29],
        [None, "Tug", 4],
    ]
    merges = ["A1:D1", "A2:A3", "B2:B3", "C2:D2", "A4:A5", "C5:D5"]
    _, tug = workbook.read(save(tmp_path, rows, merges))
    assert (tug.title, tug.cells) == ("Calls by quay", "A5:D5")
    assert tug.prose == "Quay: North; Kind: Tug; Calls 2024: 4; Calls 2025: 4"


def test_a_lone_merged_cell_over_some_columns_is_a_header(tmp_path):
    rows = [[None, "Calls"], ["Quay", "May", "June"], ["North", 31, 29]]
    [row] = workbook.read(save(tmp_path, rows, ["B1:C1"]))
    assert row.headers == ("Quay", "Calls May", "Calls June")


def test_a_formula_without_a_value_is_reported(tmp_path):
    row, gap = workbook.read(save(tmp_path, [["Berth", "Fee", "Tax"], ["North", 18, "=B2/5"]]))
    assert row.text == "North\t18\t"
    assert isinstance(gap, Gap)
    assert "C2 has no stored value" in gap.reason


def test_every_sheet_is_read_with_its_results_text_boxes_and_pictures(tmp_path):
    picture = io.BytesIO()
    Image.new("RGB", (8, 8)).save(picture, "PNG")
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Fees & dues")
        sheet.write_row("A1", ["Berth", "Fee"])
        sheet.write_rich_string("A2", "North ", book.add_format({"bold": True}), "quay")
        sheet.write_formula("B2", "=9*2", None, 18)
        sheet.insert_image("D1", "a.png", {"image_data": picture})
        sheet.insert_textbox("D9", "Paid in May")
        sheet.hide()
    items = workbook.read(tmp_path / "book.xlsx")
    row, enclosed = next(items), next(items)
    assert isinstance(enclosed, Enclosed)
    assert enclosed.load() == picture.getvalue()
    assert (row.prose, next(items).text) == ("Berth: North quay; Fee: 18", "Paid in May")
    assert row.section == enclosed.section == "Fees & dues"


def test_a_wrong_dimension_and_missing_addresses_lose_nothing(tmp_path):
    path = save(tmp_path, [["Berth", "Fee"], ["North", 18], ["South", 26]])
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as target:
        for name in source.namelist():
            data = source.read(name).replace(b'ref="A1:B3"', b'ref="A1"')
            target.writestr(name, re.sub(rb' r="\w+"', b"", data))
    assert list(workbook.read(tmp_path / "b.xlsx")) == list(workbook.read(path))


def test_a_long_sheet_is_streamed(tmp_path):
    def peak(rows):
        with xlsxwriter.Workbook(tmp_path / "long.xlsx", {"constant_memory": True}) as book:
            sheet = book.add_worksheet()
            for row in range(rows):
                sheet.write_row(row, 0, [f"Boat {row}", row % 50, "x" * 300])
        tracemalloc.start()
        try:
            assert sum(1 for _ in workbook.read(tmp_path / "long.xlsx")) == rows
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(3_000) < 1.3 * peak(1_000)


def test_a_real_workbook(shared_data):
    *_, last = workbook.read(shared_data / "files/xlsx_05_table_with_title.xlsx")
    assert (last.prose, last.cells) == ("Year: 2024; Freshwater Ducks: 180", "B10:C10")
    assert last.heading == "Number of freshwater ducks per year – Duck Observations"
