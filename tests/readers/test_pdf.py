import contextlib
import random
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pypdfium2 as pdfium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageOps
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from pinthread.errors import UnreadableFileError
from pinthread.readers import limits, read
from pinthread.readers.layout.tokens import spell

BOLD = "Helvetica-Bold"
REPORT = Path(__file__).parents[2] / "examples/harbour/harbour-report.pdf"
STORIES = [
    f"The {boat} leaves the inner basin at dawn and follows the marked channel past the "
    f"lighthouse until the wind turns, when the {boat} sets a course for the outer islands."
    for boat in ("ferry", "trawler", "dredger")
]


def column(x, y, text, width=40):
    return [(x, y + 12 * index, line) for index, line in enumerate(textwrap.wrap(text, width))]


def texts(path):
    return [passage.text for passage in read(path)]


def pin_of(path, quote):
    [passage] = [passage for passage in read(path) if quote in passage.text]
    start = passage.text.index(quote)
    return passage.pin(str(path), "", start, start + len(quote))


def cut_out(path, pin):
    """The text that PDFium finds inside the boxes of a pin on an unrotated page."""
    with pdfium.PdfDocument(path) as document:
        page = document[pin.page - 1]
        (width, height), text = page.get_size(), page.get_textpage()
        return " ".join(
            text.get_text_bounded(
                x0 * width + 1, (1 - y1) * height + 3, x1 * width - 1, (1 - y0) * height - 3
            ).strip()
            for x0, y0, x1, y1 in pin.boxes
        )


def test_a_quote_is_found_in_the_region_that_it_cites():
    quote = "Skerrow Island is served by the ferry Marram Belle."
    pin = pin_of(REPORT, quote)
    assert (pin.page, pin.section, len(pin.boxes)) == (2, "Island services", 2)
    assert pin.title == "Tarnmouth Harbour Report 2025"
    assert cut_out(REPORT, pin) == quote


@pytest.mark.parametrize("page_turn", [0, 90, 180, 270])
@pytest.mark.parametrize("text_turn", [0, 90, 180, 270])
def test_a_box_surrounds_the_ink_on_a_turned_and_cropped_page(tmp_path, page_turn, text_turn):
    canvas = Canvas(str(tmp_path / "plain.pdf"), pagesize=(600, 800))
    canvas.translate(250, 450)
    canvas.rotate(text_turn)
    canvas.drawString(0, 0, "Built: 1987")
    canvas.drawString(0, -14, "Yard: Alder Quay")
    canvas.save()
    with pdfium.PdfDocument(tmp_path / "plain.pdf") as document:
        document[0].set_cropbox(60, 200, 500, 720)
        document[0].set_rotation(page_turn)
        document.save(tmp_path / "turned.pdf")
        picture = document[0].render().to_pil().convert("L")
    edges = ImageOps.invert(picture).getbbox()
    ink = [edge / size for edge, size in zip(edges, picture.size * 2, strict=True)]

    pin = pin_of(tmp_path / "turned.pdf", "Built: 1987\nYard: Alder Quay")

    assert pin.box == pytest.approx(ink, abs=0.012)


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("stagger", [0, 5])
def test_columns_are_read_in_turn_though_the_file_interleaves_them(draw_pdf, count, stagger):
    columns = [column(40 + 180 * i, 100 + stagger * i, STORIES[i], 34) for i in range(count)]
    drawn = sorted((line for lines in columns for line in lines), key=lambda line: line[1])
    below = "All of these boats belong to the harbour trust, which pays for their fuel and repairs."
    path = draw_pdf([(40, 70, "Boats", BOLD, 18), *drawn, (40, 220, below)])
    assert " ".join(texts(path)).split() == " ".join(["Boats", *STORIES[:count], below]).split()


def test_a_short_line_under_two_columns_comes_after_both(draw_pdf):
    below = "Both boats belong to the trust."
    path = draw_pdf([*column(40, 100, STORIES[0]), *column(300, 100, STORIES[1]), (40, 190, below)])
    assert texts(path) == ["\n".join([*STORIES[:2], below])]


