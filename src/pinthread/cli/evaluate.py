"""The `eval` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Column, Table
from rich.text import Text

from pinthread.cli.options import (
    JsonOption,
    LibraryOption,
    ModelOption,
    ModelUrlOption,
    ModulesOption,
    TimeoutOption,
)
from pinthread.cli.output import console, print_json, printable, progress_bar
from pinthread.evaluation.methods import Method
from pinthread.models.chat import DEFAULT_TIMEOUT_S

if TYPE_CHECKING:
    from pinthread.evaluation.summary import Estimate, Group, Summary

_HEADINGS = {"em": "EM", "f1": "F1", "cover_em": "Cover-EM"}


def evaluate(
    tasks: Annotated[
        Path, typer.Argument(help="JSON Lines tasks, or a HotpotQA, 2Wiki or MuSiQue file.")
    ],
    corpus: Annotated[
        list[Path] | None, typer.Option(help="Search only this file or folder. May be repeated.")
    ] = None,
    method: Annotated[
        Method, typer.Option(help="Answer by the plan, by a baseline, or with a part left out.")
    ] = "plan",
    without_gold: Annotated[
        bool,
        typer.Option("--without-gold", help="Hide from each question the records that answer it."),
    ] = False,
    out: Annotated[
        Path | None, typer.Option(help="Save each result here, and resume from what is here.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Ask only the first N questions.")
    ] = None,
    against: Annotated[
        Path | None, typer.Option(help="Compare with the results of another run.")
    ] = None,
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    timeout: TimeoutOption = DEFAULT_TIMEOUT_S,
    modules: ModulesOption = None,
    library: LibraryOption = None,
    json: JsonOption = False,
) -> None:
    """Score the answers to questions whose right answers are known."""
    from pinthread.evaluation import runner
    from pinthread.library import Library

    opened = Library(library, model=model, model_url=model_url, timeout_s=timeout, modules=modules)
    with opened, progress_bar() as progress:
        summary = runner.evaluate(
            opened,
            tasks,
            corpus=corpus or (),
            method=method,
            without_gold=without_gold,
            out=out,
            limit=limit,
            against=against,
            progress=progress,
        )
    if json:
        print_json(summary.to_dict())
    else:
        _print_summary(summary)


def _print_summary(summary: "Summary") -> None:
    console.print("Scores are percentages, with their 95% intervals.")
    console.print(_overall_table(summary.overall))
    if summary.by_type:
        console.print(_types_table(summary))
    console.print(_statuses_table(summary))
    if summary.abstention:
        console.print(_abstention_table(summary))
    if summary.difference:
        console.print("This run minus the other, on the questions that both have:")
        console.print(_overall_table(summary.difference, sign="+"))
    console.print(
        f"{summary.mean_seconds:.2f} seconds a question (median {summary.median_seconds:.2f})"
    )
    if summary.mean_model_calls is not None:
        console.print(f"{summary.mean_model_calls:.1f} model calls a question")
    if summary.unread:
        console.print(f"Files that could not be read: {summary.unread}", style="yellow")


def _overall_table(group: "Group", sign: str = "") -> Table:
    table = _table("Score", "Questions", "Mean", "Interval")
    for name, score in group.scores.items():
        mean, low, high = (f"{100 * x:{sign}.1f}" for x in (score.mean, score.low, score.high))
        table.add_row(_heading(name), str(score.questions), mean, f"{low} to {high}")
    return table


def _types_table(summary: "Summary") -> Table:
    def cell(score: "Estimate | None") -> Text:
        if score is None:
            return Text()
        # Whole points keep six scores within 80 columns.
        interval = f"{100 * score.low:.0f}–{100 * score.high:.0f}"
        return Text.assemble(f"{100 * score.mean:.1f}\n", (interval, "dim"))

    names = list(summary.overall.scores)
    table = _table("Type", "n", *map(_heading, names))
    for kind, group in summary.by_type.items():
        cells = (cell(group.scores.get(name)) for name in names)
        table.add_row(printable(kind), str(group.questions), *cells)
    return table


def _statuses_table(summary: "Summary") -> Table:
    table = _table("Status", "Questions", "Share", "F1")
    for status, outcome in summary.by_status.items():
        percentages = (f"{100 * x:.1f}" for x in (outcome.share, outcome.f1))
        table.add_row(status, str(outcome.questions), *percentages)
    return table


def _abstention_table(summary: "Summary") -> Table:
    table = _table("Abstention", "Questions", "No answer", "Answered")
    for kind, shares in summary.abstention.items():
        percentages = (f"{100 * x:.1f}" for x in (shares.no_answer, shares.answered))
        table.add_row(kind, str(shares.questions), *percentages)
    return table


def _table(label: str, *numbers: str) -> Table:
    columns = (Column(name, justify="right", no_wrap=True) for name in numbers)
    return Table(
        Column(label, overflow="fold"), *columns, box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1)
    )


def _heading(score: str) -> str:
    return _HEADINGS.get(score, score.replace("recall", "R"))
