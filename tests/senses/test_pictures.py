import io
from email.message import EmailMessage
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from pinthread import PinthreadError, UsageError
from pinthread.models import korean
from pinthread.readers import picture

NOTICE = ("The ferry leaves at noon", 40, 40, 30), ("Tickets cost 12 crowns each", 40, 250, 30)
KOREAN_FONT = Path("/usr/share/fonts/truetype/nanum/NanumGothic.ttf")
has_korean_font = pytest.mark.skipif(not KOREAN_FONT.exists(), reason="needs the Nanum fonts")


def best(library, query):
    return library.search(query, mode="keyword")[0].pin


def ink_box(image):
    rows, columns = np.nonzero(np.asarray(image.convert("L")) < 128)
    return np.array([columns.min(), rows.min(), columns.max(), rows.max()]) / (image.size * 2)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_scan_is_read_whichever_way_it_lies_and_each_line_has_its_box(
    library, docs, draw, degrees
):
    draw(*NOTICE).rotate(degrees, expand=True).save(docs / "scan.png")

    assert library.add(docs).partly_read == ()

    pin = best(library, "tickets")
    assert pin.quote.splitlines() == [line[0] for line in NOTICE]
    for box, line in zip(pin.boxes, NOTICE, strict=True):
        assert box == pytest.approx(ink_box(draw(line).rotate(degrees, expand=True)), abs=0.04)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff"])
def test_a_photo_is_turned_once_by_its_tag(library, docs, draw, suffix):
    upright, exif = draw(NOTICE[0]), Image.Exif()
    exif[0x0112] = 6
    upright.rotate(90, expand=True).save(docs / f"photo.{suffix}", exif=exif)

    library.add(docs)

    assert best(library, "ferry").box == pytest.approx(ink_box(upright), abs=0.04)


@pytest.mark.parametrize("form", ["white on nothing", "16 bits", "CMYK", "very long"])
def test_unusual_pictures_are_read_like_plain_ones(library, docs, draw, form):
    grey = draw(NOTICE[0]).convert("L")
    if form == "white on nothing":
        image = Image.new("RGBA", grey.size, "white")
        image.putalpha(grey.point(lambda level: 255 - level))
    elif form == "16 bits":
        image = Image.fromarray(np.asarray(grey).astype(np.uint16) * 200 + 900)
    elif form == "CMYK":
        image = grey.convert("CMYK")
    else:
        image = draw((NOTICE[0][0], 20, 2035, 18), size=(400, 5000))
    image.save(docs / "odd.tiff")

    library.add(docs)

    assert best(library, "ferry").quote == NOTICE[0][0]


def test_each_page_of_a_tiff_has_its_number(library, docs, draw):
    draw(NOTICE[0]).save(docs / "fax.tif", save_all=True, append_images=[draw(NOTICE[1])])

    library.add(docs)

    assert (best(library, "ferry").page, best(library, "tickets").page) == (1, 2)


def test_a_scanned_table_keeps_its_headers(library, docs, draw):
    rows = ("Vessel", "Built", "Seats"), ("Plover", "2004", "120"), ("Marram", "1987", "340")
    cells = [
        (x, 40 + 200 * i, 60 + 45 * j, 24) for j, row in enumerate(rows) for i, x in enumerate(row)
    ]
    draw(*cells).save(docs / "table.png")

    library.add(docs)

    assert (
        library.search("marram", mode="keyword")[0].text
        == "Vessel\tBuilt\tSeats\nMarram\t1987\t340"
    )


def test_a_pdf_has_its_scanned_pages_and_its_pictures_read_and_its_text_once(library, docs, draw):
    canvas = Canvas(str(docs / "mixed.pdf"), (640, 720))
    canvas.drawImage(ImageReader(draw(NOTICE[0])), 0, 0, 640, 360)
    canvas.setFontSize(24)
    canvas.drawString(40, 100, "Printed over the picture")
    canvas.showPage()
    canvas.drawImage(ImageReader(draw(NOTICE[1], size=(640, 720))), 0, 0, 640, 720)
    canvas.save()

    library.add(docs)

    ferry, tickets = best(library, "ferry"), best(library, "tickets")
    assert (ferry.page, ferry.via, tickets.page) == (1, "ocr", 2)
    assert ferry.box == pytest.approx(
        ink_box(draw(NOTICE[0])) / [1, 2, 1, 2] + [0, 0.5, 0, 0.5], abs=0.03
    )
    assert [hit.pin.via for hit in library.search("printed", mode="keyword")] == ["text"]


@pytest.mark.parametrize("beside", ["a backdrop", "eight others"])
def test_a_picture_among_much_text_is_read(library, docs, draw, beside):
    canvas, blank = (
        Canvas(str(docs / "letter.pdf"), (600, 800)),
        ImageReader(draw(background="ivory")),
    )
    if beside == "a backdrop":
        canvas.drawImage(blank, 0, 0, 600, 800)
    else:
        for number in range(8):
            canvas.drawImage(blank, 70 * number, 750, 30, 30)
    for number in range(15):
        canvas.drawString(
            40, 700 - 20 * number, "Some ordinary words fill this line of the letter."
        )
    canvas.drawImage(ImageReader(draw(NOTICE[0])), 400, 20, 128, 72)
    canvas.save()

    library.add(docs)

    assert best(library, "ferry").quote == NOTICE[0][0]


