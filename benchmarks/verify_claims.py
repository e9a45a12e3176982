"""True claims, and false ones that differ from them by one name, number or negation.

A claim is written with its alternatives in brackets, the true one first:

    {Quillon|Pembury} <was|was not> bought in [2021|1908].
"""

import csv
import gzip
import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from pinthread.evidence.passages import Passage
from pinthread.research.quotes import sentences

SWAPS = {"{": "name", "[": "number", "<": "negation"}
CHOICE = re.compile(r"([{\[<])([^|]*)\|([^}\]>]*)[}\]>]")
NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)+(?=[,.]| [a-z])")
NUMBER = re.compile(r"(?<![\w.,-])\d{1,4}(?![\w-]|[.,]\d)")
VERB = re.compile(r"\b(is|was|are|were)\b( not\b)?")
RELATIONS = {
    "director": ["{o} <directed|did not direct> {s}.", "{s} <is|is not> a film by {o}."],
    "date of birth": ["{s} <was|was not> born on {o}.", "The birth of {s} took place on {o}."],
    "date of death": ["{s} <died|did not die> on {o}.", "On {o}, {s} passed away."],
    "place of birth": ["{s} <was|was not> born in {o}.", "{o} <is|is not> the birthplace of {s}."],
    "place of death": ["{s} <died|did not die> in {o}."],
    "father": ["{o} <was|was not> the father of {s}.", "{s} <was|was not> a child of {o}."],
    "mother": ["{o} <was|was not> the mother of {s}.", "{s} <was|was not> born to {o}."],
    "spouse": ["{s} <was|was never> married to {o}.", "{o} <married|did not marry> {s}."],
    "publication date": ["{s} <came|did not come> out in {o}.", "{s} dates from {o}."],
    "performer": ["{o} <recorded|did not record> {s}."],
}
ROW_CLAIMS = [
    "{Name} <works|does not work> in the {Office} office.",
    "{Name} <earns|does not earn> a salary of {Salary}.",
    "The bonus of {Name} <is|is not> {Bonus}.",
    "{Name} <was|was not> hired on {Hired}.",
    "{Name} <reports|does not report> to {Manager}.",
    "{Manager} <is|is not> the manager of {Name}.",
    "Based in {Office}, {Name} has {Leave} days of leave.",
]


@dataclass(frozen=True)
class Case:
    kind: str
    swap: str | None
    """What was changed to make it false; None for a true claim."""
    text: str


def cases(kind: str, marked: str) -> list[Case]:
    """The true claim, and then one false claim for each bracket."""

    def spelt(false_at: int | None) -> str:
        return CHOICE.sub(lambda each: each[3 if each.start() == false_at else 2], marked)

    false = (Case(kind, SWAPS[each[1]], spelt(each.start())) for each in CHOICE.finditer(marked))
    return [Case(kind, None, spelt(None)), *false]


def written(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]


def rows(path: Path) -> list[dict]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


