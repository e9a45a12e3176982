"""Run a BERT-family checkpoint in int8, one text to a core."""

import json
import os
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from tokenizers import Tokenizer

from pinthread.errors import PinthreadError
from pinthread.models.hub import Checkpoint, cache_folder
from pinthread.models.weights import Weights

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

    from pinthread.models.bert_graph import Head

GRAPH_VERSION = 1
"""Raise this when `bert_graph` computes something else: cached graphs and vectors then expire."""

Text = str | tuple[str, str]


@cache
def _cores() -> ThreadPoolExecutor:
    # Small models gain more from a text on each core than from all cores on one text.
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return ThreadPoolExecutor(usable, thread_name_prefix="encoder")


_tokenizing = threading.Lock()


@cache
def _tokenizer(checkpoint: Checkpoint) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(checkpoint.folder() / "tokenizer.json"))
    tokenizer.no_padding()
    return tokenizer


class Encoder:
    """A checkpoint with one of `bert_graph`'s heads. Costs nothing until it is used."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        head: "Head",
        max_tokens: int,
        vocabulary: Checkpoint | None = None,
    ) -> None:
        """`vocabulary` names another checkpoint with the same tokenizer, which is then shared."""
        self.vocabulary = vocabulary or checkpoint
        self.checkpoint = checkpoint
        self.head = head
        self.max_tokens = max_tokens
        self._loaded: tuple[Weights, InferenceSession] | None = None
        self._loading = threading.Lock()

    @property
    def identity(self) -> str:
        """Everything that decides the output for a given text."""
        name, revision = self.checkpoint.name, self.checkpoint.revision
        return f"{name}@{revision[:12]}.{self.head}{self.max_tokens}.v{GRAPH_VERSION}"

    def run(self, texts: Sequence[Text]) -> list[np.ndarray]:
        """The head's output for each text, or pair of texts."""
        return [future.result() for future in [self.submit(text) for text in texts]]

    def submit(self, text: Text) -> Future[np.ndarray]:
        """Start on one text in the background."""
        weights, session = self._load()
        with _tokenizing:
            tokenizer = _tokenizer(self.vocabulary)
            tokenizer.enable_truncation(self.max_tokens)
            tokens = tokenizer.encode(text) if isinstance(text, str) else tokenizer.encode(*text)
        inputs = {
            "words": weights.word_vectors(tokens.ids)[np.newaxis],
            "segments": np.array([tokens.type_ids], dtype=np.int64),
        }
        return _cores().submit(lambda: np.asarray(session.run(None, inputs)[0]))

    def _load(self) -> "tuple[Weights, InferenceSession]":
        with self._loading:
            if self._loaded is None:
                import onnxruntime

                folder = self.checkpoint.folder()
                weights = Weights(folder / "model.safetensors")
                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads = 1
                graph = str(self._graph_file(folder, weights))
                session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
                self._loaded = weights, session
            return self._loaded

    def _graph_file(self, folder: Path, weights: Weights) -> Path:
        """Convert the checkpoint once, and keep the result for later processes."""
        graphs = cache_folder()
        path = graphs / f"{self.identity.replace('/', '--')}.onnx"
        if path.exists():
            return path
        from pinthread.models.bert_graph import build

        config = json.loads((folder / "config.json").read_bytes())
        model = build(config, weights, self.head)
        try:
            graphs.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=graphs) as scratch:
                draft = Path(scratch, path.name)
                with draft.open("wb") as file:
                    file.write(model.SerializeToString())
                    os.fsync(file.fileno())
                draft.replace(path)
        except OSError as error:
            raise PinthreadError(
                f"Cannot write the model cache {graphs}: {error.strerror}. "
                "Set PINTHREAD_CACHE to a folder that can be written."
            ) from error
        return path
