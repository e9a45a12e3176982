import pytest
from reportlab.pdfgen.canvas import Canvas

from pinthread.readers import read


@pytest.fixture(scope="session")
def read_as(tmp_path_factory):
    """Save text or bytes under a suffix, and return the passages that are read back."""
    folder = tmp_path_factory.mktemp("files")

    def run(suffix, content):
        path = folder / f"file{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read(path))

    return run


@pytest.fixture(scope="session")
def draw_pdf(tmp_path_factory):
    """Draw pages of `(x, y, text[, font[, size]])` in that order; y is in points from the top."""
    folder = tmp_path_factory.mktemp("drawn")

    def draw(*pages):
        canvas = Canvas(str(folder / "drawn.pdf"), pagesize=(600, 800))
        for page in pages:
            for x, y, text, *style in page:
                canvas.setFont(*style, *("Helvetica", 10)[len(style) :])
                canvas.drawString(x, 800 - y, text)
            canvas.showPage()
        canvas.save()
        return folder / "drawn.pdf"

    return draw
