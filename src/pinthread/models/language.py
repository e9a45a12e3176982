"""Which texts the English-only models can read."""

import pycld2

MIN_ENGLISH_SHARE = 0.7
"""An English text may quote some other language, but not so much that a model misses its sense."""


def is_english(text: str) -> bool:
    """True also for text in no language, such as a part number or a row of figures."""
    if not text.isprintable():  # The detector rejects control and unassigned characters.
        text = "".join(character if character.isprintable() else " " for character in text)
    # The hint settles one- and two-word queries, which are too short to tell.
    languages = pycld2.detect(text, isPlainText=True, bestEffort=True, hintLanguage="en")[2]
    shares = {code: percent for _, code, percent, _ in languages if code != "un"}
    return bool(shares.get("en", 0) >= MIN_ENGLISH_SHARE * sum(shares.values()))
