"""The tensors of a checkpoint, read from disk as they are needed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
from safetensors import safe_open


class Weights:
    """Names leave out the `bert.` or `roberta.` that some checkpoints put before them."""

    def __init__(self, path: Path, words: str = "embeddings.word_embeddings.weight") -> None:
        self._file = cast(Any, safe_open(path, "numpy"))  # Its methods are untyped.
        stored = self._file.keys()
        self._names = {name.removeprefix("bert.").removeprefix("roberta."): name for name in stored}
        self._words = self._file.get_slice(self._names[words])

    def tensor(self, name: str) -> np.ndarray:
        return np.asarray(self._file.get_tensor(self._names[name]))

    def word_vectors(self, token_ids: Sequence[int]) -> np.ndarray:
        """(tokens, hidden). The table is most of a checkpoint, and few rows are ever used."""
        return np.array([self._words[token_id] for token_id in token_ids])
