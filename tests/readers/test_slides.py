import io

import pptx
import pytest
from lxml import etree
from PIL import Image
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml.ns import nsdecls

from pinthread.readers import slides

DIAGRAM = 'xmlns="http://schemas.openxmlformats.org/drawingml/2006/diagram"'


def at(left, top, width, height):
    """From percentages of the default slide."""
    return left * 91_440, top * 68_580, width * 91_440, height * 68_580


@pytest.fixture
def deck():
    return pptx.Presentation()


@pytest.fixture
def slide(deck):
    added = deck.slides.add_slide(deck.slide_layouts[5])
    added.shapes.title.text = "Birds"
    return added


@pytest.fixture
def read(deck, tmp_path):
    def run():
        deck.save(tmp_path / "a.pptx")
        return list(slides.read(tmp_path / "a.pptx"))

    return run


def test_slides_are_pages_under_their_titles(deck, read):
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Survey"
    deck.slides.add_slide(deck.slide_layouts[6])
    third = deck.slides.add_slide(deck.slide_layouts[1])
    third.shapes.title.text, third.placeholders[1].text = "Terns", "Twelve pairs"
    third.notes_slide.notes_text_frame.text = "Counted at dawn"
    _, shown, notes = read()
    assert (shown.page, shown.heading, shown.text) == (3, "Survey – Terns", "Terns\nTwelve pairs")
    assert (notes.page, notes.text, notes.box) == (3, "Counted at dawn", None)
    body = third.placeholders[1]
    assert shown.pin("a", "hash", start=6).box[:2] == pytest.approx(
        (body.left / deck.slide_width, body.top / deck.slide_height), abs=1e-3
    )


def test_shapes_are_read_by_place_and_move_with_their_group(slide, read):
    slide.shapes.add_textbox(*at(10, 80, 10, 10)).text = "Last"
    group = slide.shapes.add_group_shape()
    group.shapes.add_textbox(*at(0, 0, 10, 10)).text = "First"
    group.left, group.top, group.width, group.height = at(50, 30, 20, 20)
    [passage] = read()
    assert passage.text == "Birds\nFirst\nLast"
    assert passage.pin("a", "hash", 6, 11).box == (0.5, 0.3, 0.7, 0.5)


def test_table_rows_keep_merged_cells_and_the_tables_box(slide, read):
    table = slide.shapes.add_table(3, 2, *at(10, 30, 50, 30)).table
    table.cell(1, 0).merge(table.cell(2, 0))
    for place, text in {(0, 0): "Bird", (0, 1): "Pairs", (1, 0): "Tern", (2, 1): "4"}.items():
        table.cell(*place).text = text
    row = read()[-1]
    assert (row.prose, row.box) == ("Bird: Tern; Pairs: 4", (0.1, 0.3, 0.6, 0.6))


def test_one_row_of_a_chart_holds_its_title_series_and_category(slide, read):
    data = CategoryChartData(number_format="0%")
    data.categories = ["2020", "2021"]
    data.add_series("Terns", [0.2, None])
    data.add_series("Gulls", [0.8, 0.75])
    chart = slide.shapes.add_chart(XL_CHART_TYPE.LINE, *at(10, 30, 50, 30), data).chart
    chart.chart_title.text_frame.text = "Share of nests"
    row = read()[-1]
    assert row.in_context == "Share of nests – Birds: 2021; Gulls: 75%"
    assert row.stored == ("2021", "", "0.75")


def test_scattered_series_keep_their_own_x_values(slide, read):
    data = XyChartData()
    data.add_series("Terns").add_data_point(1, 10)
    data.add_series("Gulls").add_data_point(2, 20)
    slide.shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, *at(10, 30, 50, 30), data)
    assert [row.prose for row in read()[1:]] == ["1; Terns: 10", "2; Gulls: 20"]


def test_smart_art_is_read_in_the_order_of_its_nodes(slide, read):
    points = "".join(
        f'<pt modelId="{text}"><t><a:p><a:r><a:t>{text}</a:t></a:r></a:p></t></pt>'
        for text in ("Fly", "Hatch")
    )
    model = (
        f'<dataModel {DIAGRAM} {nsdecls("a")}><ptLst>{points}<pt modelId="0" type="doc"/></ptLst>'
        '<cxnLst><cxn srcId="0" destId="Fly" srcOrd="1"/><cxn srcId="0" destId="Hatch" srcOrd="0"/>'
        "</cxnLst></dataModel>"
    )
    part = Part(PackURI("/ppt/data1.xml"), "application/xml", slide.part.package, model.encode())
    link = slide.part.relate_to(part, RELATIONSHIP_TYPE.DIAGRAM_DATA)
    table = slide.shapes.add_table(1, 1, *at(10, 30, 50, 30)).table._tbl
    reference = etree.fromstring(f'<relIds {DIAGRAM} {nsdecls("r")} r:dm="{link}"/>')
    table.getparent().replace(table, reference)
    assert read()[0].text == "Birds\nHatch\nFly"


@pytest.mark.parametrize("change", [{}, {"rotation": 90}, {"crop_left": 0.2}, {"left": -100_000}])
def test_only_a_whole_upright_picture_has_a_frame(slide, read, change):
    data = io.BytesIO()
    Image.new("RGB", (8, 8)).save(data, "PNG")
    picture = slide.shapes.add_picture(data, *at(10, 30, 50, 30))
    for name, value in change.items():
        setattr(picture, name, value)
    enclosed = read()[-1]
    assert (enclosed.page, enclosed.section) == (1, "Birds")
    assert enclosed.frame == (None if change else (0.1, 0.3, 0.6, 0.6))


def test_a_real_chart(shared_data):
    rows = [row.in_context for row in slides.read(shared_data / "files/pptx_chart.pptx")]
    assert any(row.endswith("2021; Freshwater Ducks: 150; Saltwater Ducks: 110") for row in rows)
