"""Ask a library every question of a tasks file, and score what it says."""

from collections.abc import Sequence
from pathlib import Path

from pinthread.errors import PinthreadError, UsageError
from pinthread.evaluation import results
from pinthread.evaluation.corpus import added_hashes, given_hashes, pooled, records
from pinthread.evaluation.formats import Task
from pinthread.evaluation.methods import Method, strategy_of
from pinthread.evaluation.results import Result, Setup, digest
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
    method: Method = "plan",
    without_gold: bool = False,
    out: Path | None = None,
    limit: int | None = None,
    against: Path | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Score the first `limit` tasks. Those that `out` already holds are not asked again.

    `without_gold` hides from each question the records that its answer rests on.
    """
    strategy = strategy_of(method, has_chat=library.chat is not None)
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

    if without_gold and not any(task.supporting_ids for task in tasks):
        raise UsageError('There is no gold to hide: no task has "supporting_ids" in this corpus.')

    # Results may lie in the corpus's folder, and are no part of it.
    ignored = {absolute(path) for path in (out, against) if path}
    searched = given_hashes(corpus, library, ignored) if corpus else added_hashes(library)
    about = given_hashes([file for task in task_set.tasks for file in task.about], library, ignored)
    contexts = records({task.context_id for task in tasks if task.context_id}, searched)
    modules = given_hashes([library.modules] if library.modules else [], library, ignored)
    setup = Setup(
        tasks=task_set.content_hash[:16],
        corpus=digest((searched | about).values()),
        method=method,
        model=library.chat.name if library.chat else None,
        modules=digest(modules.values()) if modules else None,
        without_gold=without_gold,
    )

    done = {result.id: result for result in results.resume(out, setup)} if out else {}
    pending = [task for task in tasks if task.id not in done]
    for number, task in enumerate(pending, len(tasks) - len(pending)):
        if progress:
            progress(number, len(tasks), "Answering")
        # The first question has to read the corpus, which is worth showing.
        reading = progress if task is pending[0] else None
        answer = library.ask(
            task.question,
            *corpus,
            about=[*task.about, contexts[task.context_id]] if task.context_id else task.about,
            strategy=strategy,
            without=task.supporting_ids if without_gold else (),
            progress=reading,
        )
        if answer.error:  # A failure is no wrong answer, and the question must be asked again.
            raise PinthreadError(f"Stopped at question {number + 1}. {answer.error}")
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
    hidden = setup.without_gold and bool(task.supporting_ids)
    return Result(
        setup=setup,
        id=task.id,
        question=task.question,
        type=task.type,
        prediction=answer.answer,
        status=answer.status,
        consulted=consulted,
        scores=answer_scores(answer.answer, task.answers, task.scorer)
        | recall_scores(consulted, () if hidden else task.supporting_ids),
        seconds=answer.usage.seconds,
        unread=len(answer.unread),
        run=answer.run,
        model_calls=answer.usage.model_calls,
        answerable=bool(task.answers) and not hidden,
    )
