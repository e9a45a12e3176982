import contextlib
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinthread.errors import UnreadableFileError
from pinthread.readers import mail
from pinthread.readers.items import Enclosed


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("mail") / "a.eml"

    def run(message):
        path.write_bytes(bytes(message))
        return list(mail.read(path))

    return run


def letter(body, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@example.org>", "정박 요금"
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize("charset", ["utf-8", "shift_jis", "iso-2022-jp", "euc-jp"])
def test_headers_and_body_are_decoded(read, charset):
    [passage] = read(letter("横浜に入港します。", charset=charset))
    assert passage.title == "정박 요금"
    assert passage.text == "From: Zoë <zoe@example.org>\nSubject: 정박 요금\n横浜に入港します。"


def test_a_charset_label_means_what_mail_programs_mean_by_it(read):
    [passage] = read(b"To: a\r\nContent-Type: text/plain; charset=iso-8859-1\r\n\r\n\x8018")
    assert passage.text == "To: a\n€18"


def test_alternatives_are_read_once_and_nothing_is_lost(read):
    message = letter("The fee is *18* euros <https://example.org/x>. The code is 4417.")
    message.add_alternative("<p>The fee is <b>18</b> euros.</p><p>Pay today.</p>", subtype="html")
    lines = read(message)[0].text.splitlines()
    assert lines[2:] == ["The fee is 18 euros.", "Pay today.", "The code is 4417."]


def test_attachments_are_enclosed_under_their_own_names(read):
    message = letter("See these.")
    message.add_related(b"picture", "image", "png", cid="<logo>")
    for data in (b"one", b"two"):
        message.add_attachment(data, "text", "csv", filename="../tarifs d’été.csv")
    message.add_attachment(letter("Forwarded."))
    _, *files = read(message)
    names = ["attachment.png", "tarifs d’été.csv", "tarifs d’été (2).csv", "message.eml"]
    assert [file.name for file in files] == names
    assert files[2].load() == b"two"
    assert read(files[3].load())[0].text.endswith("정박 요금\nForwarded.")


def test_an_encrypted_body_is_a_gap(read):
    _, gap = read(b"To: a\nContent-Type: application/pkcs7-mime\n\nMIAG")
    assert gap.reason.startswith("locked")


def test_what_is_not_a_message_is_damaged(read):
    with pytest.raises(UnreadableFileError, match="damaged"):
        read(b"Just a note.")


SYNTAX = [
    *(b"From: ", b"Subject: ", b"=?utf-8?b?", b"=?x?q?", b"?=", b"\n", b"\n\n", b"--b\n", b"\xe9"),
    *(b"Content-Type: ", b"multipart/alternative; boundary=b\n", b"message/rfc822\n", b"\0", b'"'),
    *(b"text/html", b"; charset=", b"; name*=", b"Content-Transfer-Encoding: base64\n", b"a"),
]


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.lists(st.sampled_from(SYNTAX), max_size=20))
def test_any_message_is_read_or_refused(read, pieces):
    with contextlib.suppress(UnreadableFileError):
        for item in read(b"To: a\n" + b"".join(pieces)):
            if isinstance(item, Enclosed):
                item.load()
