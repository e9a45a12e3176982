import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinthread.evidence.passages import Passage
from pinthread.research.names import names_in
from pinthread.research.quotes import places_of, sentences


def split(text):
    return [text[start:end] for start, end in sentences(Passage(text))]


def test_sentences_do_not_end_at_initials_or_decimals():
    text = "Dr. J. R. Hart paid $4.50 in the U.S. today. Why?\nTotal: 3\n첫째다。둘째다。"

    assert split(text) == [
        "Dr. J. R. Hart paid $4.50 in the U.S. today.",
        "Why?",
        "Total: 3",
        "첫째다。",
        "둘째다。",
    ]


@settings(max_examples=200, derandomize=True)
@given(st.text('aB .!?\n"。1'))
def test_sentences_lose_nothing_but_space(text):
    assert "".join("".join(split(text)).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("answer", "text", "expected"),
    [
        ("4,287.50", "Cost: $4,287.50.", ["$4,287.50"]),
        ("24", "a -24 unit gap", ["-24"]),
        ("4563", "SKU-4563", ["4563"]),
        ("12", "rose by 12%", ["12%"]),
        ("odz", "born in Łódź.", ["Łódź"]),
        ("jean luc", "with Jean-Luc.", ["Jean-Luc"]),
        ("名古屋", "住所は名古屋です", ["名古屋"]),
        ("상주", "성주에 있다", []),
        ("50", "3.50 or 150 or 50,000", []),
        ("1.5", "15 or 1,5", []),
        ("art", "a party", []),
        (".", "a.", []),
    ],
)
def test_an_answer_is_copied_from_its_source_with_its_signs(answer, text, expected):
    assert [text[start:end] for start, end in places_of(answer, text)] == expected


def test_names_include_particles_and_codes_but_not_the_word_that_opens_a_sentence():
    text = "In Port Alder, the Bank of Skerrow's clerk met J. van Hart. The part is SKU-4563."

    expected = ["Port Alder", "Bank of Skerrow", "J. van Hart", "SKU-4563"]
    assert [name.text for name in names_in(text)] == expected
