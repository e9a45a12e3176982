"""Q-DREAM's question decomposition, by flan-t5 with an adapter.

The planner writes a terse form of the plan language, since each token takes a pass through it.
"""

import re
from dataclasses import replace
from pathlib import Path

from pinthread.evidence.plans import Plan, PlanError, PlanStep, Term, escaped
from pinthread.models.planner import write_plan
from pinthread.research.steps.standins import StandIns

AS_ASKED = "whole"
"""Stands for the plan whose one step is the question itself."""

_DIFFERS = r"than|differ|more|less|fewer|left|remain|minus|subtract|exceed|above|below|over|under|gap|change|\b(?:rise|rose|grow|grew|fall|fell|drop|[a-z]+crease|sav|after|apart|short)"  # noqa: E501
_CUES = {
    "sum": r"total|together|combined|\badd|\bsum|plus|overall|\ball\b|both|across|between them|includ",  # noqa: E501
    "mean": r"average|\bmean",
    "subtract": _DIFFERS,
    "gap": _DIFFERS,
    "percent": r"per ?cent|%|share|proportion|fraction",
    "years": r"^(?!.*how many (?:days|weeks|months|hours))",
    "months": r"months",
    "days": r"days|how long",
}
"""A sum in place of a difference recomputes perfectly. So the question must bear the choice out."""


def decompose(question: str, adapter: Path) -> Plan | None:
    """None if the planner wrote no valid plan, or one that the question does not bear out."""
    question = escaped(question)
    stand_ins = StandIns.of(question)
    written, log_probability = write_plan(stand_ins.hide(question), adapter)
    if written == AS_ASKED:
        return replace(Plan.of_one(question), log_probability=log_probability)
    try:
        plan = Plan.parse(written).reworded(stand_ins.reveal)
    except PlanError:
        return None
    is_cued = all(re.search(_CUES.get(step.kind, ""), question, re.I) for step in plan.steps)
    if not is_cued or not stand_ins.are_all_known(written):
        return None
    return Plan(tuple(map(_with_question_mark, plan.steps)), log_probability)


def example(question: str, plan: Plan) -> tuple[str, str]:
    """What the planner is given, and what it should write, for `decompose` to return `plan`."""
    stand_ins = StandIns.of(question)
    if plan == Plan.of_one(question):
        return stand_ins.hide(question), AS_ASKED
    terse = plan.reworded(lambda text: stand_ins.hide(text).rstrip("? "))
    return stand_ins.hide(question), str(terse).replace(" ; ", "; ")


def _with_question_mark(step: PlanStep) -> PlanStep:
    return replace(step, terms=(Term(f"{step.question}?"),)) if step.is_reading else step
