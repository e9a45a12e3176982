"""Ask a library every question of a tasks file, and score what it says."""

from collections.abc import Sequence
from pathlib import Path

from pinthread.errors import PinthreadError, UsageError
from pinthread.evaluation import results
from pinthread.evaluation.corpus import added_hashes, given_hashes, pooled
from pinthread.evaluation.formats import Task
from pinthread.evaluation.results import Result, Setup
from pinthread.evaluation.scoring import answer_scores, recall_scores
from pinthread.evaluation.summary import Summary, summarise
from pinthread.evaluation.tasks import read_tasks
from pinthread.evidence.answers import Answer
from pinthread.library import Library
from pinthread.store.files import absolute
from pinthread.store.reports import Progress


def evaluate(
    library: Library,
    tasks_file: Path,
    *,
    corpus: Sequence[Path] = (),
    out: Path | None = None,
    limit: int | None = None,
    against: Path | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Score the first `limit` tasks. Those that `out` already holds are not asked again."""
    if limit is not None and limit < 1:
        raise UsageError("The limit must be at least 1.")
    for path in corpus:
        if not absolute(path).exists():
            raise PinthreadError(f"The corpus {path} does not exist.")
    task_set = read_tasks(tasks_file)
    tasks = task_set.tasks[:limit]
    others = None if against is None else _comparable(against, tasks)

    if task_set.paragraphs and corpus:
        # The labels name the tasks' own paragraphs, by ids that no other corpus has.
        tasks = [task.model_copy(update={"supporting_ids": []}) for task in tasks]
    elif task_set.paragraphs:
        # The pool ignores `limit`, or a shorter run would also be an easier one.
        corpus = [pooled(task_set.paragraphs)]

    # Results may lie in the corpus's folder, and are no part of it.
    ignored = {absolute(path) for path in (out, against) if path}
    about = [file for task in task_set.tasks for file in task.about]
    hashes = given_hashes([*corpus, *about], library, ignored)
    setup = Setup.of(task_set.content_hash, hashes if corpus else hashes | added_hashes(library))

    done = {result.id: result for result in results.resume(out, setup)} if out else {}
    pending = [task for task in tasks if task.id not in done]
    for number, task in enumerate(pending, len(tasks) - len(pending)):
        if progress:
            progress(number, len(tasks), "Answering")
        # The first question has to read the corpus, which is worth showing.
        reading = progress if task is pending[0] else None
        answer = library.ask(task.question, *corpus, about=task.about, progress=reading)
        done[task.id] = _scored(task, answer, setup)
        if out:
            results.append(out, done[task.id])
    return summarise([done[task.id] for task in tasks], others)


def _comparable(path: Path, tasks: Sequence[Task]) -> list[Result]:
    asked = {(task.id, task.question) for task in tasks}
    common = [other for other in results.read_results(path) if (other.id, other.question) in asked]
    if not common:
        raise PinthreadError(f"{path} holds no result for any of these questions.")
    return common


def _scored(task: Task, answer: Answer, setup: Setup) -> Result:
    # A record cut into passages takes one rank, and so does a file that has no records.
    consulted = list(dict.fromkeys(pin.record or pin.source for pin in answer.consulted))
    return Result(
        setup=setup,
        id=task.id,
        question=task.question,
        type=task.type,
        prediction=answer.answer,
        status=answer.status,
        consulted=consulted,
        scores=answer_scores(answer.answer, task.answers, task.scorer)
        | recall_scores(consulted, task.supporting_ids),
        seconds=answer.usage.seconds,
        unread=len(answer.unread),
        run=answer.run,
    )
