"""Write SigLIP's two towers as ONNX graphs, so that neither adding nor searching imports torch."""

import numpy as np
from onnx import ModelProto, TensorProto

from pinthread.models.graph_builder import GraphBuilder
from pinthread.models.weights import Weights

LAYERS, HEADS, WIDTH, EPSILON = 12, 12, 768, 1e-6


def picture_tower(weights: Weights) -> ModelProto:
    """From `patches` (1, 196, 3 × 16 × 16) to a vector."""
    graph = _Tower(weights, patches=(TensorProto.FLOAT, [1, 196, 768]))
    name = "vision_model.embeddings"
    kernel = graph.weight(f"{name}.patch_embedding.weight").reshape(WIDTH, -1).T
    shift = graph.weight(f"{name}.patch_embedding.bias")
    places = graph.weight(f"{name}.position_embedding.weight") + shift
    hidden = graph.layers(graph.op("Add", graph.op("MatMul", "patches", kernel), places), "vision")
    return graph.finish(graph.pool(graph.norm(hidden, "vision_model.post_layernorm", EPSILON)))


def text_tower(weights: Weights) -> ModelProto:
    """From `words` (1, 64, 768), padded as in training, to a vector."""
    graph = _Tower(weights, words=(TensorProto.FLOAT, [1, 64, WIDTH]))
    places = graph.weight("text_model.embeddings.position_embedding.weight")
    hidden = graph.layers(graph.op("Add", "words", places), "text")
    last = graph.op("Gather", hidden, np.array([-1]), axis=1)
    last = graph.norm(last, "text_model.final_layer_norm", EPSILON)
    return graph.finish(graph.exact_linear(last, "text_model.head"))


class _Tower(GraphBuilder):
    def layers(self, hidden: str, side: str) -> str:
        for layer in range(LAYERS):
            name = f"{side}_model.encoder.layers.{layer}"
            x = self.norm(hidden, f"{name}.layer_norm1", EPSILON)
            attended = self.attend(*(self.linear(x, f"{name}.self_attn.{p}_proj") for p in "qkv"))
            hidden = self.op("Add", hidden, self.linear(attended, f"{name}.self_attn.out_proj"))
            hidden = self.add_mlp(hidden, f"{name}.layer_norm2", f"{name}.mlp")
        return hidden

    def pool(self, hidden: str) -> str:
        """One learnt query attends to all the patches."""
        name = "vision_model.head"
        weights = np.split(self.weight(f"{name}.attention.in_proj_weight"), 3)
        biases = np.split(self.weight(f"{name}.attention.in_proj_bias"), 3)
        inputs = self.constant(self.weight(f"{name}.probe")), hidden, hidden
        projected = (
            self.op("Add", self.op("MatMul", x, weight.T), bias)
            for x, weight, bias in zip(inputs, weights, biases, strict=True)
        )
        pooled = self.exact_linear(self.attend(*projected), f"{name}.attention.out_proj")
        return self.add_mlp(pooled, f"{name}.layernorm", f"{name}.mlp")

    def attend(self, *projected: str) -> str:
        return self.op("com.microsoft.MultiHeadAttention", *projected, num_heads=HEADS)

    def add_mlp(self, hidden: str, norm: str, name: str) -> str:
        wide = self.linear(self.norm(hidden, norm, EPSILON), f"{name}.fc1")
        # Its input has outliers: in int8, match logits move by 1.0 on average, and not by 0.3.
        narrow = self.exact_linear(self.op("com.microsoft.FastGelu", wide), f"{name}.fc2")
        return self.op("Add", hidden, narrow)
