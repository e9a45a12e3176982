import zipfile

import pytest

from pinthread.errors import UnreadableFileError
from pinthread.readers import epub
from pinthread.readers.items import Gap

BOOK = {
    "META-INF/container.xml": """<container><rootfiles><rootfile full-path="o/book.opf"/>
        </rootfiles></container>""",
    "o/book.opf": """<package xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata>
        <dc:title>Tides</dc:title><dc:creator>Ada Marsh</dc:creator>
        <dc:creator role="trl">Bo Reed</dc:creator></metadata><manifest>
        <item id="a" href="a.xhtml"/><item id="z" href="z%201.xhtml"/>
        <item id="toc" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>
        <spine><itemref idref="z"/><itemref idref="a"/></spine></package>""",
    "o/toc.ncx": """<ncx><navPoint><navLabel><text>Ebb</text></navLabel>
        <content src="a.xhtml#top"/></navPoint></ncx>""",
    "o/z 1.xhtml": "<html><head><title/></head><body><h2>Flood</h2><p>It rose.</p></body></html>",
    "o/a.xhtml": '<p>It <img src="../map.png"/>fell.</p><img src="/absent.png"/>',
    "map.png": "picture",
}


@pytest.fixture
def read(tmp_path):
    def run(changes):
        with zipfile.ZipFile(tmp_path / "a.epub", "w") as file:
            for name, data in (BOOK | changes).items():
                if data:
                    file.writestr(name, data)
        return list(epub.read(tmp_path / "a.epub"))

    return run


def encryption(name):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{name}"/></encryption>'}


def test_chapters_follow_the_spine_and_carry_the_author(read):
    about, *chapters, picture = read({})
    assert about.text == "Title: Tides\nAuthor: Ada Marsh"
    assert [passage.in_context for passage in chapters] == [
        "Tides, by Ada Marsh – Flood: It rose.",
        "Tides, by Ada Marsh – Ebb: It fell.",
    ]
    assert (picture.name, picture.section) == ("map.png", "Ebb")


def test_a_missing_chapter_is_a_gap(read):
    assert read({"o/a.xhtml": None})[-1] == Gap("the chapter o/a.xhtml is missing")


def test_drm_locks_a_book_but_an_obfuscated_font_does_not(read):
    assert read(encryption("o/font.otf"))
    with pytest.raises(UnreadableFileError, match="locked"):
        read(encryption("o/a.xhtml"))


def test_a_real_book(shared_data):
    items = epub.read(shared_data / "files/epub_purvis_poetry.epub")
    poem = next(item for item in items if "The cold storms" in getattr(item, "text", ""))
    assert poem.heading == "Poetry, by Sarah Louisa Forten Purvis – The Grave of the Slave"
