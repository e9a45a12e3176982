"""Training questions with their decompositions, as `train modules` reads them."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from pinthread.errors import PinthreadError
from pinthread.evaluation.formats import Question
from pinthread.evaluation.rows import read_bytes, rows, validated

_SUFFIXES = (".jsonl", ".jsonl.gz")


class _Labels(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class Hop(_Labels):
    question: str
    """A question, a noun phrase, or `subject >> relation`. `#n` is the answer of hop n."""
    answer: str | None = None
    supporting_id: str | None = None


class Row(_Labels):
    question: Question
    answers: list[str] = []
    type: str | None = None
    supporting_ids: list[str] = []
    supporting_titles: list[str] = []
    context_id: str | None = None
    decomposition: list[Hop] = []
    operators: list[str] = []
    """BREAK's name for what each hop does."""


@dataclass(frozen=True, slots=True)
class DataSet:
    name: str
    rows: list[Row]
    corpus: list[Path]


def read_data_sets(folder: Path) -> list[DataSet]:
    """The folder and those in it that hold a `train` file. No other questions are opened."""
    if not folder.is_dir():
        raise PinthreadError(f"{folder} is not a folder.")
    found = []
    for place in (folder, *sorted(folder.iterdir())):
        for file in _files(place, "train")[:1]:
            labelled = [validated(Row, row, where) for where, row in rows(read_bytes(file), file)]
            corpus = _files(place, "corpus") + _files(place, "train_corpus")
            found.append(DataSet(place.absolute().name, labelled, corpus))
    if not found:
        raise PinthreadError(f"There is no train.jsonl in {folder}, or in a folder within it.")
    return found


def _files(folder: Path, stem: str) -> list[Path]:
    return [path for suffix in _SUFFIXES if (path := folder / f"{stem}{suffix}").is_file()]
