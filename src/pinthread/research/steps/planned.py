"""The answer of a plan that has been filled in, and how far to trust it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from pinthread.research.candidates import overlap
from pinthread.research.doubts import Doubt, disputed, unstated
from pinthread.research.judge import Signals, log_odds
from pinthread.research.names import bare
from pinthread.research.nodes import Node, Quote, in_order
from pinthread.research.proposal import Proposal
from pinthread.research.question import Question
from pinthread.research.reading import Reading
from pinthread.research.steps.execution import Execution
from pinthread.research.steps.outcomes import Outcome

RIVALS_FROM = 12
"""So many of the consulted passages are searched for a sentence that says otherwise."""
JUDGEMENT = "“{}” is a model's judgement of the quote; please check it."


@dataclass
class Planned:
    execution: Execution
    best: Outcome

    @cached_property
    def readings(self) -> dict[Reading, str]:
        """All that the answer rests on, each with its resolved question."""
        return {r: asked for each in self.best.lineage for r, asked in each.readings.items()}

    @property
    def nodes(self) -> list[Node]:
        return in_order(node for outcome in self.best.lineage for node in outcome.nodes)

    def proposal(self, probability: float) -> Proposal:
        weakest = min(self.readings, key=lambda reading: reading.probability)
        missing = f"This step could not be confirmed: “{self.readings[weakest]}”"
        if weakest.probability > 0.8:
            missing = "Each step has its quote, but together they may not be what was asked."
        return Proposal(self.best.text, self.nodes, probability, missing, self._doubt)

    def signals(self, others: Mapping[str, float]) -> Signals:
        """`others` has the answers, with their probabilities, from reading the question whole."""
        plan, best = self.execution.plan, self.best
        question = self.execution.retriever.tools.question
        passages = [reading.found.passage.in_context for reading in self.readings]
        same = max((p * overlap(best.text, text) for text, p in others.items()), default=0)
        is_computed = not plan.steps[-1].is_reading
        signals = {
            "steps": log_odds(best.probability),
            "weakest": log_odds(min(reading.probability for reading in self.readings)),
            "passage": min(reading.signals.get("passage", 0) for reading in self.readings),
            "guessed": any("guessed" in reading.signals for reading in self.readings),
            "runner_up": sum(o.probability for o in self.execution.answers[1:2]) / best.probability,
            "planner": -math.log(1 - plan.log_probability),
            "readings": math.log(len(self.readings)),
            "names_missing": question.names_missing(passages),
            "unquoted": question.share(question.left_after(passages)),
            "is_computed": is_computed,
            "is_choice": is_computed and question.is_closed,
            "in_question": not question.is_closed and set(bare(best.text)) <= set(question.weights),
            "whole_agrees": same,
            "whole_differs": max(others.values(), default=0) - same,
        }
        # An operation takes the place of some of the question's words.
        dropped = question.share(question.left_after([str(plan)]))
        return signals | {"dropped": 0 if is_computed else dropped}

    def _doubt(self) -> Doubt | None:
        tools, plan = self.execution.retriever.tools, self.execution.plan
        if gap := next((outcome.gap for outcome in self.best.lineage if outcome.gap), None):
            return Doubt(gap)
        if name := tools.question.name_absent_from([str(plan)]):
            return Doubt(f"The steps leave out {name.text}.")
        if plan.steps[-1].is_reading and all(step.is_reading for step in plan.steps):
            said = [reading.found.passage.in_context for reading in self.readings]
            if word := tools.question.operation_beyond(said):
                return Doubt(f"“{word}” has to be worked out, and no quote states the result.")
        consulted = self.execution.consulted
        passages = sorted(consulted, key=lambda found: -consulted[found])[:RIVALS_FROM]
        for outcome in self.best.lineage:
            for reading, asked in outcome.readings.items():
                if "guessed" in reading.signals:
                    return Doubt(JUDGEMENT.format(reading.value))
                step = Question(asked, tools.searcher)
                quotes = [Quote(reading.found, reading.place, reading.value)]
                is_item = plan.steps[outcome.number - 1].kind == "list"
                doubt = None if is_item else unstated(step, quotes)
                if doubt := doubt or (None if is_item else disputed(tools, step, quotes, passages)):
                    return doubt if outcome is self.best else _about(asked, reading, doubt)
        return None


def _about(asked: str, reading: Reading, doubt: Doubt) -> Doubt:
    """A doubt about a step on the way, whose other answer is not the question's."""
    reason = doubt.reason
    if doubt.other_answer:
        reason = f"The sources disagree: {reading.value} or {doubt.other_answer}."
    return Doubt(f"{asked} {reason}", doubt.quotes, doubt.keeps_answer)
