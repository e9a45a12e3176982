import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinthread.evaluation.scoring import answer_scores, normalise, recall_scores

quick = settings(derandomize=True, max_examples=60, deadline=None)
phrases = st.lists(st.sampled_from(["the", "Yes", "no", "red,", "red", "A-ha", "!"])).map(" ".join)
scorers = st.sampled_from(["hotpotqa", "musique"])


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("The  Beatles!", "beatles"),
        ("A-ha", "aha"),
        ("$4,287.50", "428750"),
        ("an anthem", "anthem"),
        ("1914–18", "1914–18"),
    ],
)
def test_case_articles_and_only_ascii_punctuation_are_ignored(text, normal):
    assert normalise(text) == normal


@pytest.mark.parametrize(
    ("prediction", "gold", "hotpotqa", "musique"),
    [
        ("New New York", "New York City", 2 / 3, 2 / 3),
        ("yes", "Yes Minister", 0, 2 / 3),
        ("no it is not", "no", 0, 0.4),
        ("Yes.", "yes", 1, 1),
        ("the", "The The", 0, 1),
        (None, "Paris", 0, 0),
    ],
)
def test_each_data_set_gets_its_own_f1(prediction, gold, hotpotqa, musique):
    assert answer_scores(prediction, [gold], "hotpotqa")["f1"] == pytest.approx(hotpotqa)
    assert answer_scores(prediction, [gold], "musique")["f1"] == pytest.approx(musique)


def test_a_longer_answer_covers_the_gold_one_without_matching_it():
    assert answer_scores("in Paris", ["Paris"], "hotpotqa") == {"em": 0, "f1": 2 / 3, "cover_em": 1}


def test_a_gold_answer_of_only_articles_is_not_covered_by_everything():
    assert answer_scores("Blur", ["The The"], "hotpotqa")["cover_em"] == 0


def test_only_silence_is_right_when_there_is_no_answer():
    assert set(answer_scores(None, [], "hotpotqa").values()) == {1}
    assert set(answer_scores("the", [], "hotpotqa").values()) == {0}


@quick
@given(phrases, phrases, phrases, scorers)
def test_each_score_is_the_best_over_aliases(prediction, gold, alias, scorer):
    first, second = (answer_scores(prediction, [answer], scorer) for answer in (gold, alias))

    both = answer_scores(prediction, [gold, alias], scorer)

    assert both == {name: max(first[name], second[name]) for name in both}


@quick
@given(phrases, phrases, scorers)
def test_f1_is_symmetric_and_lies_between_zero_and_one(one, other, scorer):
    f1 = answer_scores(one, [other], scorer)["f1"]

    assert 0 <= f1 == answer_scores(other, [one], scorer)["f1"] <= 1


def test_recall_is_the_share_of_gold_records_near_the_top():
    scores = recall_scores(list("axbyzc"), list("abcd"))

    assert scores == {"recall@2": 0.25, "recall@5": 0.5, "recall@10": 0.75}
