"""Tell a line that merely ran out of room from one that its author ended.

In a passage, "\\n" ends a sentence. A wrap mistaken for a break cuts a quote in half, and a
break mistaken for a wrap glues `Total: 12` to the label after it.
"""

import re

from pinthread.readers.characters import UNSPACED

_LIST_ITEM = re.compile(r"[•◦▪■□●○‣·※▶►✓①-⑳]|(?:[-–*+]|\(?\d{1,3}[.)]|\(?[a-z]\)|\[\d{1,3}\])\s")
_LABEL = re.compile(r"[^\W\d_][^\s:：,.]{0,24}(?: [^\s:：,.]{1,24}){0,3} ?(?::(?:\s|$)|：)")
_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’)」]*$")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def starts_item(line: str) -> bool:
    """Whether `line` opens with a bullet or a list number."""
    return bool(_LIST_ITEM.match(line))


def has_label(line: str) -> bool:
    """Whether `line` has the form `Key: value`."""
    return bool(_LABEL.match(line))


def starts_entry(previous: str, line: str) -> bool:
    """Whether `line` is a list item or a `Key: value` line, and so stands on its own."""
    # In "…one thing above\nall: water", the colon belongs to a sentence that runs on.
    return starts_item(line) or (has_label(line) and (has_label(previous) or not line[0].islower()))


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-8:]))


def wrap_joint(previous: str, line: str) -> str:
    """What stands in for a wrap: a space, except in scripts that are written without."""
    return "" if _UNSPACED.match(previous[-1:]) and _UNSPACED.match(line) else " "
