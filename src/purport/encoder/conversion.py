"""Writes a BERT's weights as an int8 network, in ONNX Runtime's fused operators."""

from typing import Any

import numpy as np

from ..errors import require
from ..numeric.arrays import Bytes, Floats
from .bert import Affine, Bert

_FUSED = "com.microsoft"
_LARGEST_WEIGHT = 63  # with larger ones, sums overflow on x86 processors that lack VNNI


def convert(bert: Bert) -> Bytes:
    graph = _Graph()
    pieces, scales = _quantized(bert.pieces, 127)
    found = graph.add("Cast", graph.add("Gather", pieces, "input_ids"), to=graph.onnx.TensorProto.FLOAT)
    found = graph.add("Mul", found, graph.add("Gather", scales, "input_ids"))

    def normed(first: str, second: str, norm: Affine) -> str:
        return graph.add("SkipLayerNormalization", first, second, *norm, domain=_FUSED, epsilon=bert.epsilon)

    def linear(states: str, affine: Affine) -> str:
        weights, scales = _quantized(affine[0], _LARGEST_WEIGHT)
        inputs = states, weights.T, scales[:, 0], "", affine[1]
        return graph.add("DynamicQuantizeMatMul", *inputs, domain=_FUSED)

    states = normed(found, graph.add("Gather", bert.places, "position_ids"), bert.norm)
    for layer in bert.layers:
        parts = zip(*(np.split(part, 3) for part in layer.attention), strict=True)
        roles = [linear(states, part) for part in parts]
        heeded = graph.add("MultiHeadAttention", *roles, domain=_FUSED, num_heads=bert.heads)
        states = normed(linear(heeded, layer.mixing), states, layer.mixed_norm)
        wide = graph.add("Gelu", linear(states, layer.widening), domain=_FUSED)
        states = normed(linear(wide, layer.narrowing), states, layer.narrowed_norm)
    return graph.finished(["input_ids", "position_ids"], states)


def _quantized(rows: Floats, largest: int) -> tuple[Any, Floats]:
    scales = np.maximum(rows.max(axis=1), -rows.min(axis=1)).clip(1e-12)[:, None] / largest
    whole = np.empty(rows.shape, np.int8)
    for first in range(0, len(rows), 4096):  # a multilingual vocabulary is too large to copy
        own = slice(first, first + 4096)
        whole[own] = np.rint(rows[own] / scales[own])
    return whole, scales


class _Graph:
    def __init__(self) -> None:
        self.onnx = require("onnx", "encoder")
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Take names and arrays, and return the name of the result."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        result = f"step {len(self._nodes)}"
        self._nodes.append(self.onnx.helper.make_node(operator, names, [result], **attributes))
        return result

    def finished(self, inputs: list[str], output: str) -> Bytes:
        helper, types = self.onnx.helper, self.onnx.TensorProto
        given = [helper.make_tensor_value_info(name, types.INT64, [1, "pieces"]) for name in inputs]
        answer = helper.make_tensor_value_info(output, types.FLOAT, None)
        graph = helper.make_graph(self._nodes, "encoder", given, [answer], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        network = helper.make_model(graph, opset_imports=operators, ir_version=8)
        return np.frombuffer(network.SerializeToString(), np.uint8)

    def _constant(self, array: Any) -> str:
        name = f"constant {len(self._constants)}"
        self._constants.append(self.onnx.numpy_helper.from_array(array, name))
        return name
