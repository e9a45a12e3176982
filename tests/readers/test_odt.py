import zipfile

import pytest

from pinthread.errors import UnreadableFileError
from pinthread.readers import odt

NAMESPACES = 'xmlns:xlink="http://www.w3.org/1999/xlink" ' + " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "table", "draw", "style", "manifest")
)
STYLES = f"""<office:document-styles {NAMESPACES}>
<style:style style:name="P1" style:parent-style-name="Title"/>
<style:style style:name="Table" style:parent-style-name="Caption"/>
<text:list-style style:name="L1">
<text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>
<text:list-level-style-number text:level="2" style:num-format="a" style:num-suffix=")"/>
</text:list-style>
<style:master-page><style:header><text:p>Port Alder</text:p></style:header>
<style:header-left><text:p>Port Alder</text:p></style:header-left></style:master-page>
</office:document-styles>"""


@pytest.fixture
def read(tmp_path):
    def run(body, members=None):
        text = f"<office:body><office:text>{body}</office:text></office:body>"
        content = f"<office:document-content {NAMESPACES}>{text}</office:document-content>"
        with zipfile.ZipFile(tmp_path / "a.odt", "w") as file:
            for name, data in {
                "content.xml": content,
                "styles.xml": STYLES,
                **(members or {}),
            }.items():
                file.writestr(name, data)
        return list(odt.read(tmp_path / "a.odt"))

    return run


def cell(text, attributes=""):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def test_a_title_headings_lists_and_one_running_header(read):
    _, items, header = read(
        '<text:p text:style-name="P1">Rules</text:p><text:h>Mooring</text:h>'
        '<text:list text:style-name="L1"><text:list-item><text:p>Slow<text:s/>down</text:p>'
        "<text:list><text:list-item><text:p>Now</text:p></text:list-item></text:list>"
        "</text:list-item><text:list-item><text:p>Tie</text:p></text:list-item></text:list>"
    )
    assert (items.heading, items.text) == ("Rules – Mooring", "1. Slow down\na) Now\n2. Tie")
    assert (header.text, header.section) == ("Port Alder", None)


def test_notes_and_text_boxes_are_read_and_deletions_are_not(read):
    passage, picture, _ = read(
        "<text:tracked-changes><text:p>Deleted</text:p></text:tracked-changes>"
        "<text:p>Free<text:note><text:note-citation>1</text:note-citation><text:note-body>"
        "<text:p>Since 2019</text:p></text:note-body></text:note> now"
        "<office:annotation><text:p>Really?</text:p></office:annotation>"
        "<draw:frame><draw:text-box><text:p>Boxed</text:p></draw:text-box></draw:frame>"
        '<draw:frame><draw:image xlink:href="Pictures/a.png"/></draw:frame></text:p>',
        {"Pictures/a.png": b"picture"},
    )
    assert (passage.text, picture.name) == ("Free[1] now\n[1] Since 2019\nBoxed", "a.png")


def test_a_table_keeps_its_caption_and_its_merged_and_repeated_cells(read):
    rows = [
        cell("Quay") + cell("May") + cell("June"),
        cell("North", 'table:number-rows-spanned="2"') + cell(31) + cell(29),
        "<table:covered-table-cell/>" + cell(4, 'table:number-columns-repeated="2"'),
    ]
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    row = read(f'<text:p text:style-name="Table">Calls</text:p><table:table>{table}</table:table>')[
        2
    ]
    assert (row.section, row.prose) == ("Calls", "Quay: North; May: 4; June: 4")


def test_endless_repetition_is_refused(read):
    row = cell("x", 'table:number-columns-repeated="2000000000"')
    with pytest.raises(UnreadableFileError, match="too large"):
        read(f"<table:table><table:table-row>{row}</table:table-row></table:table>")


def test_an_encrypted_document_is_locked(read):
    entry = "<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>"
    manifest = f"<manifest:manifest {NAMESPACES}>{entry}</manifest:manifest>"
    with pytest.raises(UnreadableFileError, match="locked: it needs a password"):
        read("", {"META-INF/manifest.xml": manifest, "content.xml": b"\x93\x01"})
