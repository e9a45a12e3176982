"""Turn published decompositions into plans.

They come as questions, noun phrases or triples, and often leave out the last operation. A row
that cannot be converted faithfully is passed over: a wrong plan teaches more than a missing one.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import regex

from pinthread.evidence.graph import Operand
from pinthread.evidence.operands import Incomputable
from pinthread.evidence.operations import compute
from pinthread.evidence.plans import REFERENCE, Plan, PlanError, PlanStep, Term
from pinthread.research.names import bare
from pinthread.research.steps.standins import STAND_INS, StandIns
from pinthread.training.rows import Hop, Row

_ASKS = regex.compile(
    r"(?:(?:in|on|at|to|for|from|with|by|of) )?(?:who|whom|whose|what|which|when|where|why|how)\b"
    r"|(?:is|are|was|were|do|does|did) ",
    regex.I,
)
_BREAK_OPERATIONS = {
    r"if both .* are true": "all",
    r"if either .* true": "any",
    r".* same as .*": "same",
    r"which (?:is|was) (?:the )?(?:first|lowest|earlier|less) of .*": "least",
    r"which (?:is|was) (?:the )?(?:highest|higher|more|longer|last) of .*": "most",
    r"which is true of .*": "equal",
    r".* both #\d and #\d": "common",
}


def plan_of(row: Row) -> Plan | None:
    if not row.decomposition:
        return None
    steps = _from_operators(row) if row.operators else _from_answers(row)
    if steps is not None and len(steps) == 1:
        return Plan.of_one(row.question)
    try:
        plan = Plan.parse(str(Plan(tuple(steps or ()))))
    except PlanError:
        return None
    return plan if _is_in_question(plan, row.question) else None


def as_question(hop: str) -> str:
    subject, is_triple, relation = (part.strip() for part in hop.partition(">>"))
    if is_triple:
        return _relations().get(relation, f"What is the {relation} of {{}}?").format(subject)
    text = regex.sub(r" (?=['’]s\b|[,?)])|(?<=\() ", "", hop.strip()).rstrip("?. ")
    text = regex.sub(r"^if (.+?) (is|was|are|were) ", r"\2 \1 ", text)
    if not (_ASKS.match(text) or hop.endswith("?")):
        text = f"What is {text}"
    return f"{text[0].upper()}{text[1:]}?"


def _from_answers(row: Row) -> list[PlanStep] | None:
    """Where several branches are left open, add the operation that gives the row's answer."""
    hops = [
        Hop(question=_as_asked(hop.question, row), answer=hop.answer) for hop in row.decomposition
    ]
    hops = list({hop.question: hop for hop in hops}.values())  # One for each of several answers.
    steps = [_find(hop.question) for hop in hops]
    ends = [n for n in range(1, len(steps) + 1) if all(n not in step.needs for step in steps)]
    if len(ends) == 1:
        return steps
    if row.answers[:1] in (["yes"], ["no"]):
        return [*steps, _operation("same", ends)] if len(ends) == 2 else None

    def subject(number: int) -> str:
        needs = steps[number - 1].needs
        return subject(needs[0]) if needs else hops[number - 1].question.partition(" >>")[0]

    values = [hop.answer or "" for hop in hops]
    labels = list(dict.fromkeys(map(subject, ends)))
    try:
        if len(ends) == 2 * len(labels) == 4:  # Two dates of each: the time between them.
            for pair in ([n for n in ends if subject(n) == label] for label in labels):
                values.append(compute("days", [Operand(values[n - 1]) for n in pair]).value)
                steps.append(_operation("years", pair))
            ends = [len(steps) - 1, len(steps)]
        operands = [Operand(values[n - 1], label) for n, label in zip(ends, labels, strict=True)]
        kinds = [
            k for k in ("least", "most") if bare(compute(k, operands).value) == bare(row.answers[0])
        ]
    except (Incomputable, ValueError, IndexError):
        return None
    return [*steps, _operation(kinds[0], ends, labels)] if kinds else None


