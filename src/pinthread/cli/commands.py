"""One function for each command; its docstring is the help text."""

from typing import Annotated, Literal

import typer

from pinthread.cli import render
from pinthread.cli.options import JsonOption, LibraryOption
from pinthread.cli.output import print_json, progress_bar
from pinthread.library import Library

# Paths stay strings: as a Path, the empty string of an unset variable would be the current folder.
Paths = Annotated[list[str], typer.Argument(metavar="PATH...", help="Files or folders.")]


def ask(
    question: Annotated[str, typer.Argument(help="The question, in quotes.")],
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="Search only these. By default, the library."),
    ] = None,
    about: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help='What the question points at, as in "this contract".'),
    ] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Answer a question, with a quote for every claim."""
    with Library(library) as opened, progress_bar() as progress:
        answer = opened.ask(question, *paths or (), about=about or (), progress=progress)
    if as_json:
        print_json(answer.to_dict())
    else:
        render.answer(answer)


def add(paths: Paths, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """Add files to the library. Run it again to sync their changes."""
    with Library(library) as opened, progress_bar() as progress:
        report = opened.add(*paths, progress=progress)
    if as_json:
        print_json(report.to_dict())
    else:
        render.report(report)


def remove(paths: Paths, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """Erase files from the library, with the saved runs that rest on them."""
    with Library(library) as opened:
        report = opened.remove(*paths)
    if as_json:
        print_json(report.to_dict())
    else:
        render.report(report)


def search(
    query: Annotated[str, typer.Argument(help="Words, a phrase or a question.")],
    within: Annotated[
        list[str] | None,
        typer.Option("--in", metavar="PATH", help="Search only this file or folder."),
    ] = None,
    limit: Annotated[int, typer.Option(metavar="N", help="The most passages to show.")] = 10,
    mode: Annotated[
        Literal["hybrid", "keyword", "vector"],
        typer.Option(help="By words and meaning, by words alone, or by meaning alone."),
    ] = "hybrid",
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find passages in the library."""
    with Library(library) as opened:
        hits = opened.search(query, limit=limit, mode=mode, within=within or ())
    if as_json:
        print_json([hit.to_dict() for hit in hits])
    else:
        render.hits(hits, query)


def status(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """Show what the library holds, and what it could not read."""
    with Library(library) as opened:
        summary = opened.status()
    if as_json:
        print_json(summary.to_dict())
    else:
        render.summary(summary)


def show(
    run: Annotated[str | None, typer.Argument(help="A run's id. By default, the latest.")] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show an earlier answer, and the steps that led to it."""
    with Library(library) as opened:
        saved = opened.show(run)
    if as_json:
        print_json(saved.to_dict())
    else:
        render.run(saved)


def reembed(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """Remake the library's vectors, when it was embedded with another model."""
    with Library(library) as opened, progress_bar() as progress:
        summary = opened.reembed(progress)
    if as_json:
        print_json(summary.to_dict())
    else:
        render.summary(summary)
