"""Results go to standard output, and progress to standard error."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console
from rich.table import Column

from pinthread.store.reports import Progress
from pinthread.terminal import STDERR

# Markup is off, so that "[red]" in a user's file stays text.
console = Console(markup=False, emoji=False, highlight=False)

_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return _UNSAFE.sub("\ufffd", " ".join(text.replace("\t", " | ").split()))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar that leaves no trace, and draws nothing when standard error is not a terminal."""
    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.BarColumn(20),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True)),
        console=STDERR,
        transient=True,
        redirect_stdout=False,
        disable=not STDERR.is_terminal,
    )
    with bar:
        task = bar.add_task("Starting", total=None)

        def update(done: int, total: int, what: str) -> None:
            bar.tasks[0].total = total or None  # `update` cannot go back to an unknown total.
            bar.update(task, completed=done, description=printable(what))

        yield update