class Swapper:
    """Marks up true sentences. A false value comes from the same paragraph if it has one."""

    def __init__(self, paragraphs: dict[str, dict], rng: random.Random) -> None:
        self.paragraphs, self.rng = paragraphs, rng
        self.names = [name for row in paragraphs.values() for name in NAME.findall(row["text"])]

    def quoted(self, questions: list[dict]) -> Iterator[str]:
        """Supporting sentences, word for word."""
        for question in questions:
            gold = question["supporting_sentences"][-1]
            text = self.paragraphs[gold["id"]]["text"]
            if gold["text"].strip() in _sentences(text):
                yield self._marked(gold["text"].strip(), text)

    def named(self, questions: list[dict]) -> Iterator[str]:
        """Sentences that open with "He" or "She", with the paragraph's title in its place."""
        for question in questions:
            for row in (self.paragraphs[id_] for id_ in question["supporting_ids"]):
                title, text = row["title"].split(" (")[0], row["text"]
                found = [each for each in _sentences(text)[1:3] if re.match("(He|She) ", each)]
                if found and re.search(r"\(.*\d{4}.*\)", text[:150]):  # It is about a person.
                    rest = self._marked(found[0].partition(" ")[2], text)
                    yield f"{self._name(title, found[0], text)} {rest}"

    def restated(self, questions: list[dict]) -> Iterator[str]:
        """Evidence triples as sentences, if the subject's paragraph spells out the object."""
        for question in questions:
            subject, relation, value = self.rng.choice(question["evidence"])
            gold = (self.paragraphs[id_] for id_ in question["supporting_ids"])
            text = next((row["text"] for row in gold if row["title"].startswith(subject)), "")
            if relation in RELATIONS and value in text and not set(subject + value) & set("{[<|"):
                form = self.rng.choice(RELATIONS[relation])
                form = form.replace(" on ", " in ") if value.isdigit() else form
                is_date = "date" in relation
                marked = self._numbers(value, text) if is_date else self._name(value, subject, text)
                yield form.format(s=subject, o=marked)

    def _marked(self, sentence: str, paragraph: str) -> str:
        sentence = re.sub(r"[{}\[\]<>|]", "", sentence)
        marked = self._numbers(sentence, paragraph)
        if names := list(NAME.finditer(marked)):
            name = self.rng.choice(names)
            swapped = self._name(name[0], sentence, paragraph)
            marked = marked[: name.start()] + swapped + marked[name.end() :]
        return VERB.sub(lambda v: f"<{v[0]}|{v[1] if v[2] else v[1] + ' not'}>", marked, count=1)

    def _name(self, name: str, sentence: str, paragraph: str) -> str:
        taken = set(f"{name} {sentence}".split())
        near = [other for other in NAME.findall(paragraph) if taken.isdisjoint(other.split())]
        return f"{{{name}|{self.rng.choice(near or self.names)}}}"

    def _numbers(self, sentence: str, paragraph: str) -> str:
        if not (numbers := list(NUMBER.finditer(sentence))):
            return sentence
        old = self.rng.choice(numbers)
        near = [n for n in NUMBER.findall(paragraph) if len(n) == len(old[0]) and n != old[0]]
        new = self.rng.choice(near or [int(old[0]) + 1])
        return f"{sentence[: old.start()]}[{old[0]}|{new}]{sentence[old.end() :]}"


def staff_sheet(path: Path, rng: random.Random) -> Iterator[str]:
    """Write a table, and yield claims on its rows. False values come from other cells."""
    first = ["Ada", "Bram", "Chidi", "Dana", "Emil", "Farah", "Goran", "Hana", "Ivo", "Jun"]
    last = ["Okafor", "Lindqvist", "Marsh", "Novak", "Petrov", "Quinn", "Rossi", "Sato"]
    people = rng.sample([f"{a} {b}" for a in first for b in last], 80)
    staff = [
        {
            "Name": name,
            "Office": rng.choice(["Leeds", "Porto", "Oslo", "Graz", "Lyon"]),
            "Manager": rng.choice(people[:10]),
            "Salary": rng.randrange(30_000, 90_000, 50),
            "Bonus": rng.randrange(500, 9_000, 10),
            "Leave": rng.randrange(20, 36),
            "Hired": date(2010, 1, 1) + timedelta(rng.randrange(5_000)),
        }
        for name in people[10:]
    ]
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(staff[0]))
        writer.writeheader()
        writer.writerows(staff)
    for row in staff:
        other = rng.choice([each for each in staff if all(each[k] != row[k] for k in row)])
        wrong = other | rng.choice([{}, {"Salary": row["Bonus"], "Bonus": row["Salary"]}])
        fields = {k: f"{{{row[k]}|{wrong[k]}}}" for k in ("Name", "Office", "Manager")}
        fields |= {k: f"[{row[k]:,}|{wrong[k]:,}]" for k in ("Salary", "Bonus", "Leave")}
        fields["Hired"] = f"[{row['Hired']:%d %B %Y}|{wrong['Hired']:%d %B %Y}]"
        yield rng.choice(ROW_CLAIMS).format(**fields)


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentences(Passage(text))]
