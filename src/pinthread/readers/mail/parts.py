"""The body and the attachments of a message."""

import base64
import re
from collections.abc import Iterator
from email.message import Message
from functools import partial
from mimetypes import MimeTypes
from pathlib import PurePosixPath

import webencodings

from pinthread.errors import UnreadableFileError
from pinthread.readers import html, limits, text
from pinthread.readers.blocks import Block
from pinthread.readers.characters import clean, encoding_of, one_line
from pinthread.readers.items import Enclosed, Gap
from pinthread.readers.mail.alternatives import missing_from

_BODIES = ("text/plain", "text/html")
_SIGNATURES = ("/pgp-signature", "/pkcs7-signature", "/x-pkcs7-signature")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_FLOWED_BREAK = re.compile(r"(?<!^--) \n(?=[^>\n])", re.MULTILINE)
# The built-in table, which unlike the system's is the same on every computer.
_SUFFIXES = {
    **{kind: suffixes[0] for kind, suffixes in MimeTypes().types_map_inv[True].items()},
    "image/jpg": ".jpg",
    "image/webp": ".webp",
    "message/rfc822": ".eml",
    "text/calendar": ".ics",
}


def content(part: Message) -> Iterator[Block | Enclosed | Gap]:
    kind = part.get_content_type()
    if kind in _ENCRYPTED:
        yield Gap("locked: the message is encrypted, or wrapped in its signature")
    elif kind == "multipart/alternative" and part.is_multipart():
        yield from _alternatives(part)
    elif kind.startswith("multipart/") and part.is_multipart():
        for inner in _inner(part):
            yield from content(inner)
    elif _is_body(part):
        yield from _body(part)
    elif not kind.endswith(_SIGNATURES):
        yield Enclosed(_name(part), partial(_bytes, part))


def _inner(part: Message) -> list[Message]:
    payload = part.get_payload()
    return [p for p in payload if isinstance(p, Message)] if isinstance(payload, list) else []


def _is_body(part: Message) -> bool:
    # A multipart whose boundary never comes is left as text by the parser.
    is_text = part.get_content_type() in _BODIES or part.get_content_maintype() == "multipart"
    return is_text and part.get_content_disposition() != "attachment" and not part.get_filename()


def _alternatives(part: Message) -> Iterator[Block | Enclosed | Gap]:
    """The last form is the richest, so it is read whole, and the others add what they can."""
    chosen: list[Block] = []
    rest: list[Enclosed | Gap] = []
    for form in reversed(_inner(part)):
        found = list(content(form))
        blocks = [block for block in found if not isinstance(block, Enclosed | Gap)]
        chosen += list(missing_from(chosen, blocks)) if chosen else blocks
        rest += (block for block in found if isinstance(block, Enclosed | Gap))
    yield from (*chosen, *rest)


def _body(part: Message) -> Iterator[Block | Gap]:
    data = _bytes(part)
    if not data.strip():
        return
    # Labels mean what they do to a browser: "gb2312" is GBK. ASCII is merely the default.
    label = part.get_content_charset("us-ascii")
    declared = None if "ascii" in label else webencodings.lookup(label)
    try:
        source = clean(
            declared.codec_info.decode(data, "replace")[0]
            if declared
            else data.decode(encoding_of(data), errors="replace")
        )
    except UnreadableFileError as error:
        yield Gap(f"the body is {error}")
        return
    if part.get_content_subtype() == "html":
        if len(data) > limits.FILE_BYTES["html"]:
            raise limits.too_large(f"{limits.FILE_BYTES['html'] // limits.MIB} MiB of HTML")
        yield from html.parse(source)[1]
        return
    if str(part.get_param("format")).lower() == "flowed":
        source = _FLOWED_BREAK.sub(
            "" if str(part.get_param("delsp")).lower() == "yes" else " ", source
        )
    yield from text.parse(source)


def _bytes(part: Message) -> bytes:
    if not part.is_multipart():
        data = part.get_payload(decode=True)
        return data if isinstance(data, bytes) else b""
    try:
        data = b"".join(inner.as_bytes() for inner in _inner(part))
        # Not allowed for an attached message, but some programs do it.
        is_encoded = str(part.get("Content-Transfer-Encoding")).strip().lower() == "base64"
        return base64.b64decode(data) if is_encoded else data
    except (ValueError, LookupError, RecursionError) as error:
        raise UnreadableFileError("damaged: the attached message cannot be unpacked") from error


def _name(part: Message) -> str:
    """The file's name without any folder, and with a suffix if its type has one."""
    name = one_line(clean(re.split(r"[/\\]", part.get_filename() or "")[-1]))
    suffix = _SUFFIXES.get(part.get_content_type(), "")
    if part.get_content_type() == "message/rfc822":
        return name if name.lower().endswith(suffix) else (name or "message") + suffix
    if part.get_content_maintype() == "message":  # A delivery report.
        suffix = ".txt"
    return name if PurePosixPath(name).suffix else (name.strip(".") or "attachment") + suffix
