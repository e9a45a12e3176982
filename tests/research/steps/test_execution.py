"""Real search and readers. Only the plan is given, to force each path through its execution."""

import pytest

from pinthread import Library
from pinthread.evidence.plans import Plan
from pinthread.research.planning import Planning
from pinthread.research.reading import Reading
from pinthread.research.steps.small import SmallReader

FILES = {
    "fleet.txt": "The Oxcombe line owns the ferries Tern, Skua and Petrel.",
    "tern.txt": "The Tern was built by Harl Yard. The Tern was launched on 3 May 1971.",
    "skua.txt": "The Skua was built by Dunmore Works. The Skua was launched on 9 June 2004.",
    "petrel.txt": "The Petrel was built by Harl Yard. The Petrel was launched on 1 March 1968.",
    "harl.txt": "Harl Yard is a shipyard in Port Alder. Harl Yard was founded in 1902.",
    "dunmore.txt": "Dunmore Works is a shipyard in Kelby. Dunmore Works was founded in 1888.",
    "court.txt": "Harl Yard sued Dunmore Works in 1995, over a patent for rudders.",
}


@pytest.fixture(scope="module")
def harbour(tmp_path_factory):
    folder = tmp_path_factory.mktemp("harbour")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with Library(tmp_path_factory.mktemp("library")) as library:
        library.add(folder)
        yield library


@pytest.fixture
def ask(harbour, monkeypatch):
    def ask_by(question, plan, library=harbour, **options):
        monkeypatch.setattr(SmallReader, "plan", lambda *_: Plan.parse(plan))
        return library.ask(question, strategy=Planning(**options))

    return ask_by


def test_a_choice_is_computed_from_two_branches_that_are_read_as_batches(ask, harbour):
    answer = ask(
        "Which has the older builder, Tern or Skua?",
        "Who built Tern? ; Who built Skua? ; When was #1 founded? ; When was #2 founded? ; "
        "least | Tern = #3 | Skua = #4",
    )

    assert (answer.status, answer.answer) == ("answered", "Skua")
    [operation] = answer.graph.operations
    values = {fact.id: fact.value for fact in answer.graph.facts}
    assert [values[node] for node in operation.depends_on] == ["1902", "1888"]
    assert {claim.verdict for claim in answer.claims} == {"supported"}
    reads = [step.query for step in harbour.show(answer.run).steps if step.tool == "read"]
    assert "Who built Tern? Who built Skua?" in reads


def test_a_step_may_need_two_others(ask):
    answer = ask(
        "When did the builder of the Tern sue the builder of the Skua?",
        "Who built the Tern? ; Who built the Skua? ; When did #1 sue #2?",
    )

    assert answer.answer == "1995"
    assert len(answer.graph.facts[-1].depends_on) == 2


def test_a_step_is_done_for_each_item_of_a_list(ask):
    answer = ask(
        "How many ferries of the Oxcombe line were launched before 2000?",
        "list | Which ferries does the Oxcombe line own? ; When was #1 launched? ; "
        "below | #2 | 2000 ; count | #3",
    )

    assert answer.answer == "2"
    assert "9 June 2004" in [fact.value for fact in answer.graph.facts]
    assert {claim.verdict for claim in answer.claims} == {"supported"}


def test_a_count_that_did_not_cover_the_scope_says_how_much_it_did(ask, monkeypatch):
    monkeypatch.setattr("pinthread.research.steps.retrieval.LIST_HITS", 1)
    answer = ask(
        "How many ferries does the Oxcombe line own?",
        "list | Which ferries does the Oxcombe line own? ; count | #1",
        chains=False,
    )

    assert (answer.status, answer.answer) == ("partial", "3")
    assert "of 7 examined" in answer.missing


def test_a_dead_end_is_backed_out_of(ask, monkeypatch):
    read = SmallReader.read

    def misled(self, tools, asks):
        """Prefers a builder that no file knows, and finds nothing about it."""
        [ask], [readings] = asks, read(self, tools, asks)
        if ask.question == "Who built the Tern?":
            right = readings[0]
            return [[Reading("Nobody", right.found, right.place, 0.99), right]]
        return [[] if "Nobody" in ask.question else readings]

    monkeypatch.setattr(SmallReader, "read", misled)
    answer = ask(
        "When was the builder of the Tern founded?",
        "Who built the Tern? ; When was #1 founded?",
        chains=False,
    )

    assert [fact.value for fact in answer.graph.facts] == ["Harl Yard", "1902"]


def test_a_plan_that_fails_leaves_the_answer_to_the_chains(ask):
    answer = ask("When was Harl Yard founded?", "Who built the Tern? ; sum | #1 | 3")

    assert answer.answer == "1902"


def test_a_tie_is_shown_with_its_quotes_and_is_no_silence(ask):
    answer = ask(
        "Which builder is older, that of the Tern or of the Petrel?",
        "Who built the Tern? ; Who built the Petrel? ; When was #1 founded? ; "
        "When was #2 founded? ; least | Tern = #3 | Petrel = #4",
        chains=False,
    )

    assert (answer.status, answer.answer) == ("partial", None)
    assert "tied at 1902" in answer.missing
    assert len(answer.claims) >= 3


def test_a_label_may_be_an_earlier_value(ask):
    answer = ask(
        "Which is older, the builder of the Tern or of the Skua?",
        "Who built the Tern? ; Who built the Skua? ; When was #1 founded? ; "
        "When was #2 founded? ; least | #1 = #3 | #2 = #4",
    )

    assert answer.answer == "Dunmore Works"


@pytest.mark.parametrize(
    ("question", "plan"),
    [
        ("How many yards built the Tern?", "Who built the Tern? ; count | #1"),
        ("Was the Tern launched after 1950?", "When was the Tern launched? ; greater | #1 | 1990"),
        (
            "Was the Tern not launched after 1950?",
            "When was the Tern launched? ; greater | #1 | 1950",
        ),
    ],
)
def test_a_plan_that_is_not_the_question_is_never_answered(ask, question, plan):
    assert ask(question, plan, chains=False).status != "answered"


def test_a_number_sign_in_the_question_is_no_reference(library, write):
    path = write("a.txt", "Invoice #1 was paid by Ana Roy.\n\nThe office is in Kelby.")

    for strategy in (Planning(), Planning(decompose=False, chains=False)):
        assert library.ask("Who paid invoice #1?", path, strategy=strategy).answer == "Ana Roy"


def test_sources_that_disagree_are_both_shown(library, write, docs):
    write("survey.txt", "The Oxcombe bridge opened in 1932.")
    write("guide.txt", "The Oxcombe bridge opened in 1936, with a parade.")

    answer = library.ask("When did the Oxcombe bridge open?", docs)

    assert answer.status == "conflicting"
    assert sorted(answer.answer.split(" or ")) == ["1932", "1936"]
    assert len({claim.pins[0].source for claim in answer.claims}) == 2


@pytest.mark.parametrize("adapters", ["shared", "clustered"])
def test_the_shipped_adapters_rescore_a_step(ask, adapters):
    answer = ask(
        "When was the builder of the Skua founded?",
        "Who built the Skua? ; When was #1 founded?",
        adapters=adapters,
        chains=False,
    )

    assert answer.answer == "1888"
