"""The `train` commands."""

from pathlib import Path
from typing import Annotated

import typer

from pinthread.cli.options import JsonOption, LibraryOption
from pinthread.cli.output import console, print_json, printable, progress_bar
from pinthread.research.modules import Module

app = typer.Typer(help="Train Pinthread's own models.", no_args_is_help=True)


@app.command()
def modules(
    data: Annotated[
        Path, typer.Argument(help="A folder with train.jsonl, or with folders that have one.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to write. By default, `modules` in the library."),
    ] = None,
    only: Annotated[list[Module] | None, typer.Option(help="Train only this module.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Try it on N questions of each kind.")
    ] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train the planner, the retriever and the judges, from questions and their steps."""
    from pinthread.library import Library
    from pinthread.training.modules import train_modules

    if out is None:
        with Library(library) as opened:
            out = opened.folder / "modules"
    with progress_bar() as progress:
        trained = train_modules(data, out, only or (), limit, progress)
    if as_json:
        return print_json(trained.to_dict())
    if trained.planner_examples:
        console.print(f"Planner: {trained.planner_examples:,} examples.")
    if trained.retriever is not None:
        shares = ", ".join(f"{name} {share:.1%}" for name, share in trained.retriever.items())
        console.print(f"Retriever, right passage first: {shares or 'too few steps to train on'}.")
    if trained.judges is not None:
        console.print(f"Judges fitted: {', '.join(trained.judges) or 'none had enough examples'}.")
    console.print(f"To use them: --modules {printable(trained.folder)}", soft_wrap=True)
