import pytest

from pinthread import Library
from pinthread.errors import PinthreadError
from pinthread.evaluation.runner import evaluate


def test_a_published_question_is_answered_from_its_paragraphs(tmp_path, write_lines, hotpot_row):
    with Library(tmp_path / "library") as library:
        summary = evaluate(library, write_lines("dev.jsonl", hotpot_row))

    assert summary.by_type["bridge"].scores["em"].mean == 1
    assert summary.overall.scores["recall@5"].mean == 1


def test_a_run_does_not_resume_once_the_library_has_changed(tmp_path, write_lines):
    tasks = write_lines("tasks.jsonl", {"id": 1, "question": "Who sings?", "answers": ["Ada"]})
    with Library(tmp_path / "library") as library:
        library.add(write_lines("corpus.jsonl", {"text": "Ada sings."}))
        evaluate(library, tasks, out=tmp_path / "results.jsonl")
        library.add(write_lines("corpus.jsonl", {"text": "Bo sings."}))

        with pytest.raises(PinthreadError, match="another corpus"):
            evaluate(library, tasks, out=tmp_path / "results.jsonl")
