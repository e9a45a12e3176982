"""Results go to standard output, and progress to standard error."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console
from rich.table import Column
from rich.text import Text

from pinthread.evidence.pins import clock
from pinthread.store.reports import Progress
from pinthread.terminal import STDERR

# Markup is off, so that "[red]" in a user's file stays text.
console = Console(markup=False, emoji=False, highlight=False)

_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return _UNSAFE.sub("\ufffd", " ".join(text.replace("\t", " | ").split()))


def print_json(value: object, indent: int | None = 2) -> None:
    print(json.dumps(value, indent=indent), flush=True)


class _TimeLeft(progress.ProgressColumn):
    def render(self, task: progress.Task) -> Text:
        return Text(f"{clock(task.time_remaining)} left" if task.time_remaining else "", "dim")


@contextmanager
def progress_bar(at_first: str = "Starting") -> Iterator[Progress]:
    """A bar that leaves no trace, and draws nothing when standard error is not a terminal."""
    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.BarColumn(20),
        progress.TaskProgressColumn(),
        _TimeLeft(),
        progress.TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True)),
        console=STDERR,
        transient=True,
        redirect_stdout=False,
        speed_estimate_period=300,
        disable=not STDERR.is_terminal,
    )
    with bar:
        task = bar.add_task(at_first, total=None)

        def update(done: int, total: int, what: str) -> None:
            if (total or None) != bar.tasks[0].total:  # A new stage has a speed of its own.
                bar.reset(task)
            bar.tasks[0].total = total or None  # `update` cannot go back to an unknown total.
            bar.update(task, completed=done, description=printable(what))

        yield update
