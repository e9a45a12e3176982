"""Fit the judges, from ranking passages to deciding what may be called `answered`.

Examples come from running the product with the weights that it has, so each lesson builds on
those before it. No planner or reader has been trained on these questions or their sources.
"""

from collections.abc import Callable, Sequence
from functools import partial

from pinthread.evaluation.scoring import answer_scores
from pinthread.research import hops
from pinthread.research.planning import Planning, chances, weighed
from pinthread.research.quotes import places_of
from pinthread.research.reading import Ask
from pinthread.research.steps.execution import PASSAGES, first
from pinthread.research.steps.retrieval import SEARCH_HITS, Retriever
from pinthread.research.steps.small import SmallReader
from pinthread.research.tools import Tools
from pinthread.research.whole import Whole
from pinthread.store.search import Found
from pinthread.training.practice import HELD_OUT, Exercise, GoldStep, Practice, gold_steps
from pinthread.training.regression import Examples

Watcher = Callable[[Examples, Exercise, Tools], None]

WITHOUT_GOLD_WEIGHT = 0.5


def lessons(practice: Practice) -> dict[str, tuple[Watcher, Callable[[], list[Exercise]]]]:
    """In the order in which they must be learnt."""

    def in_steps(titled: int, untitled: int = 0, without_gold: int = 0) -> list[Exercise]:
        mixed = practice.exercises(titled, untitled, without_gold) + practice.everyday()
        return [exercise for exercise in mixed if gold_steps(exercise.row)]

    def of_any_kind(titled: int, without_gold: int = 0, off_topic: int = 0) -> list[Exercise]:
        """Questions that come without steps are the freely worded ones, so more are taken."""
        mixed = practice.exercises(HELD_OUT, 0, without_gold) + practice.everyday(off_topic)
        free = [exercise for exercise in mixed if not gold_steps(exercise.row)]
        return free + in_steps(titled, 0, without_gold)

    return {
        "chains": (_chains, partial(practice.exercises, 110, 110)),
        "passages": (_passages, partial(in_steps, 120, 50, 20)),
        "values": (_values, partial(in_steps, 120, 0, 20)),
        "whole answers": (_whole_answers, partial(of_any_kind, 80)),
        "status": (_status, partial(of_any_kind, 120, 20, 8)),
    }


def fit_judges(practice: Practice) -> dict[str, int]:
    """Returns the number of examples that each judge was fitted on."""
    fitted: dict[str, int] = {}
    for name, (watcher, exercises) in lessons(practice).items():
        examples = Examples()
        practice.watch(exercises(), partial(watcher, examples), f"Practising {name}")
        fitted |= examples.fit(practice.modules)
    return fitted


def _chains(examples: Examples, exercise: Exercise, tools: Tools) -> None:
    gold, leads = set(exercise.row.supporting_ids), Planning().leads(tools)
    direct = [lead for lead in leads if not lead.parent]
    for lead in direct:
        examples.add("direct", lead.signals, lead.found.passage.record in gold)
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
                        examples.add(name, link.signals, record in gold)


def _passages(examples: Examples, exercise: Exercise, tools: Tools) -> None:
    retriever = Retriever(tools, chances(Planning().leads(tools)))
    for step in gold_steps(exercise.row):
        described = retriever.signals(step.question, _earlier(step, tools), SEARCH_HITS)
        for found, signals in described.items():
            examples.add("passage", signals, _answers(step, found), exercise.weight)


def _values(examples: Examples, exercise: Exercise, tools: Tools) -> None:
    retriever = Retriever(tools, chances(Planning().leads(tools)))
    for step in gold_steps(exercise.row):
        ranked = retriever.retrieve(step.question, _earlier(step, tools), many=False)
        [readings] = SmallReader().read(tools, [Ask(step.question, first(ranked, PASSAGES))])
        for reading in readings:
            if "guessed" not in reading.signals:
                score = _f1(reading.value, step.answers)
                examples.add("value", reading.signals, score, exercise.weight)


def _whole_answers(examples: Examples, exercise: Exercise, tools: Tools) -> None:
    for candidate in Whole(tools, Planning().leads(tools)).candidates:
        score = _f1(candidate.text, exercise.row.answers)
        examples.add("answer", candidate.signals, score, exercise.weight)


def _status(examples: Examples, exercise: Exercise, tools: Tools) -> None:
    strategy, answers = Planning(), exercise.row.answers
    leads = strategy.leads(tools)
    planned, whole = weighed(tools, strategy.execution(tools, leads), leads)
    weight = WITHOUT_GOLD_WEIGHT if exercise.without_gold else exercise.weight
    if planned:
        score = _f1(planned.best.text, answers)
        examples.add("planned alone", planned.signals({}), score, weight)
        if whole.answers:
            examples.add("planned", planned.signals(whole.answers), score, weight)
    for best in whole.candidates[:1]:
        score = _f1(best.text, answers)
        examples.add("whole", whole.signals(), score, weight)
        # Refusing an answerable question costs only as much as its answer was worth.
        cost = score + 0.1 if exercise.is_answerable else 1
        examples.add("absent", whole.absence_signals(), not exercise.is_answerable, weight * cost)


def _earlier(step: GoldStep, tools: Tools) -> list[Found]:
    return tools.searcher.of_records(step.earlier)


def _answers(step: GoldStep, found: Found) -> bool:
    has_answer = any(places_of(answer, found.passage.in_context) for answer in step.answers)
    return has_answer and step.record in (None, found.passage.record)


def _f1(answer: str, gold: Sequence[str]) -> float:
    return answer_scores(answer, gold, "hotpotqa")["f1"]
