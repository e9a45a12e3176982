"""Train Q-DREAM's retrieval blocks, and compare them with one shared block and with none.

The paper maximises the log cosine of helpful pairs alone, which can collapse. The loss here is
contrastive: against the other passages of the batch, and the reranker's best wrong one.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, get_args

import numpy as np

from pinthread.models.embed import Space, embed_query
from pinthread.models.retriever import SHARED, Blocks
from pinthread.research.steps.rescoring import COSINE_WEIGHT, Adapters, rescored_by, shape_of
from pinthread.research.steps.retrieval import SEARCH_HITS, Retriever
from pinthread.research.tools import Tools
from pinthread.training.descent import descend
from pinthread.training.practice import HELD_OUT, Exercise, Practice, gold_steps

CLUSTERS = 4
BATCH = 8
LEARNING_RATE = 1e-3
TESTED = 0.25
"""The share of the sources that is kept for the comparison."""


@dataclass(frozen=True, slots=True)
class Choice:
    """A step and its shortlist."""

    step: str
    texts: list[str]
    logits: list[float]
    right: int
    source: str

    @property
    def best_wrong(self) -> str:
        others = (n for n in range(len(self.texts)) if n != self.right)
        return self.texts[max(others, key=self.logits.__getitem__)]


def train_retriever(practice: Practice, out: Path) -> dict[str, float]:
    """Returns how often each kind of adapter puts the right passage first; nothing without data."""
    import torch
    from sklearn.cluster import KMeans

    choices = _choices(practice)
    tested = [each for each in choices if random.Random(each.source).random() < TESTED]
    taught = [each for each in choices if each not in tested]
    shapes = [shape_of(choice.step) for choice in taught]
    if len(set(shapes)) < CLUSTERS or not tested:
        return {}

    vectors = np.array([embed_query(shape, Space.ENGLISH) for shape in shapes])
    torch.manual_seed(0)
    blocks = Blocks(KMeans(CLUSTERS, n_init=10, random_state=0).fit(vectors).cluster_centers_)
    members = {SHARED: taught}
    for choice, shape in zip(taught, shapes, strict=True):
        members.setdefault(blocks.block_for(shape), []).append(choice)
    for name, own in members.items():
        blocks.model.set_adapter(name)
        shuffled = random.Random(0).sample(own, len(own))
        batches = [shuffled[start : start + BATCH] for start in range(0, len(own), BATCH)]
        losses = descend(blocks.model, batches, lambda batch: _loss(blocks, batch), LEARNING_RATE)
        for done, _ in enumerate(losses, 1):
            practice.progress(done, len(batches), f"Training the retriever's block {name}")
    blocks.save(out)
    return _compared(blocks, tested)


def _choices(practice: Practice) -> list[Choice]:
    found = []

    def watcher(exercise: Exercise, tools: Tools) -> None:
        for step in gold_steps(exercise.row):
            described = Retriever(tools, {}).signals(step.question, (), SEARCH_HITS)
            records = [each.passage.record for each in described]
            if step.record and step.record in records and len(records) > 1:
                texts = [each.passage.in_context for each in described]
                logits = [signals["relevance"] for signals in described.values()]
                right = records.index(step.record)
                found.append(Choice(step.question, texts, logits, right, step.record))

    exercises = [each for each in practice.exercises(HELD_OUT) if gold_steps(each.row)]
    practice.watch(exercises, watcher, "Gathering passages")
    return found


def _loss(blocks: Blocks, batch: Sequence[Choice]) -> Any:
    import torch

    helpful = [choice.texts[choice.right] for choice in batch]
    texts = list(dict.fromkeys([*helpful, *(choice.best_wrong for choice in batch)]))
    cosines = blocks.embed([choice.step for choice in batch]) @ blocks.embed(texts).T
    right = torch.tensor([texts.index(text) for text in helpful], device=cosines.device)
    return torch.nn.functional.cross_entropy(COSINE_WEIGHT * cosines, right)


def _compared(blocks: Blocks, tested: Sequence[Choice]) -> dict[str, float]:
    def is_right(choice: Choice, adapters: Adapters) -> bool:
        scores = choice.logits
        if adapters != "none":
            scores = rescored_by(blocks, choice.step, choice.texts, scores, adapters)
        return int(np.argmax(scores)) == choice.right

    return {kind: fmean(is_right(each, kind) for each in tested) for kind in get_args(Adapters)}