def _as_asked(hop: str, row: Row) -> str:
    """A triple's subject as the question spells it, which is often as its source's title."""
    subject, is_triple, relation = hop.partition(" >> ")
    if not is_triple or REFERENCE.search(subject):
        return hop
    titles = [title for title in row.supporting_titles if set(bare(subject)) & set(bare(title))]
    titles.sort(key=lambda title: -len(set(bare(subject)) & set(bare(title))))
    for name in (*titles[:1], subject):
        if found := regex.search(regex.escape(name), row.question, regex.I):
            return f"{found[0]} >> {relation}"
    for name in StandIns.of(row.question).names.values():
        if 2 * len(set(bare(name)) & set(bare(subject))) > len(bare(subject)):
            return f"{name} >> {relation}"
    return hop


def _from_operators(row: Row) -> list[PlanStep] | None:
    """BREAK filters a set that is too large to list. One passage answers such a question whole."""
    if row.type == "drop":  # Its questions mean nothing without their paragraph.
        return None
    if any(regex.search(r"how (?:old|young)|\bage of", h.question) for h in row.decomposition):
        return None  # Sources give dates of birth, not ages.
    if row.operators == ["select", "filter"]:
        return [_find(row.question)]
    steps: list[PlanStep] = []
    numbers: dict[str, int] = {}

    def renumbered(text: str) -> str:
        return REFERENCE.sub(lambda match: f"#{numbers.get(match[1], 0)}", text)

    for old, (hop, operator) in enumerate(zip(row.decomposition, row.operators, strict=False), 1):
        text = renumbered(hop.question)
        needs = [int(n) for n in REFERENCE.findall(text)]
        if 0 in needs:
            return None
        if same := regex.fullmatch(r"(?:the )?(name|number)s? of #\d", text):
            counted = steps[needs[0] - 1]
            if same[1] == "number":
                text = regex.sub(r"^What is (?:the )?", "How many ", counted.question)
                steps[needs[0] - 1] = _find(text)
            numbers[str(old)] = needs[0]
            continue
        kinds = (k for form, k in _BREAK_OPERATIONS.items() if regex.fullmatch(form, text, regex.I))
        if len(needs) > 1 and (kind := next(kinds, None)):
            labels = (
                _options(row.question, steps, needs) if kind in ("least", "most", "equal") else []
            )
            if labels is None:
                return None
            steps.append(_operation(kind, needs, labels))
        elif operator in ("select", "project", "boolean") and not as_question(text).startswith(
            "What is if"
        ):
            steps.append(_find(text))
        else:
            return None
        numbers[str(old)] = len(steps)
    return steps


def _options(question: str, steps: Sequence[PlanStep], ends: Sequence[int]) -> list[str] | None:
    """For each branch, the one name of the question that the others do not start from."""

    def names(number: int) -> set[str]:
        step = steps[number - 1]
        own = {name for name in StandIns.of(question).names.values() if name in step.question}
        return own.union(*map(names, step.needs))

    branches = [names(end) for end in ends]
    own = [branch - set.intersection(*branches) for branch in branches]
    return [min(each) for each in own] if all(len(each) == 1 for each in own) else None


def _is_in_question(plan: Plan, question: str) -> bool:
    """Whether the plan has the question's names and no others, which a planner would invent."""
    stand_ins = StandIns.of(question)
    hidden = [stand_ins.hide(step.question) for step in plan.steps if step.is_reading]
    capitals = {word for text in hidden for word in regex.findall(r"(?<= )\p{Lu}\w*", text)}
    known = {*STAND_INS, *regex.findall(r"\w+", stand_ins.hide(question))}
    return capitals <= known and len(stand_ins.names.keys() - capitals) <= len(stand_ins.names) // 2


def _find(hop: str) -> PlanStep:
    return PlanStep("find", (Term(as_question(hop)),))


def _operation(kind: str, needs: Sequence[int], labels: Sequence[str] = ()) -> PlanStep:
    terms = [Term(f"#{n}", labels[place] if labels else None) for place, n in enumerate(needs)]
    return PlanStep(kind, (*terms, Term("yes")) if kind == "equal" else tuple(terms))


@cache
def _relations() -> dict[str, str]:
    """Model-written questions for the Wikidata relations that triples use."""
    found: dict[str, str] = json.loads(Path(__file__).with_name("relations.json").read_bytes())
    return found
