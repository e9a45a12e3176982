"""Make a sentence stand alone, by putting a subject from before it in its pronoun's place."""

from collections.abc import Sequence

import regex

from pinthread.models.entail import is_ordinary_word
from pinthread.research.names import names_in

_OPENER = (
    r"(?:In|On|At|By|For|From|Since|Until|After|Before|During|When|While|As|With|Although|Despite"
    r"|Between|Later|Then|Today|However|Born|\w+ly|\w+ing)\b"
)
_PRONOUN = regex.compile(
    rf"(?:{_OPENER}.{{0,80}}? )??\K(?:(?P<own>[Hh]is|[Hh]er|[Ii]ts|[Tt]heir)|[Hh]e|[Ss]he|[Tt]hey"
    r"|[Ii]t(?! (?:takes|took|is \w+ (?<!ed )(?:to|that)) ))(?= )"
)
_ADVERBIAL = regex.compile(rf"{_OPENER}[^,]{{0,60}}(?:,(?: \p{{Lu}}\w+)+(?=, \p{{Lu}}))*, ")
_VERB = r"(?:is|are|was|were|has|have|had|will|can|may|must|did|\p{Ll}+(?:ed|s))\b"
_NOUN_PHRASE = regex.compile(rf"(?:(?:The|Our|This|An?) )?+\S+(?: \S+){{0,4}}?(?= {_VERB})")


def has_pronoun(sentence: str) -> bool:
    """Whether its subject is a pronoun, or is owned by one."""
    return bool(_PRONOUN.match(sentence))


def with_subject(sentence: str, subject: str | None) -> str:
    if not subject or not (pronoun := _PRONOUN.match(sentence)):
        return sentence
    name = f"{subject}'s" if pronoun["own"] else subject
    return sentence[: pronoun.start()] + name + sentence[pronoun.end() :]


def antecedent(sentence: str, before: Sequence[str]) -> str | None:
    """The nearest subject in the sentences `before`. For "he" or "she", it has to be a name."""
    pronoun = _PRONOUN.match(sentence)
    is_person = pronoun and pronoun[0].lower() in ("he", "she", "his", "her")
    for earlier in reversed(before):
        if has_pronoun(earlier):
            continue
        subject = named_subject(earlier)
        if not subject and not is_person and (phrase := _NOUN_PHRASE.match(_main_clause(earlier))):
            subject = phrase[0]
        if subject:
            return subject
    return None


def named_subject(sentence: str) -> str | None:
    """The name that a sentence opens with."""
    clause = _main_clause(sentence)
    for name in names_in(clause)[:1]:
        is_word = name.start == 0 and name.text.istitle() and is_ordinary_word(name.text)
        if clause[: name.start].lower().strip("\"“' ") in ("", "the") and not is_word:
            return name.text
    return None


def _main_clause(sentence: str) -> str:
    adverbial = _ADVERBIAL.match(sentence)
    return sentence[adverbial.end() :] if adverbial else sentence
