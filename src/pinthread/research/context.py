"""Choose what the reader sees. It is slow, and every needless sentence can mislead it."""

from collections.abc import Sequence

from pinthread.research.leads import Lead
from pinthread.research.names import bare
from pinthread.research.question import Question
from pinthread.research.quotes import sentences
from pinthread.store.search import Found

MAX_PASSAGES = 4
WORTH_READING = 0.3
"""As a share of the best lead's probability."""
CONTEXT_CHARACTERS = 1700


def worth_reading(leads: Sequence[Lead]) -> list[Lead]:
    """The likeliest leads with their chains, each passage after the one that led to it."""
    chosen: dict[Found, Lead] = {}
    for lead in leads:
        if lead.probability < WORTH_READING * leads[0].probability and len(chosen) > 1:
            break
        new = {link.found: link for link in lead.chain if link.found not in chosen}
        if len(chosen) + len(new) <= MAX_PASSAGES:
            chosen |= new
    return list(chosen.values())


def context_of(question: Question, leads: Sequence[Lead]) -> str:
    """The passages under their headings, less the least useful sentences when they are long."""
    ranked = []
    for lead in leads:
        passage = lead.found.passage
        bridges = [
            x.bridge.start for x in leads if x.bridge and x.parent and x.parent.found == lead.found
        ]
        wanted = set(question.left_after([*lead.texts[:-1], passage.heading]))
        for place, (start, end) in enumerate(sentences(passage)):
            words = set(bare(passage.text[start:end]))
            essential = place == 0 or any(start <= bridge < end for bridge in bridges)
            worth = (
                essential + question.share(wanted & words) + 0.2 * lead.probability - 0.02 * place
            )
            wanted -= words if place == 0 else set()
            ranked.append((worth, lead, start, end))

    kept: dict[Lead, list[tuple[int, int]]] = {lead: [] for lead in leads}
    room = CONTEXT_CHARACTERS
    for _, lead, start, end in sorted(ranked, key=lambda sentence: -sentence[0]):
        if end - start <= room or not kept[lead]:
            kept[lead].append((start, end))
            room -= end - start

    parts = []
    for lead, ranges in kept.items():
        passage = lead.found.passage
        text = " ".join(passage.text[start:end] for start, end in sorted(ranges))
        parts.append(
            passage.in_context
            if passage.headers
            else f"{passage.heading}: {text}".removeprefix(": ")
        )
    return "\n".join(parts)
