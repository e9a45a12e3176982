"""Put training questions to a library, and watch what research makes of them."""

import json
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pinthread.evaluation.rows import read_bytes, rows
from pinthread.evidence.plans import REFERENCE, resolved
from pinthread.library import Library
from pinthread.research.finding import NOT_FOUND, Finding
from pinthread.research.tools import Tools
from pinthread.store.reports import Progress
from pinthread.training.labels import as_question
from pinthread.training.rows import DataSet, Row, read_data_sets

EVERYDAY = Path(__file__).with_name("everyday")
"""Model-written files and questions, half of which the files do not answer."""
EVERYDAY_WEIGHT = 2
"""They are few, and they are what users ask."""
HELD_OUT = 300
"""Of a data set's questions with sources. The planner does not learn from these."""


@dataclass(frozen=True, slots=True)
class Exercise:
    row: Row
    library: Path
    without_gold: bool = False
    weight: float = 1

    @property
    def is_answerable(self) -> bool:
        return bool(self.row.answers) and not self.without_gold


@dataclass(frozen=True, slots=True)
class GoldStep:
    question: str
    answers: Sequence[str]
    record: str | None
    earlier: tuple[str, ...]
    """The records that gave the values in the question."""


def held_out(data_set: DataSet) -> list[Row]:
    """The questions for the judges and the retriever, in one fixed order."""
    with_sources = [r for r in data_set.rows if r.supporting_ids and not r.context_id]
    random.Random(0).shuffle(with_sources)
    return with_sources[:HELD_OUT] if data_set.corpus else []


def gold_steps(row: Row) -> list[GoldStep]:
    """Each hop with the true answers filled in; or the question, if it is a plain one."""
    hops = row.decomposition
    if not hops and row.type in ("lookup", "unanswerable"):
        return [GoldStep(row.question, row.answers, None, ())]
    if not all(hop.answer and hop.supporting_id for hop in hops):
        return []
    names = {number: hop.answer or "" for number, hop in enumerate(hops, 1)}
    steps: list[GoldStep] = []
    for hop in hops:
        needs = [int(n) for n in REFERENCE.findall(hop.question)]
        if not all(1 <= n <= len(steps) for n in needs):
            return []
        earlier = (r for n in needs for r in (*steps[n - 1].earlier, steps[n - 1].record) if r)
        question = resolved(as_question(hop.question), names)
        steps.append(GoldStep(question, [hop.answer or ""], hop.supporting_id, tuple(earlier)))
    return steps


@dataclass(frozen=True, slots=True)
class Practice:
    data_sets: Sequence[DataSet]
    scratch: Path
    modules: Path
    progress: Progress
    limit: int | None = None
    """The most questions of one kind, for a quick run."""

    def exercises(self, titled: int, untitled: int = 0, without_gold: int = 0) -> list[Exercise]:
        """So many questions from each data set, of each kind."""
        found = []
        for data_set in self.data_sets:
            if not (held := held_out(data_set)):
                continue
            library = self._library(data_set, titles=True)
            found += [Exercise(row, library) for row in held[:titled][: self.limit]]
            found += [Exercise(row, library, True) for row in held[:without_gold][: self.limit]]
            if untitled:
                library = self._library(data_set, titles=False)
                found += [Exercise(row, library) for row in held[:untitled][: self.limit]]
        return found

    def everyday(self, off_topic: int = 0) -> list[Exercise]:
        """With so many questions of each data set, which these files know nothing of."""
        library = self._filled(self.scratch / "everyday", EVERYDAY / "files")
        asked = read_data_sets(EVERYDAY)[0].rows[: self.limit]
        for data_set in self.data_sets:
            others = held_out(data_set)[::-1][:off_topic][: self.limit]
            asked += [Row(question=row.question) for row in others]
        return [Exercise(row, library, weight=EVERYDAY_WEIGHT) for row in asked]

    def watch(
        self, exercises: Sequence[Exercise], watcher: Callable[[Exercise, Tools], None], what: str
    ) -> None:
        for done, (exercise, library) in enumerate(self._opened(exercises)):
            self.progress(done, len(exercises), what)

            def strategy(tools: Tools, exercise: Exercise = exercise) -> Finding:
                tools.chat = None  # One may be set in the environment. It must not see this data.
                watcher(exercise, tools)
                return NOT_FOUND

            hidden = exercise.row.supporting_ids if exercise.without_gold else ()
            library.ask(exercise.row.question, strategy=strategy, without=hidden)

    def _opened(self, exercises: Sequence[Exercise]) -> Iterator[tuple[Exercise, Library]]:
        for folder in dict.fromkeys(exercise.library for exercise in exercises):
            with Library(folder, modules=self.modules) as library:
                yield from ((each, library) for each in exercises if each.library == folder)

    def _library(self, data_set: DataSet, titles: bool) -> Path:
        """People's files seldom have titles that name their subject, so some lessons go without."""
        folder = self.scratch / f"{data_set.name}-{'titled' if titles else 'untitled'}"
        corpus = folder.with_name(f"{folder.name}.jsonl")
        paragraphs = (row for file in data_set.corpus for _, row in rows(read_bytes(file), file))
        text = "".join(json.dumps(p if titles else p | {"title": None}) + "\n" for p in paragraphs)
        if not corpus.exists() or corpus.read_text("ascii") != text:
            self.scratch.mkdir(parents=True, exist_ok=True)
            corpus.write_text(text, "ascii")
        return self._filled(folder, corpus)

    def _filled(self, folder: Path, files: Path) -> Path:
        with Library(folder) as library:
            library.add(files, progress=self.progress)
        return folder
