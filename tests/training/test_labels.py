import pytest

from pinthread.training.labels import plan_of
from pinthread.training.rows import Row


def row(question, answer, *hops, **more):
    steps = [{"question": hop, "answer": value} for hop, value in hops]
    return Row(question=question, answers=[answer], decomposition=steps, **more)


def test_triples_become_questions():
    plan = plan_of(
        row(
            "Where was the maker of Kes born?",
            "Leeds",
            ("Kes >> director", "Ana Roy"),
            ("#1 >> place of birth", "Leeds"),
        )
    )

    assert str(plan) == "Who directed Kes? ; Where was #1 born?"


@pytest.mark.parametrize(("answer", "kind"), [("Tern", "least"), ("Skua", "most")])
def test_the_missing_comparison_is_the_one_that_gives_the_answer(answer, kind):
    hops = ("Tern >> inception", "1971"), ("Skua >> inception", "9 June 2004")

    plan = plan_of(row("Which of Tern and Skua is it?", answer, *hops))

    assert str(plan.steps[-1]) == f"{kind} | Tern = #1 | Skua = #2"


def test_operators_become_operations():
    hops = [(hop, None) for hop in ("pages of Tern", "number of #1", "pages of Skua")]
    hops += [("number of #3", None), ("which is highest of #2 , #4", None)]
    operators = ["select", "aggregate", "select", "aggregate", "comparison"]

    plan = plan_of(row("Which has more pages, Tern or Skua?", "", *hops, operators=operators))

    assert str(plan) == (
        "How many pages of Tern? ; How many pages of Skua? ; most | Tern = #1 | Skua = #2"
    )


def test_a_plan_with_a_name_that_the_question_lacks_is_not_taught():
    hops = ("Who built the Marram Belle?", "Harl Yard"), ("Where is #1?", "Kelby")

    assert plan_of(row("Where is the builder of the ferry?", "Kelby", *hops)) is None
