"""Bad input to the readers of zipped formats."""

import contextlib
import random
import re
import zipfile

import docx
import openpyxl
import pptx
import pytest
import xlwt

from pinthread.errors import UnreadableFileError
from pinthread.readers import epub, limits, odt, slides, word, workbook
from pinthread.readers.archives import OLE_SIGNATURE

READERS = [word, slides, workbook, odt, epub]


def sample(reader, path):
    if reader is word:
        file = docx.Document()
        file.add_paragraph("Tide", "List Number")
        file.add_table(2, 2).cell(0, 0).merge(file.tables[0].cell(1, 0)).text = "Ebb"
    elif reader is slides:
        file = pptx.Presentation()
        slide = file.slides.add_slide(file.slide_layouts[0])
        slide.shapes.title.text = "Tide"
        slide.shapes.add_group_shape().shapes.add_textbox(1, 1, 9, 9).text = "Ebb"
    else:
        file = openpyxl.Workbook()
        file.active.append(["Tide", 2.5, True])
        file.active.merge_cells("A1:A2")
    file.save(path)
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(path, members, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize("reader", READERS)
def test_other_content_is_damaged(tmp_path, reader):
    (tmp_path / "noise").write_bytes(random.Random(0).randbytes(2_000))
    for path in (tmp_path / "noise", pack(tmp_path / "zip", {"a.txt": "A note."})):
        with pytest.raises(UnreadableFileError, match=r"^damaged"):
            list(reader.read(path))


@pytest.mark.parametrize("reader", [word, slides, workbook])
def test_an_encrypted_office_file_is_locked(tmp_path, reader):
    (tmp_path / "a").write_bytes(
        OLE_SIGNATURE + bytes(504) + "EncryptedPackage".encode("utf-16-le")
    )
    with pytest.raises(UnreadableFileError, match="locked: it needs a password"):
        list(reader.read(tmp_path / "a"))


@pytest.mark.parametrize("reader", READERS)
def test_a_zip_bomb_is_refused(tmp_path, monkeypatch, reader):
    monkeypatch.setattr(limits, "ARCHIVE_FREE_BYTES", limits.MIB)
    path = pack(tmp_path / "a", {"content.xml": bytes(2 * limits.MIB)}, zipfile.ZIP_DEFLATED)
    with pytest.raises(UnreadableFileError, match=r"^too large"):
        list(reader.read(path))


@pytest.mark.parametrize("reader", [word, slides, workbook])
def test_entities_are_not_expanded(tmp_path, reader):
    (tmp_path / "other.txt").write_text("outside")
    doctype = f'<!DOCTYPE x [<!ENTITY a "inside"><!ENTITY b SYSTEM "{tmp_path}/other.txt">]>'
    members = sample(reader, tmp_path / "a")
    for name, data in members.items():
        if b">Tide<" in data:
            body = re.sub(rb"<\?xml.*?\?>", b"", data).replace(b">Tide<", b">Tide&a;&b;<")
            members[name] = doctype.encode() + body
    text = " ".join(item.in_context for item in reader.read(pack(tmp_path / "a", members)))
    assert "Tide" in text
    assert "side" not in text


@pytest.mark.parametrize("reader", [word, slides, workbook])
def test_odd_attributes_and_missing_parts_are_read_or_refused(tmp_path, reader):
    members, rng = sample(reader, tmp_path / "a"), random.Random(0)
    members.pop("word/stylesWithEffects.xml", None)

    def spoil(match):
        odd = rng.choice([b'=""', b'="-1"', b'="0"', b'="x"', b'="99999999999"'])
        return odd if rng.random() < 0.02 else match[0]

    for _ in range(15):
        spoiled = {
            name: re.sub(rb'="[\w:]*"', spoil, data)
            for name, data in members.items()
            if rng.random() > 0.03
        }
        with contextlib.suppress(UnreadableFileError):
            list(reader.read(pack(tmp_path / "a", spoiled)))


@pytest.mark.parametrize("binary", [False, True])
def test_changed_bytes_are_read_or_refused(tmp_path, binary):
    path, rng = tmp_path / "a", random.Random(0)
    sample(workbook, path)
    if binary:
        book = xlwt.Workbook()
        book.add_sheet("Fees").write_merge(0, 1, 0, 1, 18)
        book.save(path)
    whole = path.read_bytes()
    for _ in range(100):
        data = bytearray(whole)
        for _ in range(4):
            data[rng.randrange(len(data))] = rng.randrange(256)
        path.write_bytes(data)
        with contextlib.suppress(UnreadableFileError):
            list(workbook.read(path))
