"""Whether a passage is about what a question names."""

from pinthread.research.names import bare, subjects
from pinthread.research.question import Question
from pinthread.store.search import Found

NAMED = 0.8
"""The `naming` from which it is."""


def naming(question: Question, found: Found) -> float:
    """How nearly the subject of a passage is what the question names: 1 if they are the same."""
    named = {term for name in question.sure_names for term in name.terms}
    heading = set(bare(found.passage.heading))

    def fit(subject: set[str]) -> float:
        within = len(subject & question.weights.keys()) / len(subject)
        return within * question.share(named & (subject | heading)) / (question.share(named) or 1)

    return max((fit(set(subject)) for subject in subjects(found.passage)), default=0.0)
