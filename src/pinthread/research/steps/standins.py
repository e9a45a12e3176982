"""Hide a question's names from the small planner, behind stand-ins of one token each.

It then cannot respell a name or drop a letter that it has no token for, writes a third less,
and learns the shape of a question in place of the subjects that it was trained on.
"""

from dataclasses import dataclass

import regex

from pinthread.evidence.plans import NUMBER_SIGN
from pinthread.store.terms import STOP_TERMS, terms

STAND_INS = [
    "Alpha",
    "Delta",
    "Omega",
    "Echo",
    "Nova",
    "Atlas",
    "Luna",
    "Phoenix",
    "Apollo",
    "Sierra",
    "Aurora",
    "Titan",
]

_WORD = r"(?:(?:\p{Lu}\.)+|(?:St|Mt|Dr|Mrs?|Jr)\.|\d*\p{Lu}(?:[\w&-]|['’](?!s\b)\w|\.\w)*!?|\S*[^\x00-\x7f\W]\w*)"  # noqa: E501
_JOINT = r"(?::? | (?:of|the|of the|de|del|di|da|du|la|le|van|von|der|bin|ibn|&) )"
_NAME = regex.compile(
    rf"(?<![\w'’-]){_WORD}(?:{_JOINT}{_WORD})*(?: \([^()]{{1,30}}\))?|[\"“][^\"“”]+[\"”]"
    rf"|{NUMBER_SIGN}\w+"
)
_STAND_IN = regex.compile(rf"\b(?:{'|'.join(STAND_INS)})\b")


@dataclass(frozen=True, slots=True)
class StandIns:
    names: dict[str, str]
    """By stand-in."""

    @classmethod
    def of(cls, question: str) -> "StandIns":
        found: list[str] = []
        for match in _NAME.finditer(question):
            name = match[0].strip('"“”')
            if regex.search(r"(?:^|[.?!] )$", question[: match.start()]):
                # A sentence's first word has a capital whether or not it is a name.
                first, _, rest = name.partition(" ")
                if STOP_TERMS.issuperset(terms(first)):
                    name = regex.sub(r"^(?:\p{Ll}+ )+", "", rest)
                elif not rest and first.isascii() and first not in STAND_INS:
                    continue
            if len(name) > 1 and name not in found:
                found.append(name)
        return cls(dict(zip(STAND_INS, found, strict=False)))

    def hide(self, text: str) -> str:
        """Names are found whatever their case and punctuation, which written plans change."""
        longest_first = sorted(self.names, key=lambda stand_in: -len(self.names[stand_in]))
        either = "|".join(f"(?P<{s}>{_spellings(self.names[s])})" for s in longest_first)
        pattern = rf'["“]?(?<![\w#])(?:{either})(?!\w)["”]?'
        return regex.sub(pattern, lambda match: match.lastgroup or "", text) if either else text

    def are_all_known(self, text: str) -> bool:
        return self.names.keys() >= set(_STAND_IN.findall(text))

    def reveal(self, text: str) -> str:
        return _STAND_IN.sub(lambda match: self.names.get(match[0], match[0]), text)


def _spellings(name: str) -> str:
    if NUMBER_SIGN in name:
        return regex.escape(name)
    loosely = r"\W{0,3}".join(regex.findall(r"\w+", name))
    # In another case, a short name is another word: US, IT.
    return regex.escape(name) + (f"|(?i:{loosely})" if len(loosely) > 3 else "")
