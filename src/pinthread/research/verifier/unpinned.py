"""Check a text that cites nothing: find the evidence on each sentence, for it and against it."""

from collections.abc import Iterable

from pinthread.errors import UsageError
from pinthread.evidence.answers import Claim
from pinthread.evidence.pins import Pin
from pinthread.research.names import bare, contains
from pinthread.research.verifier.excerpts import Excerpt, topic_of
from pinthread.research.verifier.gathering import TRIES, excerpts_on, support_among
from pinthread.research.verifier.prose import Sentence, sentences_of
from pinthread.research.verifier.stances import may_deny, repeats, stance
from pinthread.research.verifier.tokens import tokens
from pinthread.store.reports import Progress
from pinthread.store.search import Searcher

MAX_CHARACTERS = 200_000
MAX_SENTENCE_CHARACTERS = 2_000


def verify(text: str, searcher: Searcher, progress: Progress) -> list[Claim]:
    """One claim for each sentence of `text`, with the pins that decide it."""
    if len(text) > MAX_CHARACTERS:
        raise UsageError(
            f"The text is longer than {MAX_CHARACTERS:,} characters. Check it in parts."
        )
    found = list(sentences_of(text.encode(errors="replace").decode()))
    if not found:
        raise UsageError("The text has no sentence to check.")
    claims: dict[Sentence, Claim] = {}
    for done, sentence in enumerate(found):
        progress(done, len(found), "Checking")
        if sentence not in claims:
            claims[sentence] = _claim(sentence, searcher)
    return [claims[sentence] for sentence in found]


def _claim(sentence: Sentence, searcher: Searcher) -> Claim:
    meaning = sentence.meaning
    excerpts = excerpts_on(meaning, searcher) if len(meaning) <= MAX_SENTENCE_CHARACTERS else []
    support = next((each for each in excerpts if repeats(meaning, each.body)), None)
    if not support and (sentence.opens_line or meaning == sentence.text):
        # On a line of its own, a source's very sentence is a quotation, and keeps its own subject.
        quoted = (each for each in excerpts if repeats(sentence.text, each.quotes[0].text))
        if support := next(quoted, None):
            meaning = support.body
    if sum(token.is_content for token in tokens(meaning)) < 2:
        excerpts = []  # A bare name or number asserts nothing that the model could judge.
    support = support or support_among(meaning, excerpts)

    rivals = [e for e in excerpts if may_deny(meaning, e) and _may_dispute(meaning, e, support)]
    denials = [rival for rival in rivals[:TRIES] if stance(meaning, rival) == "contradicted"]
    pins, against = _pins([support] if support else []), _pins(denials)
    if against:
        return Claim(sentence.text, pins + against, "contradicted", against)
    return Claim(sentence.text, pins, "supported" if pins else "unsupported")


def _may_dispute(claim: str, rival: Excerpt, support: Excerpt | None) -> bool:
    """Whether `rival` is another source on the same thing. Within one, it is just another row."""
    if not support:
        return True
    if rival.document == support.document:
        return False
    # Many entries say "The population was ..." of their own town.
    topic = topic_of(support.quotes[0].found.passage)
    is_named = any(token.kind == "name" for token in tokens(claim))
    return is_named or not topic or contains(rival.text, bare(topic))


def _pins(excerpts: Iterable[Excerpt]) -> tuple[Pin, ...]:
    return tuple(dict.fromkeys(quote.pin for excerpt in excerpts for quote in excerpt.quotes))
