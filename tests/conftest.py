import os
from pathlib import Path

import pytest

from pinthread import Library


@pytest.fixture(scope="session")
def shared_data():
    """Real files and question sets that are not ours to ship."""
    folder = os.environ.get("PINTHREAD_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set PINTHREAD_TEST_DATA to a folder with files/ and multihop/")
    return Path(folder).resolve()


@pytest.fixture
def make_pdf(tmp_path):
    """Write a PDF with one string on each page."""
    from reportlab.pdfgen.canvas import Canvas

    def make(pages, name="doc.pdf"):
        canvas = Canvas(str(tmp_path / name))
        for page in pages:
            text = canvas.beginText(72, 720)
            text.textLines(page)
            canvas.drawText(text)
            canvas.showPage()
        canvas.save()
        return tmp_path / name

    return make


@pytest.fixture(autouse=True)
def _never_the_users_library(tmp_path, monkeypatch):
    monkeypatch.setenv("PINTHREAD_LIBRARY", str(tmp_path / "default-library"))


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library") as opened:
        yield opened


@pytest.fixture
def docs(tmp_path):
    folder = tmp_path.resolve() / "docs"
    folder.mkdir()
    return folder


@pytest.fixture
def write(docs):
    """Write a text file below `docs`."""

    def write_file(name, text):
        (docs / name).parent.mkdir(parents=True, exist_ok=True)
        (docs / name).write_text(text, encoding="utf-8")
        return docs / name

    return write_file


@pytest.fixture(scope="session")
def project():
    return Path(__file__).resolve().parent.parent
