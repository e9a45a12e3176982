"""From a question to a finding: choose the tables, run a query on each, and compare."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from pinthread.evidence.answers import Status
from pinthread.evidence.graph import Graph
from pinthread.evidence.operands import Incomputable, listed
from pinthread.evidence.operations import same_value
from pinthread.research.finding import Finding
from pinthread.research.tables import coverage
from pinthread.research.tables.intent import Intent, intent_of
from pinthread.research.tables.ledger import Ledger
from pinthread.research.tables.query import Query, select
from pinthread.research.tables.runner import run
from pinthread.research.tables.table import families, headings_of, load
from pinthread.research.tables.vocabulary import CHANGES_THE_SUM, CUES, key
from pinthread.research.tools import Tools
from pinthread.store.rows import Outline, outlines
from pinthread.store.search import Found
from pinthread.store.terms import key_terms

MAX_TABLES = 6
TOP_HITS = 3
_NOT_FOR_A_TABLE = re.compile(
    r"(?i)\W*(?:is|are|was|were|do|does|did|has|have|why|how (?:do|did))\b"
)


@dataclass(frozen=True, slots=True)
class _Result:
    intent: Intent
    ledger: Ledger
    answer: str | None
    doubt: str | None
    is_cell: bool = False
    """Whether it was read from one row, so that another source can contradict it."""


def answer_from_tables(tools: Tools, passages: Sequence[Found]) -> Finding | None:
    """Answer from every row of the tables that fit. `passages` are the question's best hits.

    None means that this is no question for a table.
    """
    question, searcher = tools.question.text, tools.searcher
    has_cue = any((word,) in CUES for word in key(question)) or "how m" in question.lower()
    if _NOT_FOR_A_TABLE.match(question) or not (
        has_cue or any(f.passage.headers for f in passages)
    ):
        return None
    known = outlines(searcher.database, searcher.scope)
    intents = [
        i for i in _intents(tools, known, passages) if _is_for_a_table(i, question, passages)
    ]
    if not intents:
        return None
    fewest = min(len(intent.unknown) for intent in intents)
    intents = [intent for intent in intents if len(intent.unknown) == fewest][
        : 1 if fewest else None
    ]
    intents = [part for intent in intents for part in _by_source(intent)]

    # Erasure goes by file, so one row can stand for all the rows of its file.
    given = searcher.fetch(s.outlines[0].first_id for i in intents for s in i.table.sources)
    with tools.call("compute", question, given) as call:
        call.model_calls = 0
        results = [_result(tools, intent, known, n) for n, intent in enumerate(intents)]
        # A blank cell leaves the question to whatever else the files say.
        results = [r for r in results if r.answer or r.intent.query.operation != "lookup"]
        finding = _finding(results, given) if results else None
        if finding:
            call.found, call.result = finding.consulted, finding.answer
    return finding


def _intents(tools: Tools, known: Sequence[Outline], hits: Sequence[Found]) -> Iterator[Intent]:
    """Read the question against the tables that were hit, or whose headers it has words of."""
    asked, copies = set(key_terms(tools.question.text)), tools.searcher.scope.copies
    hit = {found.passage.headers for found in hits}

    def shared(family: Sequence[Outline]) -> set[str]:
        names = [name for o in family for name in headings_of(o, copies[o.content_id])]
        return asked.intersection(key_terms(" ".join([*family[0].headers, *names])))

    def fit(family: Sequence[Outline]) -> int:
        return len(shared(family)) + 2 * any(outline.headers in hit for outline in family)

    tables = families(known)
    for family in sorted(filter(fit, tables), key=fit, reverse=True)[:MAX_TABLES]:
        table = load(tools.searcher, family)
        try:
            intent = intent_of(tools.question.text, table) if table.ids else None
        except Incomputable:  # It compares a column with something of another kind.
            continue
        fits_any = intent and intent.query == Query("count") and not shared(family)
        if intent and fits_any and len(tables) > 1:
            yield replace(intent, doubts=("The question does not say which table it is about.",))
        elif intent:
            yield intent


def _is_for_a_table(intent: Intent, question: str, hits: Sequence[Found]) -> bool:
    """Prose has the better claim if it has the words that the table lacks, or all of them."""
    query = intent.query
    prose = [{*key_terms(f.passage.text)} for f in hits[:TOP_HITS] if not f.passage.headers]
    if query.operation == "lookup" and not query.pick:
        return not intent.unknown
    if not intent.unknown:
        says_it = hits and not hits[0].passage.headers and prose[0] >= {*key_terms(question)}
        return not (says_it and re.search(r"\d", hits[0].passage.text) and not query.filters)
    lacking = set(key_terms(" ".join(intent.unknown)))
    headers = {outline.headers for source in intent.table.sources for outline in source.outlines}
    is_hit = any(found.passage.headers in headers for found in hits[:TOP_HITS])
    return (
        is_hit
        and len(lacking) <= intent.links
        and not any(lacking and lacking <= each for each in prose)
    )


def _by_source(intent: Intent) -> list[Intent]:
    """A cell that several files have is looked up in each, since they may disagree."""
    table, query = intent.table, intent.query
    if len(table.sources) == 1 or query.operation != "lookup" or query.pick:
        return [intent]
    origins = [table.origins[row] for row in select(table, query.filters)[0]]
    by_key = any(f.column in (table.headers[0], table.label.name) for f in query.filters)
    if not origins or not by_key or len(set(origins)) < len(origins):
        return [intent]
    return [replace(intent, table=table.only([source])) for source in origins]


def _result(tools: Tools, intent: Intent, known: Sequence[Outline], number: int) -> _Result:
    table, query = intent.table, intent.query
    ledger = Ledger(tools.searcher, f"table{number + 1}-" if number else "")
    doubts = list(intent.doubts)
    if intent.unknown:
        words = listed([f"“{word}”" for word in intent.unknown])
        doubts.insert(0, f"{words} could not be matched to anything in {table.name}.")
        decisive = (not w.islower() or CHANGES_THE_SUM & {*key(w)} for w in intent.unknown)
        if any(decisive) or (query.pick and not query.column):
            return _Result(intent, ledger, None, doubts[0])
    try:
        outcome = run(query, table, ledger)
        rival = intent.rival and run(intent.rival, table, Ledger(tools.searcher)).answer
    except Incomputable as error:
        return _Result(intent, Ledger(tools.searcher), None, str(error))
    if rival and rival != outcome.answer:
        doubts.append(f"That is by the total of its rows. By one row alone, it is {rival}.")
    doubts += filter(None, [outcome.missing])
    is_cell = (
        len(outcome.rows) == 1 and query.operation in ("lookup", "sum") and bool(query.filters)
    )
    is_cell = is_cell and all(rule.test in ("is", "has", "equal") for rule in query.filters)
    if not (is_cell and query.operation == "lookup"):
        doubts += coverage.gaps(table, tools.searcher.scope, known)
        doubts += coverage.miscounts(query, table, outcome)
    return _Result(intent, ledger, outcome.answer, next(iter(doubts), None), is_cell)


def _finding(results: Sequence[_Result], given: Sequence[Found]) -> Finding:
    doubt = next((result.doubt for result in results if result.doubt), None)
    results = [result for result in results if result.answer] or results
    answers = [result.answer for result in results if result.answer]
    status: Status = "partial" if doubt else "answered"
    answer = next(iter(answers), None)
    if not all(a == b or _agree(a, b) for a, b in combinations(answers, 2)):
        answer = "; ".join(f"{r.answer} in {r.intent.table.name}" for r in results)
        if not doubt and all(result.is_cell for result in results):
            status, doubt = "conflicting", "The sources disagree."
        else:
            status, doubt = "partial", doubt or "Several tables fit, and give different results."
    ledgers = [result.ledger for result in results]
    graph = Graph(
        facts=tuple(fact for ledger in ledgers for fact in ledger.facts),
        operations=tuple(operation for ledger in ledgers for operation in ledger.operations),
    )
    claims = tuple(claim for ledger in ledgers for claim in ledger.claims)
    rows = [found for ledger in ledgers for found in ledger.found[:TOP_HITS]]
    return Finding(status, answer, doubt, claims, graph, list(dict.fromkeys(rows or given)))


def _agree(a: str, b: str) -> bool:
    """A list does not agree with a part of itself."""
    ours, theirs = sorted(a.split("; ")), sorted(b.split("; "))
    return len(ours) == len(theirs) and all(map(same_value, ours, theirs))
