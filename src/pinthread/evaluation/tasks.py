"""Read a tasks file in any of the formats."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from pinthread.errors import PinthreadError
from pinthread.evaluation.formats import HotpotRow, MusiqueRow, Paragraph, Task
from pinthread.evaluation.rows import read_bytes, rows, validated


@dataclass(frozen=True, slots=True)
class TaskSet:
    """The content of a tasks file. Only the published formats bring paragraphs."""

    tasks: list[Task]
    paragraphs: set[Paragraph]
    content_hash: str


def read_tasks(path: Path) -> TaskSet:
    """Check the whole file now, so that a bad row does not end a run hours later."""
    data = read_bytes(path)
    tasks: dict[str, Task] = {}
    paragraphs: set[Paragraph] = set()
    for place, row in rows(data, path):
        if "answers" in row or not row.keys() & {"context", "paragraphs"}:
            task = _with_files(validated(Task, row, place), path.parent, place)
        elif row.get("answerable") is False:
            # MuSiQue-Full repeats each question with a paragraph withheld, which pooling would
            # hand back. Its official EM and F1 leave these rows out too.
            continue
        else:
            published = (
                validated(HotpotRow, row, place)
                if "context" in row
                else validated(MusiqueRow, row, place)
            )
            task = published.task()
            paragraphs.update(published.pool())
        if task.id in tasks:
            raise PinthreadError(f"{place}: the id {task.id!r} is used twice.")
        tasks[task.id] = task
    if not tasks:
        raise PinthreadError(f"{path} holds no tasks.")
    return TaskSet(list(tasks.values()), paragraphs, hashlib.sha256(data).hexdigest())


def _with_files(task: Task, folder: Path, place: str) -> Task:
    about = [(folder / name).absolute() for name in task.about]
    for file in about:
        if not file.exists():
            raise PinthreadError(f'{place}: "about" names {file}, which does not exist.')
    return task.model_copy(update={"about": about})
