import io

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from pinthread.readers import word

NAMESPACES = (
    nsdecls("w", "r", "c", "m")
    + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


@pytest.fixture
def document():
    return docx.Document()


@pytest.fixture
def read(document, tmp_path):
    def run(xml=""):
        for element in list(parse_xml(f"<w:body {NAMESPACES}>{xml}</w:body>")):
            document.element.body[-1].addprevious(element)
        document.save(tmp_path / "a.docx")
        return list(word.read(tmp_path / "a.docx"))

    return run


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def link(document, name, xml, kind):
    part = Part(PackURI(f"/word/{name}.xml"), "application/xml", xml.encode())
    return document.part.relate_to(part, kind)


def test_headings_are_sections_and_lists_keep_their_numbers(document, read):
    document.add_heading("Harbour rules", 0)
    document.add_heading("Mooring", 1)
    for text, style in [("Slow", "List Number"), ("Tie", "List Number"), ("Pay", "List Bullet")]:
        document.add_paragraph(text, style)
    _, items = read()
    assert (items.heading, items.text) == ("Harbour rules – Mooring", "1. Slow\n2. Tie\n• Pay")


def test_without_heading_styles_short_bold_lines_are_headings(document, read):
    document.add_paragraph().add_run("Mooring").bold = True
    document.add_paragraph("Tie up.")
    document.add_paragraph().add_run("Never swim.").bold = True
    [passage] = read()
    assert (passage.section, passage.text) == ("Mooring", "Tie up.\nNever swim.")


@pytest.mark.parametrize("above", [True, False])
def test_a_table_keeps_its_caption_and_merged_cells(document, read, above):
    if above:
        document.add_paragraph("Table 1: Calls", "Caption")
    table = document.add_table(4, 3)
    for corners in [(0, 0, 1, 0), (0, 1, 0, 2), (2, 0, 3, 0)]:
        table.cell(*corners[:2]).merge(table.cell(*corners[2:]))
    texts = {(0, 0): "Quay", (0, 1): "Calls", (1, 1): "May", (1, 2): "June", (2, 0): "North"}
    for place, text in (texts | {(2, 1): "31", (3, 2): "4"}).items():
        table.cell(*place).text = text
    if not above:
        document.add_paragraph("Table 1: Calls", "Caption")
    assert [(row.section, row.prose) for row in read() if row.headers] == [
        ("Table 1: Calls", "Quay: North; Calls May: 31"),
        ("Table 1: Calls", "Quay: North; Calls June: 4"),
    ]


def test_tracked_changes_read_as_accepted(read):
    [passage] = read(
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('The fee ')}</w:p>"
        f"<w:p>{run('is ')}<w:del><w:r><w:delText>18</w:delText></w:r></w:del>"
        f"<w:ins>{run('26')}</w:ins><w:moveFrom>{run(' a day')}</w:moveFrom></w:p>"
        f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run('gone')}</w:p></w:tc></w:tr></w:tbl>"
    )
    assert passage.text == "The fee is 26"


def test_text_boxes_and_content_controls_are_read_once(read):
    box = f"<w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent>"
    [passage] = read(
        f"<w:p>{run('Anchor')}<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice>"
        f"<mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r></w:p>"
        f"<w:sdt><w:sdtContent><w:p>{run('Filled')}</w:p></w:sdtContent></w:sdt>"
        "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>"
        f"<w:sdtContent><w:p>{run('Click here')}</w:p></w:sdtContent></w:sdt>"
        "<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>Hidden</w:t></w:r></w:p>"
    )
    assert passage.text == "Anchor\nBoxed\nFilled"


def test_exponents_and_fractions_do_not_become_other_numbers(read):
    [passage] = read(
        f'<w:p>{run("10")}<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>3</w:t></w:r>'
        f"{run(' and ')}<m:f><m:num>{run('1')}</m:num><m:den>{run('2')}</m:den></m:f></w:p>"
    )
    assert passage.text == "10³ and 1/2"


def test_a_footnote_follows_its_paragraph(document, read):
    note = f'<w:footnote w:id="7"><w:p>{run("Since 2019.")}</w:p></w:footnote>'
    notes = f"<w:footnotes {NAMESPACES}>{note}</w:footnotes>"
    link(document, "footnotes", notes, RELATIONSHIP_TYPE.FOOTNOTES)
    [passage] = read(
        f'<w:p>{run("Free.")}<w:r><w:footnoteReference w:id="7"/></w:r></w:p>'
        f"<w:p>{run('End')}</w:p>"
    )
    assert passage.text == "Free.[1]\n[1] Since 2019.\nEnd"


def test_a_running_header_is_read_once(document, read):
    document.add_paragraph("Body")
    for section in (document.sections[0], document.add_section()):
        section.header.is_linked_to_previous = False
        section.header.paragraphs[0].text = "Port Alder"
    assert [passage.text for passage in read()] == ["Body", "Port Alder"]


def test_pictures_and_charts_stay_in_their_section(document, read):
    picture = io.BytesIO()
    Image.new("RGB", (8, 8)).save(picture, "PNG")
    document.add_heading("Birds")
    document.add_picture(picture)
    data = CategoryChartData()
    data.categories = ["May"]
    data.add_series("Terns", [12])
    xml = data.xml_bytes(XL_CHART_TYPE.PIE).decode()
    chart = link(document, "chart", xml, RELATIONSHIP_TYPE.CHART)
    enclosed, row = read(f'<w:p><w:r><w:drawing><c:chart r:id="{chart}"/></w:drawing></w:r></w:p>')
    assert (enclosed.name, enclosed.section) == ("image1.png", "Birds")
    assert (row.prose, row.section) == ("May; Terns: 12", "Birds")


def test_a_real_document(shared_data):
    passages = word.read(shared_data / "files/handbook-1p.docx")
    assert any("more than a mere disbursing agent" in passage.text for passage in passages)
