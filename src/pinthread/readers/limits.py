"""Where the readers stop. The limits keep one odd file from exhausting time or memory."""

from pinthread.errors import UnreadableFileError

MIB = 2**20

CORPUS_BYTES = 65_536 * MIB
"""Before and after decompression. A corpus is streamed, so this bounds only the time."""

FILE_BYTES = {
    "pdf": 2_048 * MIB,
    "text": 256 * MIB,
    "log": 256 * MIB,
    "delimited": 256 * MIB,
    # A parsed tree takes tens of times the memory of its source.
    "markdown": 16 * MIB,
    "html": 64 * MIB,
    "corpus": CORPUS_BYTES,
    "subtitles": 64 * MIB,
    "mail": 256 * MIB,
    **dict.fromkeys(("word", "slides", "workbook", "odt", "epub"), 2_048 * MIB),
    "picture": 2_048 * MIB,
    "recording": 262_144 * MIB,
}

CORPUS_LINE_CHARS = 16_000_000
ROW_CHARS = 1_000_000
TABLE_COLUMNS = 16_384
TABLE_CELLS = 5_000_000
"""Of one table in a document, after merged cells are spread out."""

SHEET_CHARS = 1_000_000_000
"""A blank cell counts as one. Shared strings let a small workbook spell out far more."""

XLS_BYTES = 256 * MIB
"""The binary format is not streamed."""

ARCHIVE_BYTES = 8_192 * MIB
ARCHIVE_RATIO = 200
"""Office files unpack to some 5 to 30 times their size, and zip bombs to 1,000."""
ARCHIVE_FREE_BYTES = 64 * MIB
"""What any archive may unpack to, whatever the ratio."""
ARCHIVE_MEMBERS = 100_000
MEMBER_BYTES = 512 * MIB
"""Of a picture or another file that is taken out whole."""
XML_BYTES = 128 * MIB
"""Of XML that is parsed into a tree. Sheets are streamed instead."""

MAIL_PARTS = 10_000
MAIL_HEADER_CHARS = 100_000

HTML_DEPTH = 10_000

PDF_PAGES = 20_000
PDF_PAGE_CHARS = 500_000


def too_large(limit: str) -> UnreadableFileError:
    """The error for a file beyond `limit`, a quantity with its unit."""
    return UnreadableFileError(f"too large: the limit is {limit}")
