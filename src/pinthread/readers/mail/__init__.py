"""Saved email: who wrote to whom and when, the body, and the attachments."""

import codecs
import email
import email.policy
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from email.message import Message
from pathlib import Path, PurePosixPath

from pinthread.errors import UnreadableFileError
from pinthread.readers import limits
from pinthread.readers.blocks import Block, Item, Paragraph, to_items
from pinthread.readers.characters import clean, one_line
from pinthread.readers.items import Enclosed, Gap
from pinthread.readers.mail.parts import content

_SHOWN = ("From", "To", "Cc", "Bcc", "Date", "Subject")
# An attached message is handed on with its headers as they were.
_POLICY = email.policy.default.clone(refold_source="none")
_PART = re.compile(rb"^content-type:", re.IGNORECASE | re.MULTILINE)


def read(path: Path) -> Iterator[Item]:
    data = path.read_bytes().removeprefix(codecs.BOM_UTF8).lstrip()
    if sum(1 for _ in _PART.finditer(data)) > limits.MAIL_PARTS:
        raise limits.too_large(f"{limits.MAIL_PARTS:,} parts in a message")
    try:
        message = email.message_from_bytes(data, policy=_POLICY)
        fields = {name: value for name in _SHOWN if (value := _header(message, name))}
        blocks = list(content(message))
    except RecursionError as error:
        raise UnreadableFileError("too large: its parts are nested too deeply") from error
    except (ValueError, LookupError, AttributeError) as error:  # The header parser's failures.
        raise UnreadableFileError("damaged: a header cannot be read") from error
    if not fields and "Content-Type" not in message:
        raise UnreadableFileError("damaged: it has none of the headers of an email")
    title = fields.get("Subject")
    envelope = [Paragraph(f"{name}: {value}") for name, value in fields.items()]
    yield from to_items([*envelope, *_named_apart(blocks)], title)


def _header(message: Message, name: str) -> str:
    """Decoded as free text, because the parser of addresses drops what it finds malformed."""
    raw = ", ".join(value for key, value in message.raw_items() if key.lower() == name.lower())
    if len(raw) > limits.MAIL_HEADER_CHARS:
        raise limits.too_large(f"{limits.MAIL_HEADER_CHARS:,} characters in a header")
    return one_line(clean(str(_POLICY.header_fetch_parse("Subject", raw))))


def _named_apart(blocks: Iterable[Block | Enclosed | Gap]) -> Iterator[Block | Enclosed | Gap]:
    """Number attachments that share a name, so that a pin says which one it means."""
    seen: dict[str, int] = {}
    for block in blocks:
        if isinstance(block, Enclosed):
            seen[block.name] = count = seen.get(block.name, 0) + 1
            if count > 1:
                name = PurePosixPath(block.name)
                block = replace(block, name=f"{name.stem} ({count}){name.suffix}")
        yield block
