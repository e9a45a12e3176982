"""Markdown, read by way of HTML: it may contain HTML anyway, and tables then work alike."""

import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from pinthread.evidence.passages import Passage
from pinthread.readers import html
from pinthread.readers.blocks import Paragraph, to_passages
from pinthread.readers.characters import one_line, read_text
from pinthread.readers.wrapping import starts_entry

_FRONT_MATTER = re.compile(r"---\n(\w[\w -]*:.*?)\n(?:---|\.\.\.)(?:\n|$)", re.DOTALL)
_TITLE_FIELD = re.compile(r"^title: (.+)", re.MULTILINE | re.IGNORECASE)


def read(path: Path) -> Iterator[Passage]:
    # Pasted text can have a no-break space after "#", which would hide the heading.
    source, fields = read_text(path).replace("\xa0", " "), ""
    if front_matter := _FRONT_MATTER.match(source):
        source = source[front_matter.end() :]
        fields = "\n".join(filter(None, map(one_line, front_matter[1].splitlines())))
    title, blocks = html.parse(_PARSER.render(source))
    if field := _TITLE_FIELD.search(fields):
        title = field[1].strip("\"'")
    return to_passages([Paragraph(fields), *blocks] if fields else blocks, title)


def _keep_entries_apart(state: StateCore) -> None:
    """Break before `Key: value` lines. Markdown would run them together; authors do not mean to."""
    for token in state.tokens:
        previous, line, soft_break = "", "", None
        # The extra break at the end closes the last line like the others.
        for child in [*(token.children or ()), Token("softbreak", "br", 0)]:
            if child.type != "softbreak":
                line += child.content
                continue
            if soft_break and starts_entry(previous, line):
                soft_break.type = "hardbreak"
            previous, line, soft_break = line, "", child


# The parser drops what lies deeper than `maxNesting`; the preset's 20 is ten levels of a list.
_PARSER = MarkdownIt("commonmark", {"maxNesting": 50}).enable(["table", "strikethrough"])
_PARSER.core.ruler.push("keep_entries_apart", _keep_entries_apart)