def test_a_sentence_runs_on_into_the_next_column(draw_pdf):
    lines = textwrap.wrap(STORIES[0], 30)
    path = draw_pdf([(40 + 200 * (i // 3), 100 + 12 * (i % 3), t) for i, t in enumerate(lines)])
    assert texts(path) == [STORIES[0]]


def test_only_the_typesetters_hyphens_are_removed(make_pdf):
    page = (
        "The long-term plan for the old har-\nbour wall is part of a long-\n"
        "term contract for the part SKU-\n4563 and its spares."
    )
    assert texts(make_pdf([page])) == [
        "The long-term plan for the old harbour wall is part of a long-term contract "
        "for the part SKU-4563 and its spares."
    ]


def test_passages_stop_at_headings_and_pages(draw_pdf):
    first = [(40, 60, "Fleet", BOLD, 20), *column(40, 90, STORIES[0]), (40, 180, "Trawlers", BOLD)]
    path = draw_pdf([*first, *column(40, 200, STORIES[1])], [], column(40, 60, STORIES[2]))
    assert [(p.title, p.section, p.page) for p in read(path)] == [
        ("Fleet", "Fleet", 1),
        ("Fleet", "Trawlers", 1),
        ("Fleet", "Trawlers", 3),
    ]


def test_an_invoice_keeps_its_fields_rows_and_totals(draw_pdf):
    def row(y, *cells, font="Helvetica"):
        return [(x, y, t, font) for x, t in zip((40, 300, 380, 480), cells, strict=True) if t]

    path = draw_pdf(
        [
            *[(40, 60, "Invoice no:"), (120, 60, "A-17"), (380, 60, "Date: 2025-03-01")],
            *[(40, 74, "Customer:"), (120, 74, "Sound Ferry"), (380, 74, "Terms: 30 days")],
            *row(120, "Description", "Qty", "Unit price", "Amount", font=BOLD),
            *row(140, "Antifouling paint for the hull of the", "4", "$50.00", "$200.00"),
            *row(152, "relief ferry", "", "", ""),
            *row(172, "Delivery", "", "", "$15.00"),
            *row(192, "", "", "Subtotal", "$215.00"),
            *row(206, "", "Total Variance Cost:", "", "$4,287.50"),
        ]
    )
    assert [passage.prose for passage in read(path)] == [
        "Invoice no: A-17\nDate: 2025-03-01\nCustomer: Sound Ferry\nTerms: 30 days",
        "Description: Antifouling paint for the hull of the relief ferry; Qty: 4; "
        "Unit price: $50.00; Amount: $200.00",
        "Description: Delivery; Amount: $15.00",
        "Subtotal $215.00\nTotal Variance Cost: $4,287.50",
    ]


@pytest.mark.parametrize("align", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_row_whose_cells_wrap_is_one_passage(tmp_path, align):
    rows = [(f"R{n}", story[:80].strip(), f"{n}00") for n, story in enumerate(STORIES, 1)]
    cells = [("Id", "Route", "Cost"), *((a, Paragraph(b), c) for a, b, c in rows)]
    style = [("FONT", (0, 0), (-1, 0), BOLD), ("VALIGN", (0, 0), (-1, -1), align)]
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build([Table(cells, [40, 150, 60], style=style)])
    assert texts(tmp_path / "a.pdf") == ["\t".join(row) for row in rows]


def test_a_narrow_gutter_still_divides_columns(draw_pdf):
    left, right = column(40, 100, STORIES[0]), column(0, 100, STORIES[1])
    x = 47 + max(stringWidth(line, "Helvetica", 10) for _, _, line in left)
    path = draw_pdf([*left, *((x, y, line) for _, y, line in right)])
    assert texts(path) == ["\n".join(STORIES[:2])]


def test_ligatures_and_loose_accents_are_spelled_out():
    assert [spell(word) for word in ("o\ufb03ce", "K¨oln", "it´s")] == ["office", "Köln", "it´s"]


def test_a_table_keeps_its_headers_overleaf(draw_pdf):
    def rows(*table):
        return [
            (40 + 120 * x, 60 + 14 * y, cell, BOLD if row[0] == "Boat" else "Helvetica")
            for y, row in enumerate(table)
            for x, cell in enumerate(row)
        ]

    path = draw_pdf(
        rows(("Boat", "Yard", "Built"), ("Belle", "Alder", "1987")),
        rows(("Plover", "Wexcombe", "2004"), ("Campion", "Dunhallow", "1996")),
    )
    assert list(read(path))[1].prose == "Boat: Plover; Yard: Wexcombe; Built: 2004"


def test_japanese_has_boxes_for_short_runs_and_no_spaces_at_wraps(draw_pdf):
    registerFont(UnicodeCIDFont("HeiseiMin-W3"))
    lines = ["連絡船は毎朝七時に港を出て灯台の前を通り外の", "島へ向かいます。"]
    [passage] = read(draw_pdf([(40, 60 + 14 * i, t, "HeiseiMin-W3") for i, t in enumerate(lines)]))
    assert passage.text == "".join(lines)
    assert max(word.end - word.start for word in passage.words) <= 3


PIECES = st.tuples(
    st.integers(0, 3).map(lambda x: 20 + 145 * x),
    st.integers(8, 22).map(lambda y: 13 * y),
    st.sampled_from(["12", "Total:", "Quay", "$", "1.", "the boat sails at dawn", "A b."]),
    st.sampled_from(["Helvetica", BOLD]),
    st.sampled_from([10, 10, 12]),
)


@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(st.lists(PIECES, min_size=1, max_size=40, unique_by=lambda piece: piece[:2]))
def test_no_layout_loses_a_word_or_leaves_it_without_a_box(draw_pdf, pieces):
    passages = list(read(draw_pdf(pieces)))
    found = {word for passage in passages for word in passage.display.split()}
    assert found == {word for piece in pieces for word in piece[2].split()}
    for passage in passages:
        assert passage.prose
        assert [passage.text[w.start : w.end] for w in passage.words] == passage.text.split()


def test_threads_can_read_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert all(result == texts(REPORT) for result in pool.map(texts, [REPORT] * 8))


def test_a_locked_file_says_so(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"), encrypt="password")
    canvas.drawString(72, 720, "Hidden")
    canvas.save()
    with pytest.raises(UnreadableFileError, match="locked"):
        texts(tmp_path / "a.pdf")


def test_a_blank_file_says_so(make_pdf):
    with pytest.raises(UnreadableFileError, match="empty"):
        texts(make_pdf([""]))


def test_too_many_pages_are_refused(make_pdf, monkeypatch):
    monkeypatch.setattr(limits, "PDF_PAGES", 1)
    with pytest.raises(UnreadableFileError, match="too large"):
        texts(make_pdf(["One", "Two"]))


def test_damage_gives_passages_or_a_reason(read_as):
    generator = random.Random(0)
    for _ in range(60):
        data = bytearray(REPORT.read_bytes())
        for _ in range(4):
            data[generator.randrange(len(data))] = generator.randrange(256)
        with contextlib.suppress(UnreadableFileError):
            assert all(passage.text for passage in read_as(".pdf", bytes(data)))


def test_a_real_borderless_table_keeps_its_gaps(shared_data):
    path = shared_data / "files/SPARSE-2024-INV-1234_borderless_table.pdf"
    rows = [passage.prose for passage in read(path)]
    assert "Location: B-07; Actual: 289; Variance: -23" in rows
    quote = "Total Variance Cost: $4,287.50"
    assert cut_out(path, pin_of(path, quote)) == quote


def test_a_real_paper_has_its_columns_and_its_table(shared_data):
    passages = list(read(shared_data / "files/multicolumn.pdf"))
    assert any("Donec nonummy pellentesque ante." in passage.text for passage in passages)
    assert passages[-1].section == "Table 1: EU Countries Information"
    assert "Area (km2): 338,424; Capital: Helsinki" in passages[-1].prose


def test_real_korean_tables_side_by_side_stay_apart(shared_data):
    rows = [p.prose for p in read(shared_data / "files/korean-text-with-tables.pdf")]
    assert "업종: 제과점; 적립 대상: 파리바게뜨, 뚜레쥬르" in rows
