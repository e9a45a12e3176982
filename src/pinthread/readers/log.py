"""Log files, where every line is an entry of its own."""

from collections.abc import Iterator
from pathlib import Path

from pinthread.evidence.passages import Passage
from pinthread.readers.blocks import Paragraph, to_passages
from pinthread.readers.characters import one_line, read_text


def read(path: Path) -> Iterator[Passage]:
    lines = map(one_line, read_text(path).splitlines())
    return to_passages([Paragraph("\n".join(filter(None, lines)))])