def test_a_tiff_that_is_cut_short_keeps_its_first_page(library, docs, draw):
    draw(NOTICE[0]).save(path := docs / "fax.tif", save_all=True, append_images=[draw(NOTICE[1])])
    path.write_bytes(path.read_bytes()[:-300_000])

    [partly] = library.add(docs).partly_read

    assert partly.reason.startswith("from page 2 on: damaged")
    assert best(library, "ferry").page == 1


def test_attachments_are_read_at_any_depth_and_one_that_fails_is_named(library, docs, draw):
    png, inner, outer = io.BytesIO(), EmailMessage(), EmailMessage()
    draw(NOTICE[0]).save(png, "PNG")
    inner["Subject"], outer["Subject"] = "Sailings", "Fwd"
    inner.set_content("See the sign.")
    inner.add_attachment(png.getvalue(), "image", "png", filename="../sign.png")
    outer.set_content("Passing this on.")
    outer.add_attachment(inner, filename="first.eml")
    outer.add_attachment(b"%PDF-broken", "application", "pdf", filename="fares.pdf")
    (docs / "mail.eml").write_bytes(bytes(outer))

    [partly] = library.add(docs).partly_read

    assert best(library, "ferry").part.startswith("first.eml/")
    assert best(library, "ferry").part.endswith("sign.png")
    assert partly.reason == "fares.pdf: damaged, or not a PDF"


@has_korean_font
@pytest.mark.skipif(not korean.is_available(), reason="needs Tesseract with Korean")
@pytest.mark.parametrize("degrees", [0, 180])
def test_korean_is_read_beside_latin(library, docs, draw, degrees):
    lines = (
        ("회의는 3월 14일 서울에서 열립니다", 30, 40, 32),
        ("Galaxy 가격은 120,000원", 30, 200, 32),
    )
    draw(*lines, font=KOREAN_FONT).rotate(degrees).save(docs / "notice.png")

    assert library.add(docs).partly_read == ()

    assert best(library, "서울").quote.split() == " ".join(line[0] for line in lines).split()


@has_korean_font
def test_writing_that_cannot_be_read_is_reported_and_not_indexed(library, docs, draw, monkeypatch):
    monkeypatch.setattr(korean, "is_available", lambda: False)
    draw(("회의는 3월 14일 서울에서 열립니다", 30, 40, 32), font=KOREAN_FONT).save(
        docs / "notice.png"
    )

    [partly] = library.add(docs).partly_read

    assert "could not be read" in partly.reason and "Tesseract" in partly.reason
    assert library.status().partly_read == (partly,)
    assert library.status().passages == 1  # The picture itself.


@pytest.fixture
def shapes(library, docs, write):
    def shape(kind, colour, box=(60, 60, 240, 240)):
        image = Image.new("RGB", (300, 300), "white")
        getattr(ImageDraw.Draw(image), kind)(box, colour)
        return image

    shape("ellipse", "red").save(docs / "a.png")
    shape("rectangle", "blue").save(docs / "b.png")
    write("note.txt", "The harbour dues rose in March.")
    library.add(docs)
    return shape


@pytest.mark.parametrize("mode", ["hybrid", "vector"])
def test_words_find_a_picture_and_pictures_stay_out_of_other_searches(library, shapes, mode):
    pin = library.search("a red circle", mode=mode)[0].pin

    assert (Path(pin.source).name, pin.via, pin.quote, pin.box) == (
        "a.png",
        "visual",
        None,
        (0, 0, 1, 1),
    )
    assert [hit.pin.via for hit in library.search("When did the dues rise?", mode=mode)] == ["text"]


def test_many_pictures_do_not_drown_a_passage_that_matches(library, docs, write, shapes):
    for size in range(4):
        shapes("ellipse", "red", (50, 50, 200 + 9 * size, 200 + 9 * size)).save(
            docs / f"c{size}.png"
        )
    write("signs.txt", "A ring of scarlet, or red circle, marks a prohibition.")
    library.add(docs)

    assert [hit.pin.via for hit in library.search("a red circle", limit=2)] == ["text", "visual"]


def test_a_picture_finds_pictures_within_the_scope(library, docs, shapes, tmp_path):
    shapes("rectangle", "navy", (30, 80, 200, 250)).save(example := tmp_path / "example.jpg")

    def names(**options):
        return [Path(hit.pin.source).name for hit in library.search(like=example, **options)]

    assert names() == ["b.png", "a.png"]
    assert names(within=docs / "a.png") == ["a.png"]
    with pytest.raises(PinthreadError, match="no picture"):
        library.search(like=docs / "note.txt")
    with pytest.raises(UsageError):
        library.search("square", like=example)


def test_a_bad_picture_is_skipped_with_its_cause(library, docs, draw):
    draw(*NOTICE).save(docs / "cut.png")
    (docs / "cut.png").write_bytes((docs / "cut.png").read_bytes()[:2000])
    (docs / "fake.jpg").write_text("<html>Not found</html>")
    Image.new("1", (30_000, 20_000)).save(docs / "vast.tif", compression="group4")

    reasons = [skipped.reason for skipped in library.add(docs).skipped]

    assert [reason.split(":")[0] for reason in reasons] == [
        "damaged",
        "damaged, or not a picture",
        "too large",
    ]
    assert f"{picture.MAX_PIXELS:,} pixels" in reasons[2]
    assert library.status().files == 0
