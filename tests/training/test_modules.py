import json
import random

import pytest

from pinthread import Library
from pinthread.errors import PinthreadError
from pinthread.research import judge, modules
from pinthread.research.planning import Planning
from pinthread.training.modules import train_modules
from pinthread.training.regression import Examples

SHIPS = ["Tern", "Skua", "Petrel", "Gannet", "Fulmar", "Puffin", "Eider", "Dunlin"]
ASKED = [
    "When was {} set up?",
    "What year did {} begin?",
    "When was {} founded?",
    "In which year did {} start?",
    "When did {} open?",
]


@pytest.fixture
def data(tmp_path):
    paragraphs, questions = [], []
    for n, ship in enumerate(SHIPS):
        yard, year = f"{ship}dale Works", str(1900 + n)
        paragraphs += [
            {"id": f"ship{n}", "title": ship, "text": f"The {ship} was built by {yard}."},
            {"id": f"yard{n}", "title": yard, "text": f"{yard} was founded in {year}."},
        ]
        hops = [
            {"question": f"Who built the {ship}?", "answer": yard, "supporting_id": f"ship{n}"},
            {"question": ASKED[n % 5].format("#1"), "answer": year, "supporting_id": f"yard{n}"},
        ]
        questions.append(
            {
                "question": f"When was the builder of the {ship} founded?",
                "answers": [year],
                "supporting_ids": [hop["supporting_id"] for hop in hops],
                "decomposition": hops,
            }
        )
    (folder := tmp_path / "data").mkdir()
    for name, rows in (("corpus", paragraphs), ("train", questions)):
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "dev.jsonl").write_text("Reading this would fail.")
    return folder


def test_a_trained_retriever_is_compared_and_used(data, tmp_path):
    trained = train_modules(data, tmp_path / "out", only=["retriever"])

    assert trained.retriever.keys() == {"none", "shared", "clustered"}
    with Library(tmp_path / "library", modules=tmp_path / "out") as library:
        answer = library.ask(
            "When was the builder of the Skua founded?",
            data / "corpus.jsonl",
            strategy=Planning(adapters="clustered"),
        )
    assert answer.answer == "1901"


def test_a_trial_run_writes_a_planner_of_its_own_and_keeps_judges_without_data(data, tmp_path):
    trained = train_modules(data, tmp_path / "out", only=["planner", "judges"], limit=1)

    weights = "planner/adapter_model.safetensors"
    assert (trained.planner_examples, trained.judges) == (1, {})
    assert (tmp_path / "out" / weights).read_bytes() != (modules.SHIPPED / weights).read_bytes()
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"planner", "judges.json"}


def test_a_fitted_judge_recovers_the_odds_and_leaves_the_shipped_one_alone(tmp_path):
    (tmp_path / modules.JUDGES).write_bytes((modules.SHIPPED / modules.JUDGES).read_bytes())
    shipped, examples, chance = dict(judge.weights()["value"]), Examples(), random.Random(0)
    for _ in range(3000):
        x = chance.uniform(-3, 3)
        examples.add("value", {"margin": x}, chance.random() < judge.logistic(2 * x - 1))

    examples.fit(tmp_path)

    with modules.using(tmp_path):
        assert judge.weights()["value"] == pytest.approx({"bias": -1, "margin": 2}, abs=0.2)
    assert judge.weights()["value"] == shipped


def test_bad_folders_are_refused_and_left_as_they_are(data, tmp_path, write, docs):
    write("thesis.txt", "Years of work.")

    with pytest.raises(PinthreadError, match="holds other files"):
        train_modules(data, docs)
    with pytest.raises(PinthreadError, match=r"no train\.jsonl"):
        train_modules(docs, tmp_path / "out")
    with (
        pytest.raises(PinthreadError, match="holds no modules"),
        Library(tmp_path / "library", modules=docs) as library,
    ):
        library.ask("Who?", docs)
    assert [path.name for path in docs.iterdir()] == ["thesis.txt"]


def test_the_shipped_weights_stay_small():
    assert sum(path.stat().st_size for path in modules.SHIPPED.rglob("*")) < 25_000_000
