"""Ask your files questions that take several steps, and get answers pinned to quotes."""

from pinthread.errors import PinthreadError, UsageError
from pinthread.evidence.answers import Answer, Claim, Hit
from pinthread.evidence.pins import Pin
from pinthread.evidence.runs import Run
from pinthread.library import Library
from pinthread.store.reports import Report, Summary

__all__ = [
    "Answer",
    "Claim",
    "Hit",
    "Library",
    "Pin",
    "PinthreadError",
    "Report",
    "Run",
    "Summary",
    "UsageError",
]
