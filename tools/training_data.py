"""The `train` side of the multi-hop question sets. Nothing in `tools/` opens a `dev` file."""

import gzip
import json
from pathlib import Path
from typing import Any

SETS = ("hotpotqa", "2wiki", "musique")


def rows(folder: Path, name: str) -> list[dict[str, Any]]:
    with gzip.open(folder / f"{name}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]
