import os
from pathlib import Path

import pytest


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
