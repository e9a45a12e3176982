"""Write a BERT-family checkpoint as an int8 ONNX graph.

Most checkpoints are published for torch alone, which takes seconds to import and is slow on a
CPU. They all have one shape, so we lay that shape out ourselves, in ONNX Runtime's fused
operators. The graph takes a single unpadded text: no work is spent on padding, and a text's
result never depends on what else was in a batch, as it would with a shared int8 scale.
"""

from typing import Any, Literal

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

Head = Literal["mean", "score"]
"""What comes out: the mean token (hidden,), or the relevance of a pair (1,)."""

Weights = dict[str, np.ndarray]

# Without VNNI, x86 adds pairs of uint8 × int8 products in 16 bits. Seven-bit weights cannot
# overflow that.
WEIGHT_RANGE = 63


def build(config: dict[str, Any], checkpoint: Weights, head: Head) -> ModelProto:
    """Return a graph from `ids` and `segments`, both int64 (1, tokens), to the `head`."""
    weights = {k.removeprefix("bert.").removeprefix("roberta."): v for k, v in checkpoint.items()}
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
        self.weights = weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def embed(self) -> str:
        table = self.weights["embeddings.word_embeddings.weight"].astype(np.float16)
        words = self.op("Cast", self.op("Gather", table, "ids"), to=TensorProto.FLOAT)
        # RoBERTa counts positions from just after its padding id.
        first = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        places = self.weights["embeddings.position_embeddings.weight"][first:]
        places = self.op("Slice", places, np.array([0]), self.op("Shape", "ids", start=1))
        segments = self.op("Gather", self.weights["embeddings.token_type_embeddings.weight"], "segments")
        return self.add_norm(words, self.op("Add", segments, places), "embeddings.LayerNorm")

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
        weight = self.weights[f"{name}.weight"].T  # (inputs, outputs)
        scale = np.maximum(np.abs(weight).max(axis=0), 1e-12) / WEIGHT_RANGE
        codes = np.rint(weight / scale).astype(np.int8)
        bias = self.weights[f"{name}.bias"]
        return self.op("com.microsoft.DynamicQuantizeMatMul", x, codes, scale, "", bias)

    def exact_linear(self, x: str, name: str) -> str:
        product = self.op("MatMul", x, self.weights[f"{name}.weight"].T)
        return self.op("Add", product, self.weights[f"{name}.bias"])

    def add_norm(self, x: str, skip: str, name: str) -> str:
        scale, shift = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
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
        output = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def constant(self, array: np.ndarray) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    def finish(self, output: str) -> ModelProto:
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("ids", "segments")
        ]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self.nodes, "encoder", inputs, outputs, self.constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9)
