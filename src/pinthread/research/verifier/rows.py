"""Read a table row for one claim. In a row, only the header says what a value means."""

from collections.abc import Iterator

from pinthread.evidence.passages import CELL_SEPARATOR, Passage
from pinthread.evidence.values import parse, values_in
from pinthread.research.verifier.tokens import Token, Tokens, is_in, tokens


def as_sentences(row: Passage, claim: str) -> str:
    """The cells that the claim touches, as sentences about the first of them.

    The model mixes up the figures of a wide row, and does not know that 1940 is 1,940.
    """
    said = tokens(claim)
    cells = zip(row.headers, row.text.split(CELL_SEPARATOR), _named_columns(said, row), strict=True)
    filled = [(header, _as_in(claim, cell), named) for header, cell, named in cells if cell]
    quoted = [(header, cell) for header, cell, _ in filled if _is_mentioned(cell, said)]
    key = (quoted or filled)[0][:2]
    touched = [(h, cell) for h, cell, named in filled if named or (h, cell) in quoted]
    others = [each for each in touched if each != key]
    others = others or [each[:2] for each in filled if each[:2] != key]
    lines = [f"The {header or 'entry'} of {key[1]} is {cell}." for header, cell in others]
    return " ".join([f"{key[0]}: {key[1]}." if key[0] else f"{key[1]}.", *lines])


def in_wrong_column(said: Tokens, row: Passage) -> Iterator[Token]:
    """Details that a claim puts under a header whose cell holds something else."""
    cells = [tokens(cell) for cell in row.text.split(CELL_SEPARATOR)]
    named = _named_columns(said, row)
    # The first column says what the row is about, and needs no mention of its header.
    placed = [cell for n, cell in enumerate(cells) if named[n] or n == 0]
    loose = [t for t in said if t.is_detail and not any(is_in(t, cell) for cell in placed)]
    for cell, is_named in zip(cells[1:], named[1:], strict=True):
        if is_named and len(cell) == 1 and not any(token.is_given_by(cell[0]) for token in said):
            yield from (token for token in loose if bool(token.value) == bool(cell[0].value))


def _named_columns(said: Tokens, row: Passage) -> list[bool]:
    """Which headers the claim names. "Unit price" does not name the column "List price"."""
    words = _content(said)
    shared = [words & _content(tokens(header)) for header in row.headers]
    return [bool(ours) and not any(ours < theirs for theirs in shared) for ours in shared]


def _is_mentioned(cell: str, said: Tokens) -> bool:
    theirs = tokens(cell)
    return any(token.is_content and is_in(token, theirs) for token in said)


def _as_in(claim: str, cell: str) -> str:
    """The cell as the claim spells it, if the claim has its very value."""
    value = parse(cell) if len(tokens(cell)) == 1 else None
    return next((claim[start:end] for start, end, v in values_in(claim) if v == value), cell)


def _content(text: Tokens) -> set[str]:
    return {term for token in text if token.is_content for term in token.terms}
