"""Write a BERT-family checkpoint as an int8 ONNX graph.

Most checkpoints are published for torch alone, which takes seconds to import and is slow on a
CPU. They all have one shape, so we lay that shape out ourselves, in ONNX Runtime's fused
operators. The graph takes a single unpadded text: no work is spent on padding, and a text's
result never depends on what else was in a batch, as it would with a shared int8 scale.
"""

from typing import Any, Literal

import numpy as np
from onnx import ModelProto, TensorProto

from pinthread.models.graph_builder import GraphBuilder
from pinthread.models.weights import Weights

Head = Literal["mean", "score"]
"""What comes out: the mean token (hidden,), or the relevance of a pair (1,)."""


def build(config: dict[str, Any], weights: Weights, head: Head) -> ModelProto:
    """Return a graph from `words` (1, tokens, hidden) and `segments` (1, tokens) to the `head`."""
    graph = _Graph(config, weights)
    hidden = graph.embed()
    layers = config["num_hidden_layers"]
    for layer in range(layers):
        # A score is read from the first token, so the last layer need not update the others.
        first_only = head == "score" and layer == layers - 1
        hidden = graph.layer(hidden, f"encoder.layer.{layer}", first_only)
    return graph.finish(graph.head(hidden, head))


class _Graph(GraphBuilder):
    def __init__(self, config: dict[str, Any], weights: Weights) -> None:
        words, segments = (
            (TensorProto.FLOAT, [1, "tokens", "hidden"]),
            (TensorProto.INT64, [1, "tokens"]),
        )
        super().__init__(weights, words=words, segments=segments)
        self.config = config

    def embed(self) -> str:
        # RoBERTa counts positions from just after its padding id.
        first = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        table = self.weight("embeddings.position_embeddings.weight")[first:]
        places = self.op("Slice", table, np.array([0]), self.op("Shape", "segments", start=1))
        segments = self.op(
            "Gather", self.weight("embeddings.token_type_embeddings.weight"), "segments"
        )
        return self.add_norm("words", self.op("Add", segments, places), "embeddings.LayerNorm")

    def layer(self, hidden: str, name: str, first_only: bool) -> str:
        updated = self.first_token(hidden) if first_only else hidden
        attended = self.op(
            "com.microsoft.MultiHeadAttention",
            self.linear(updated, f"{name}.attention.self.query"),
            self.linear(hidden, f"{name}.attention.self.key"),
            self.linear(hidden, f"{name}.attention.self.value"),
            num_heads=self.config["num_attention_heads"],
        )
        mixed = self.linear(attended, f"{name}.attention.output.dense")
        updated = self.add_norm(mixed, updated, f"{name}.attention.output.LayerNorm")
        wide = self.op("com.microsoft.Gelu", self.linear(updated, f"{name}.intermediate.dense"))
        narrow = self.linear(wide, f"{name}.output.dense")
        return self.add_norm(narrow, updated, f"{name}.output.LayerNorm")

    def head(self, hidden: str, head: Head) -> str:
        if head == "mean":
            return self.op("ReduceMean", hidden, axes=[0, 1], keepdims=0)
        pooler, output = (
            ("pooler.dense", "classifier")
            if self.config["model_type"] == "bert"
            else ("classifier.dense", "classifier.out_proj")
        )
        score = self.exact_linear(self.op("Tanh", self.exact_linear(hidden, pooler)), output)
        return self.op("Reshape", score, np.array([-1]))

    def add_norm(self, x: str, skip: str, name: str) -> str:
        # The fused SkipLayerNormalization is five times slower than these two on a CPU.
        return self.norm(self.op("Add", x, skip), name, self.config["layer_norm_eps"])

    def first_token(self, hidden: str) -> str:
        return self.op("Gather", hidden, np.array([0]), axis=1)
