"""Fit the weights in `research/weights.json`. Needs scikit-learn, and about half an hour.

    python tools/fit_judges.py DATA/multihop SCRATCH_FOLDER

Each judge is a logistic regression. The first three rank passages, and learn from training
questions with and without titles. The last two weigh answers, and also learn from the everyday
questions beside this script, half of which the files do not answer. Examples are gathered by
running the product with the weights that it has, so each stage sees the one before it.
"""

import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from training_data import SETS, rows

from pinthread import Library
from pinthread.evaluation.scoring import answer_scores
from pinthread.research import hops, judge
from pinthread.research.candidates import candidates
from pinthread.research.chains import explore
from pinthread.research.context import worth_reading
from pinthread.research.findings import absence_signals
from pinthread.research.question import Question
from pinthread.research.tools import Tools

Task = dict[str, Any]

RANKING_TASKS = 110
READING_TASKS = {"hotpotqa": 260, "2wiki": 100, "musique": 100}
OFF_TOPIC_TASKS = 12
EVERYDAY = Path(__file__).with_name("everyday")


@dataclass
class Examples:
    signals: list[judge.Signals] = field(default_factory=list)
    labels: list[float] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)

    def add(self, signals: judge.Signals, label: float, weight: float = 1) -> None:
        self.signals.append(signals)
        self.labels.append(label)
        self.weights.append(weight)

    def fit(self, name: str) -> None:
        """A label between 0 and 1, such as an F1, counts as that share of a positive example."""
        names = sorted({key for signals in self.signals for key in signals})
        x = np.array([[signals.get(key, 0) for key in names] for signals in self.signals], float)
        y, weight = np.array(self.labels, float), np.array(self.weights)
        model = LogisticRegression(max_iter=1000).fit(
            np.r_[x, x], np.repeat([1, 0], len(y)), np.r_[y * weight, (1 - y) * weight]
        )
        fitted = zip(["bias", *names], [*model.intercept_, *model.coef_[0]], strict=True)
        judge.weights()[name] = {key: round(value, 3) for key, value in fitted}
        judge.WEIGHTS_FILE.write_text(json.dumps(judge.weights(), indent=2) + "\n")
        print(f"{name}: {len(y)} examples")


def training_tasks(data: Path, name: str) -> list[Task]:
    tasks = [task for task in rows(data / name, "train") if task["supporting_ids"]]
    random.Random(0).shuffle(tasks)
    return tasks


def library_of(data: Path, scratch: Path, name: str, titles: bool) -> Library:
    corpus = scratch / f"{name}-{'titled' if titles else 'untitled'}.jsonl"
    if not corpus.exists():
        paragraphs = rows(data / name, "corpus") + rows(data / name, "train_corpus")
        kept = ({**row, "title": row["title"] if titles else None} for row in paragraphs)
        corpus.write_text("".join(json.dumps(row) + "\n" for row in kept))
    library = Library(corpus.with_suffix(""))
    library.add(corpus)
    return library


def runs(library: Library, tasks: list[Task]) -> Iterator[tuple[Task, Tools]]:
    with library:
        for task in tasks:
            searcher = library._searcher(library._whole_library())
            yield task, Tools(Question(task["question"], searcher), searcher, None, lambda *_: None)


def fit_ranking(data: Path, scratch: Path) -> None:
    examples: dict[str, Examples] = defaultdict(Examples)
    for name in SETS:
        tasks = training_tasks(data, name)
        first, second = tasks[:RANKING_TASKS], tasks[RANKING_TASKS : 2 * RANKING_TASKS]
        for titles, chosen in ((True, first), (False, second or first)):
            for task, tools in runs(library_of(data, scratch, name, titles), chosen):
                gather_ranking(examples, set(task["supporting_ids"]), tools)
    for name, gathered in examples.items():
        gathered.fit(name)


def gather_ranking(examples: dict[str, Examples], gold: set[str], tools: Tools) -> None:
    leads = explore(tools.search(), tools.follow)
    direct = [lead for lead in leads if not lead.parent]
    for lead in direct:
        examples["direct"].add(lead.signals, lead.found.passage.record in gold)
    # A link is judged given that its parent is right. One that ends at a passage which the
    # question names teaches nothing: that passage is needed whatever the link.
    named = gold & {x.found.passage.record for x in direct if x.signals["owns_name"] > 0.6}
    for parent in dict.fromkeys(lead.parent for lead in leads):
        if parent and parent.found.passage.record in gold:
            glanced = hops.links(tools.question, parent, tools.searcher)
            read = [lead for lead in leads if lead.parent is parent]
            for name, links in (("glance", glanced), ("link", read)):
                for link in links:
                    if (record := link.found.passage.record) not in named:
                        examples[name].add(link.signals, record in gold)


def fit_reading(data: Path, scratch: Path) -> None:
    everyday = Library(scratch / "everyday")
    everyday.add(EVERYDAY / "files")
    tasks = [json.loads(line) for line in (EVERYDAY / "tasks.jsonl").read_bytes().splitlines()]
    for name in SETS:  # Asked of the everyday files, these are on another subject.
        tasks += [t | {"answers": []} for t in training_tasks(data, name)[-OFF_TOPIC_TASKS:]]
    # Everyday questions count double: they are what users ask.
    sources = [(runs(everyday, tasks), 2)]
    for name, count in READING_TASKS.items():
        library = library_of(data, scratch, name, titles=True)
        sources.append((runs(library, training_tasks(data, name)[:count]), 1))

    answer, readings = Examples(), []
    for source, weight in sources:
        for task, tools in source:
            if tools.question.is_closed:
                continue
            leads = explore(tools.search(), tools.follow)
            scores = {
                candidate: answer_scores(candidate.text, task["answers"], "hotpotqa")["f1"]
                for candidate in candidates(tools, worth_reading(leads))
            }
            for candidate, score in scores.items():
                answer.add(candidate.signals, score, weight)
            readings.append((task, tools.question, leads, scores, weight))
    answer.fit("answer")

    absent = Examples()
    for task, question, leads, scores, weight in readings:
        if scores:
            best = max(scores, key=lambda candidate: candidate.probability)
            # Refusing an answerable question costs only as much as its answer was worth.
            cost = scores[best] + 0.1 if task["answers"] else 1
            absent.add(absence_signals(question, best, leads), not task["answers"], weight * cost)
    absent.fit("absent")


if __name__ == "__main__":
    data_folder, scratch_folder = map(Path, sys.argv[1:3])
    scratch_folder.mkdir(parents=True, exist_ok=True)
    fit_ranking(data_folder, scratch_folder)
    fit_reading(data_folder, scratch_folder)
