import random
import textwrap

from pinthread.research.verifier.prose import sentences_of

SENTENCES = [
    "Dr. Ada Marsh joined the Leeds office of Quillon Logistics on 3 May 2021.",
    "The fleet grew by 7.5% in the year after that.",
    "Its largest customer is the Arden Group of Bristol.",
    "Nobody left.",
]


def test_markdown_gives_its_sentences_and_rows():
    text = """# Tern Bridge

It opened in **1932**. See [the report](report.pdf).

- Toll: $2
- No lorries
  1. Buses are free

| Span | Length |
|---|---|
| North | 40 m |

```
not a claim
```
"""
    assert [sentence.meaning for sentence in sentences_of(text)] == [
        "Tern Bridge opened in 1932.",
        "See the report.",
        "Toll: $2",
        "No lorries",
        "Buses are free",
        "Span: North; Length: 40 m",
    ]


def test_wrapping_changes_no_sentence():
    rng = random.Random(0)
    for width in range(50, 121):
        chosen = rng.sample(SENTENCES, len(SENTENCES))
        wrapped = textwrap.fill(" ".join(chosen), width)

        assert [sentence.text for sentence in sentences_of(wrapped)] == chosen, wrapped


def test_a_pronoun_gets_the_nearest_subject_that_fits():
    text = """Ada Marsh is a pilot. The tug sank. She swam ashore. In 1990, her log was found.

The library is open late. It has 200 seats. It takes a day to join."""

    assert [sentence.meaning for sentence in sentences_of(text)][2:] == [
        "Ada Marsh swam ashore.",
        "In 1990, Ada Marsh's log was found.",
        "The library is open late.",
        "The library has 200 seats.",
        "It takes a day to join.",
    ]
