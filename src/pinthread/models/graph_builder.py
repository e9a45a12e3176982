"""Lay out a checkpoint's tensors as an ONNX graph, one operator at a time."""

from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper

from pinthread.models.weights import Weights

# Without VNNI, x86 adds pairs of uint8 × int8 products in 16 bits. Seven-bit weights cannot
# overflow that.
WEIGHT_RANGE = 63


class GraphBuilder:
    """A value in the graph is its name."""

    def __init__(self, weights: Weights, **inputs: tuple[int, list[Any]]) -> None:
        """Each input has its type and shape."""
        self.weight = weights.tensor
        infos = [helper.make_tensor_value_info(name, *form) for name, form in inputs.items()]
        self.model = helper.make_model(
            helper.make_graph([], "encoder", infos, []),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
            ir_version=9,
        )

    def linear(self, x: str, name: str) -> str:
        weight = self.weight(f"{name}.weight").T  # (inputs, outputs)
        scale = np.maximum(np.abs(weight).max(axis=0), 1e-12) / WEIGHT_RANGE
        codes = np.rint(weight / scale).astype(np.int8)
        bias = self.weight(f"{name}.bias")
        return self.op("com.microsoft.DynamicQuantizeMatMul", x, codes, scale, "", bias)

    def exact_linear(self, x: str, name: str) -> str:
        product = self.op("MatMul", x, self.weight(f"{name}.weight").T)
        return self.op("Add", product, self.weight(f"{name}.bias"))

    def norm(self, x: str, name: str, epsilon: float) -> str:
        scale, shift = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("LayerNormalization", x, scale, shift, epsilon=epsilon)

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
