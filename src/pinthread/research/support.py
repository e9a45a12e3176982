"""Choose the quotes behind an answer that was read from a chain of passages."""

from collections.abc import Sequence
from dataclasses import replace

from pinthread.research.candidates import Candidate
from pinthread.research.leads import Lead
from pinthread.research.names import bare, contains
from pinthread.research.nodes import Quote
from pinthread.research.question import Question
from pinthread.research.quotes import sentences, sentences_around
from pinthread.store.search import Found

WORTH_QUOTING = 0.15
"""The share of the question that one more quote has to account for."""
MAX_QUOTES = 4


def quotes_for(question: Question, answer: Candidate, leads: Sequence[Lead]) -> list[Quote]:
    """The sentences from the question to the answer, in that order. The last gives the answer."""
    found = answer.lead.found
    place = sentences_around(found.passage, answer.place) if answer.place else None
    quotes = [Quote(found, place or _fullest(question, found, []).place, answer.text)]

    # The passage may have been reached by several routes. Show the likeliest that is needed.
    def is_needed(route: Lead) -> bool:
        return _gain(question, " ".join(route.texts[:-1]), route.texts[-1:]) >= WORTH_QUOTING

    routes = (lead for lead in leads if lead.found == found and lead.parent)
    route = next(filter(is_needed, routes), None)
    for lead in reversed(route.chain if route else []):
        if lead.parent and lead.bridge:
            parent, bridge = lead.parent.found, lead.bridge
            place = sentences_around(parent.passage, (bridge.start, bridge.end))
            quotes.insert(0, Quote(parent, place, bridge.text))

    # What the quotes leave unsaid may be elsewhere in their passages, or in one on the answer.
    related = [quote.found for quote in quotes]
    for lead in leads:
        if lead.probability > 0.5 and contains(lead.texts[-1], bare(answer.text)):
            related.append(lead.found)
    while len(quotes) < MAX_QUOTES:
        said = [quote.in_context for quote in quotes]
        options = [_fullest(question, found, said) for found in dict.fromkeys(related)]
        extra = max(options, key=lambda quote: _gain(question, quote.statement, said))
        if _gain(question, extra.statement, said) < WORTH_QUOTING:
            break
        same = [n for n, quote in enumerate(quotes) if quote.found == extra.found]
        quotes.insert(same[0] if same else 0, extra)
    return _linked(quotes)


def quotes_from(question: Question, leads: Sequence[Lead]) -> list[Quote]:
    """One sentence from each passage, for an answer that is a judgement of them all."""
    bridges = {x.parent.found: x.bridge for x in reversed(leads) if x.parent and x.bridge}
    quotes: list[Quote] = []
    for lead in leads:
        said = [quote.in_context for quote in quotes]
        if bridge := bridges.get(lead.found):
            place = sentences_around(lead.found.passage, (bridge.start, bridge.end))
            quotes.append(Quote(lead.found, place, bridge.text))
        elif lead.parent or not quotes or _gain(question, lead.texts[-1], said) > 0:
            quotes.append(_fullest(question, lead.found, lead.texts[:-1]))
    return quotes


def _linked(quotes: Sequence[Quote]) -> list[Quote]:
    linked: list[Quote] = []
    for quote in quotes:
        linked.append(replace(quote, rests_on=tuple(linked[-1:])))
    return linked


def _fullest(question: Question, found: Found, said: Sequence[str]) -> Quote:
    """The sentence that adds most of the question to what has been `said`."""
    quotes = (Quote(found, place) for place in sentences(found.passage))
    return max(quotes, key=lambda quote: _gain(question, quote.statement, said))


def _gain(question: Question, text: str, said: Sequence[str]) -> float:
    return question.share(set(question.left_after(said)).intersection(bare(text)))
