import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinthread.research.steps.standins import StandIns


@pytest.mark.parametrize(
    ("question", "hidden"),
    [
        ("Who is Lech Wałęsa's wife?", "Who is Alpha's wife?"),
        ("Was Kes (1969 film) made before The Hobbit: A Tale?", "Was Alpha made before Delta?"),
        ("Who built Delta and Alpha?", "Who built Alpha and Delta?"),
        ("Give the price of SKU-4563.", "Give the price of Alpha."),
        ("Does the US sell to us?", "Does the Alpha sell to us?"),
    ],
)
def test_names_are_hidden_and_come_back(question, hidden):
    stand_ins = StandIns.of(question)

    assert stand_ins.hide(question) == hidden
    assert stand_ins.reveal(hidden) == question


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(["who", "Ana", "Roy", "of", "Delta", "Żuk", "and", "M2", "3"])))
def test_hiding_loses_no_word(words):
    question = " ".join(words) + "?"
    stand_ins = StandIns.of(question)

    assert stand_ins.reveal(stand_ins.hide(question)) == question
