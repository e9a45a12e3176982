"""Write a BERT-family checkpoint as an int8 ONNX graph.

Most checkpoints are published for torch alone, which takes seconds to import and is slow on a
CPU. They all have one shape, so we lay that shape out ourselves, in ONNX Runtime's fused
operators. The graph takes a single unpadded text: no work is spent on padding, and a text's
result never depends on what else was in a batch, as it would with a shared int8 scale.
"""

from typing import Any, Literal

import numpy as np
from onnx import ModelProto, TensorProto, helper

from pinthread.models.weights import Weights

Head = Literal["mean", "score"]
"""What comes out: the mean token (hidden,), or the relevance of a pair (1,)."""

# Without VNNI, x86 adds pairs of uint8 × int8 products in 16 bits. Seven-bit weights cannot
# overflow that.
WEIGHT_RANGE = 63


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


class _Graph:
    def __init__(self, config: dict[str, Any], weights: Weights) -> None:
        self.config = config
        self.weight = weights.tensor
        inputs = [
            helper.make_tensor_value_info("words", TensorProto.FLOAT, [1, "tokens", "hidden"]),
            helper.make_tensor_value_info("segments", TensorProto.INT64, [1, "tokens"]),
        ]
        self.model = helper.make_model(
            helper.make_graph([], "encoder", inputs, []),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
            ir_version=9,
        )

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

    def linear(self, x: str, name: str) -> str:
        weight = self.weight(f"{name}.weight").T  # (inputs, outputs)
        scale = np.maximum(np.abs(weight).max(axis=0), 1e-12) / WEIGHT_RANGE
        codes = np.rint(weight / scale).astype(np.int8)
        bias = self.weight(f"{name}.bias")
        return self.op("com.microsoft.DynamicQuantizeMatMul", x, codes, scale, "", bias)

    def exact_linear(self, x: str, name: str) -> str:
        product = self.op("MatMul", x, self.weight(f"{name}.weight").T)
        return self.op("Add", product, self.weight(f"{name}.bias"))

    def add_norm(self, x: str, skip: str, name: str) -> str:
        scale, shift = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        epsilon = self.config["layer_norm_eps"]
        # The fused SkipLayerNormalization is five times slower than these two on a CPU.
        total = self.op("Add", x, skip)
        return self.op("LayerNormalization", total, scale, shift, epsilon=epsilon)

    def first_token(self, hidden: str) -> str:
        return self.op("Gather", hidden, np.array([0]), axis=1)

    def op(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """Add a node, and return the name of its output. Arrays become constants."""
        domain, _, kind = kind.rpartition(".")
        names = [x if isinstance(x, str) else self.constant(x) for x in inputs]
        output = f"{kind}_{len(self.model.graph.node)}"
        node = helper.make_node(kind, names, [output], domain=domain, **attributes)
        self.model.graph.node.append(node)
        return output

    def constant(self, array: np.ndarray) -> str:
        name = f"constant_{len(self.model.graph.initializer)}"
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        self.model.graph.initializer.add(
            name=name, dims=array.shape, data_type=kind, raw_data=array.tobytes()
        )
        return name

    def finish(self, output: str) -> ModelProto:
        info = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        self.model.graph.output.append(info)
        return self.model
