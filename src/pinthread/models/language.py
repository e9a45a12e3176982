"""Which texts the English-only models can read."""

import pycld2

MIN_SCORE = 500
"""CLD2 scores real text near 1,000. Far below that it is guessing, as at two words of jargon."""


def is_english(text: str) -> bool:
    """Whether at least half is English. True also for a part number or a row of figures."""
    if not text.isprintable():  # The detector rejects control and unassigned characters.
        text = "".join(character if character.isprintable() else " " for character in text)
    # Names look like any language, so English gets the benefit of the doubt. In a few ordinary
    # words, though, that hint would outweigh the evidence.
    few_words = len(text.split()) <= 5 and not text.istitle()
    hint = {} if few_words else {"hintLanguage": "en"}
    languages = pycld2.detect(text, isPlainText=True, bestEffort=True, **hint)[2]
    english = sum(percent for _, code, percent, _ in languages if code == "en")
    other = sum(
        percent for _, code, percent, score in languages if code != "en" and score >= MIN_SCORE
    )
    return bool(english >= other)
