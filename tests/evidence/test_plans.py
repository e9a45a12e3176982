import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinthread.evidence.plans import Plan, PlanError

OLDER = (
    "Who built Tern? ; Who built Skua? ; When was #1 founded? ; When was #2 founded? ; "
    "least | Tern = #3 | Skua = #4"
)


def test_a_plan_prints_as_it_was_written():
    assert str(Plan.parse(OLDER)) == OLDER
    assert Plan.parse(OLDER.replace(" ; ", "\n")) == Plan.parse(OLDER)


def test_independent_steps_share_a_wave():
    assert Plan.parse(OLDER).waves() == [[1, 2], [3, 4], [5]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "1 to 12 steps"),
        ("Who built #1?", "does not come before"),
        ("Who built Tern? ; Who built Skua?", "uses step 1"),
        ("Who built Tern? ; shout | #1", "no operation"),
        ("When was Tern built? ; years | #1", "wrong number"),
        ("When was it due? ; When was it due? ; days | #1 | #2", "repeats"),
        ("sum | 2 | 2", "nothing that was looked up"),
        ("What does it cost? ; sum | #1 and more", "neither one step"),
        ("quote | risks ; count | #1", "last step"),
        ("Who built Tern? ; #1", "not a question"),
    ],
)
def test_a_plan_that_cannot_run_is_refused_with_the_reason(text, cause):
    with pytest.raises(PlanError, match=cause):
        Plan.parse(text)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from(["Who", "#1", "#2", "#0", ";", "|", "=", "sum", "list", "7", "\n"]))
)
def test_whatever_a_model_writes_is_refused_or_can_be_run_in_order(words):
    try:
        plan = Plan.parse(" ".join(words))
    except PlanError:
        return
    done = set()
    for wave in plan.waves():
        assert all(done.issuperset(plan.steps[number - 1].needs) for number in wave)
        done.update(wave)
    assert len(done) == len(plan.steps)
