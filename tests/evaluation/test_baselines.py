"""The baselines and settings of `eval`, on a real library."""

import json

import pytest
from typer.testing import CliRunner

from pinthread import Library
from pinthread.cli import app
from pinthread.errors import PinthreadError, UsageError
from pinthread.evaluation.baselines import Ircot
from pinthread.evaluation.results import read_results
from pinthread.evaluation.runner import evaluate
from tests.scripted_server import Refusal

QUESTION = "Who is the husband of the woman who founded Tarn Mill?"


@pytest.fixture
def corpus(write_lines):
    return write_lines(
        "corpus.jsonl",
        {"id": "mill", "title": "Tarn Mill", "text": "Tarn Mill was founded by Ada Voss."},
        {"id": "ada", "title": "Ada Voss", "text": "Ada Voss married Ivo Rask."},
        *({"id": n, "text": f"Sack {n} holds crop{n // 4}."} for n in range(24)),
    )


@pytest.fixture
def tasks(write_lines):
    row = {"id": 1, "question": QUESTION, "answers": ["Ivo Rask"]}
    return write_lines("tasks.jsonl", row | {"supporting_ids": ["mill", "ada"]})


@pytest.fixture
def served(tmp_path, chat_server):
    with Library(tmp_path / "library", model="scripted", model_url=chat_server.url) as opened:
        yield opened


def test_ircot_searches_for_each_sentence_of_its_reasoning(chat_server, served, corpus, tasks):
    first = "Tarn Mill was founded by Ada Voss."
    chat_server.script(f"{first} She sold crop1.", "Thus crop2.", "The answer is Ivo.", "Ivo Rask.")

    summary = evaluate(served, tasks, corpus=[corpus], method="ircot")

    prompts = [json.dumps(request.body["messages"]) for request in chat_server.requests]
    assert ["married Ivo" in prompt for prompt in prompts] == [False, True, True, True]
    assert "Sack" not in prompts[-1] and "crop1" not in prompts[-1]
    assert prompts[3].startswith(prompts[2][:-1])
    assert (summary.overall.scores["em"].mean, summary.mean_model_calls) == (1, 4)


def test_ircot_stops_at_ten_sentences_and_fifteen_paragraphs(chat_server, served, corpus):
    chat_server.script(lambda request: f"There is crop{len(chat_server.requests)}.")

    served.ask(QUESTION, corpus, strategy=Ircot())

    assert len(chat_server.requests) == 11
    assert len(served.show().steps[-1].given) == 15


def test_ircot_asks_for_a_model_before_any_work(library, tasks):
    with pytest.raises(UsageError, match="--model"):
        evaluate(library, tasks, method="ircot")


def test_closed_book_sees_no_passage_and_one_shot_five(chat_server, served, corpus, tasks):
    chat_server.script("Ivo Rask")

    for method in ("closed-book", "one-shot"):
        evaluate(served, tasks, corpus=[corpus], method=method)

    closed, one_shot = (request.text for request in chat_server.requests)
    assert closed == f"Question: {QUESTION}"
    assert len(one_shot.removesuffix(closed).strip().splitlines()) == 5 and "Ada Voss" in one_shot


def test_with_no_chat_model_the_embedded_reader_answers(library, corpus, write_lines):
    row = {"id": 1, "question": "Who founded Tarn Mill?", "answers": ["Ada Voss"]}
    tasks = write_lines("tasks.jsonl", row)

    def score(method):
        return evaluate(library, tasks, corpus=[corpus], method=method).overall.scores["em"].mean

    assert (score("closed-book"), score("one-shot")) == (0, 1)


def test_hidden_gold_reaches_no_prompt(chat_server, served, corpus, tasks):
    chat_server.script("Bo")

    summary = evaluate(served, tasks, corpus=[corpus], method="one-shot", without_gold=True)

    assert "Ada" not in chat_server.requests[0].text
    assert list(summary.abstention) == ["unanswerable"] and "recall@5" not in summary.overall.scores


def test_a_context_record_is_given_with_its_question(chat_server, served, corpus, write_lines):
    row = {"id": 1, "question": "Whom did she marry?", "answers": ["Ivo"], "context_id": "ada"}
    chat_server.script("Ivo")

    evaluate(served, write_lines("tasks.jsonl", row), corpus=[corpus], method="closed-book")

    assert chat_server.requests[0].text.startswith("Ada Voss: Ada Voss married Ivo Rask.\n\nQ")


def test_a_failing_server_stops_the_run_and_costs_no_question(chat_server, corpus, tasks, tmp_path):
    chat_server.script(Refusal(404), "Ivo Rask")
    out = tmp_path / "results.jsonl"
    command = ["eval", tasks, "--corpus", corpus, "--out", out, "--method", "one-shot"]
    command = [*map(str, command), "--model", "scripted", "--model-url", chat_server.url]

    failed = CliRunner().invoke(app, command)
    assert isinstance(failed.exception, PinthreadError) and "404" in str(failed.exception)
    assert read_results(out) == []

    tables = CliRunner().invoke(app, command).stdout
    assert "Abstention" in tables and "model calls" in tables
    assert [result.prediction for result in read_results(out)] == ["Ivo Rask"]
