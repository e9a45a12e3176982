"""One function for each command; its docstring is the help text."""

from collections.abc import Callable
from typing import Annotated, Literal, TypeVar

import typer

from pinthread.cli import render
from pinthread.cli.options import JsonOption, LibraryOption
from pinthread.cli.output import print_json, progress_bar
from pinthread.evidence.plain import Plain
from pinthread.library import Library

Result = TypeVar("Result", bound=Plain)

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
    _print(answer, render.answer, as_json)


def add(paths: Paths, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """Add files to the library. Run it again to sync their changes."""
    with Library(library) as opened, progress_bar() as progress:
        report = opened.add(*paths, progress=progress)
    _print(report, render.report, as_json)


def remove(paths: Paths, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """Erase files from the library, with the saved runs that rest on them."""
    with Library(library) as opened:
        report = opened.remove(*paths)
    _print(report, render.report, as_json)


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
    _print(summary, render.summary, as_json)


def show(
    run: Annotated[str | None, typer.Argument(help="A run's id. By default, the latest.")] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show an earlier answer, and the steps that led to it."""
    with Library(library) as opened:
        saved = opened.show(run)
    _print(saved, render.run, as_json)


def reembed(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """Remake the library's vectors, when it was embedded with another model."""
    with Library(library) as opened, progress_bar() as progress:
        summary = opened.reembed(progress)
    _print(summary, render.summary, as_json)


def _print(result: Result, for_people: Callable[[Result], None], as_json: bool) -> None:
    if as_json:
        print_json(result.to_dict())
    else:
        for_people(result)
