"""Tokens to fragments and lines. Distances are in ems, so they hold at any size of type."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from pinthread.readers.layout.tokens import Token
from pinthread.readers.wrapping import starts_item

GAP_EM = 0.75
"""Wider than a space, and narrower than what separates columns or cells."""

_LEADER = re.compile(r"(?:\. ?){4}[^.\s]*\d[\d.,]*$")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


class Span:
    """Tokens on one baseline, from left to right."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self.tokens = sorted(tokens, key=lambda token: token.left)
        self.left = self.tokens[0].left
        self.right = max(token.right for token in self.tokens)
        # A typical word speaks for the span: not a bullet, a superscript or a large initial.
        words = [token for token in self.tokens if len(token.text) > 1] or self.tokens
        main = sorted(words, key=lambda token: token.size)[len(words) // 2]
        self.baseline, self.size, self.font = main.baseline, main.size, main.font

    @property
    def width_em(self) -> float:
        return (self.right - self.left) / self.size

    @cached_property
    def bold(self) -> bool:
        return all(token.bold for token in self.tokens if token.text[0].isalnum()) and any(
            token.bold for token in self.tokens
        )

    @cached_property
    def text(self) -> str:
        return "".join(separator + token.text for separator, token in self.spelled())

    @cached_property
    def wordy(self) -> bool:
        """Whether it could be a line of running text, rather than a label or a value."""
        letters = sum(map(str.isalpha, self.text))
        return self.width_em >= 9 and len(self.tokens) >= 4 and letters * 2 > len(self.text)

    @property
    def has_leader(self) -> bool:
        """Whether dots lead to a figure at its end, as in a table of contents."""
        return bool(_LEADER.search(self.text[-30:]))

    def spelled(self) -> Iterator[tuple[str, Token]]:
        """Yield each token in reading order, with the space or nothing that goes before it."""
        tokens = self.tokens
        if any(_RIGHT_TO_LEFT.match(token.text) for token in tokens):
            tokens = sorted(tokens, key=lambda token: token.order)  # As PDFium resolved it.
        previous = None
        for token in tokens:
            yield " " if previous and _apart(previous, token) else "", token
            previous = token


class Line(Span):
    """All that is printed on one baseline of a region. Wide gaps divide it into `cells`."""

    def __init__(self, fragments: list[Span]) -> None:
        super().__init__(token for fragment in fragments for token in fragment.tokens)
        self.fragments = sorted(fragments, key=lambda fragment: fragment.left)
        self.number = self.tokens[0].order
        """Tells this line from the others on its page."""

    @cached_property
    def cells(self) -> list[Span]:
        return cells_of(self.fragments)


def cells_of(fragments: list[Span]) -> list[Span]:
    """Join fragments of one line, given from left to right, that no wide gap divides."""
    groups = [[fragments[0]]]
    for fragment in fragments[1:]:
        if _belongs_with(groups[-1][-1], fragment):
            groups[-1].append(fragment)
        else:
            groups.append([fragment])
    return [
        group[0] if len(group) == 1 else Span(token for part in group for token in part.tokens)
        for group in groups
    ]


def fragments_of(tokens: list[Token]) -> list[Span]:
    """Join tokens that follow each other both in the file and on the page."""
    groups: list[list[Token]] = []
    for token in tokens:
        if groups and _adjacent(groups[-1][-1], token):
            groups[-1].append(token)
        else:
            groups.append([token])
    return [Span(group) for group in groups]


def lines_of(fragments: Iterable[Span]) -> list[Line]:
    """Group fragments by baseline, from the top down, whatever their order in the file."""
    groups: list[list[Span]] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.baseline):
        first = groups[-1][0] if groups else None
        if first and fragment.baseline - first.baseline < 0.45 * min(first.size, fragment.size):
            groups[-1].append(fragment)
        else:
            groups.append([fragment])
    return [Line(group) for group in groups]


def _gap(a: Token, b: Token) -> float:
    return max(b.left - a.right, a.left - b.right)


def _adjacent(a: Token, b: Token) -> bool:
    size = max(a.size, b.size)
    return abs(a.baseline - b.baseline) < 0.55 * size and _gap(a, b) < GAP_EM * size


def _apart(a: Token, b: Token) -> bool:
    # A footnote's number must not lengthen the figure before it.
    raised = abs(a.baseline - b.baseline) > 0.15 * a.size
    two_figures = raised and a.text[-1].isdigit() and b.text[0].isdigit()
    return b.spaced or two_figures or abs(_gap(a, b)) > 0.2 * max(a.size, b.size)


def _belongs_with(left: Span, right: Span) -> bool:
    """Bullets and currency signs stand off from their text, but are no column of their own."""
    gap_em = (right.left - left.right) / right.size
    is_marker = len(left.text) <= 4 and len(left.tokens) == 1 and starts_item(f"{left.text} ")
    is_currency = left.text in ("$", "€", "£", "¥") and right.text.lstrip("(-")[:1].isdigit()
    return gap_em < GAP_EM or is_currency or (is_marker and gap_em < 2 and right.text[0].isalpha())
