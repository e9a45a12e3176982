"""Standard error as one console, so that a download's bar can stand under a command's own."""

from rich.console import Console

STDERR = Console(stderr=True)
