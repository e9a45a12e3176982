"""Scores of one answer, from 0 to 1, as the data sets' official scorers define them."""

import re
import string
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal

Scorer = Literal["hotpotqa", "musique"]
"""Whose F1 to use. 2WikiMultihopQA shares HotpotQA's."""

RECALL_DEPTHS = (2, 5, 10)

_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(?:a|an|the)\b")
_ALL_OR_NOTHING = {"yes", "no", "noanswer"}


def normalise(text: str) -> str:
    """Punctuation goes before articles and leaves no space, so "A-ha" becomes "aha"."""
    return " ".join(_ARTICLE.sub(" ", text.lower().translate(_PUNCTUATION)).split())


def answer_scores(
    prediction: str | None, answers: Sequence[str], scorer: Scorer
) -> dict[str, float]:
    """Each score is the best over `answers`. With no answers, only silence is right."""
    if not answers:
        return dict.fromkeys(("em", "f1", "cover_em"), float(not prediction))
    said = normalise(prediction or "")
    golds = [normalise(answer) for answer in answers]
    return {
        "em": float(said in golds),
        "f1": max(_f1(said, gold, scorer) for gold in golds),
        # A gold answer such as "The The" normalises to nothing, which any text would contain.
        "cover_em": float(any(gold in said if gold else not said for gold in golds)),
    }


def recall_scores(ranked: Sequence[str], supporting: Collection[str]) -> dict[str, float]:
    """The share of `supporting` among the first of `ranked`. No labels give no scores."""
    gold = set(supporting)
    if not gold:
        return {}
    return {f"recall@{k}": len(gold.intersection(ranked[:k])) / len(gold) for k in RECALL_DEPTHS}


def _f1(said: str, gold: str, scorer: Scorer) -> float:
    if scorer == "hotpotqa" and _ALL_OR_NOTHING & {said, gold}:
        return float(said == gold)
    if not said or not gold:
        return float(scorer == "musique" and said == gold)
    said_words, gold_words = Counter(said.split()), Counter(gold.split())
    # 2PR / (P + R), with the overlap cancelled out so that none needs no special case.
    return 2 * (said_words & gold_words).total() / (said_words.total() + gold_words.total())
