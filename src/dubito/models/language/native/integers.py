"""ONNX graphs whose matrix products are in integers.

Plain dynamic int8 loses a language model, because a few of its activations are hundreds of times the others. So each
input is first turned by a Hadamard matrix, which spreads those out (Ashkboos and others 2024, QuaRot), and is scaled
token by token. Weights have seven bits: with eight, the sums overflow on a CPU that has AVX2 and no VNNI.
"""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from scipy.linalg import hadamard

from dubito.models.protocols import Floats

BLOCK = 64
"""The width of every input is a multiple of this."""

MICROSOFT = "com.microsoft"
_TURN = (hadamard(BLOCK) / np.sqrt(BLOCK)).astype(np.float32)
_LARGEST_WEIGHT, _LARGEST_INPUT = 63, 127
_ALIGNMENT = 65536


class Graph:
    """Nodes in the order of their making. Large weights go straight to `file`, if there is one."""

    def __init__(self, file: BinaryIO | None = None) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.inputs = {"hidden": TensorProto.FLOAT}
        self.outputs = ["result"]
        self._file, self._constants = file, list[TensorProto]()
        self._turn = self.constant(_TURN)

    def model(self) -> onnx.ModelProto:
        """The finished graph."""
        inputs = [helper.make_tensor_value_info(name, kind, None) for name, kind in self.inputs.items()]
        outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in self.outputs]
        graph = helper.make_graph(self.nodes, "decoder", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(MICROSOFT, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)

    def node(self, operator: str, *inputs: str, out: str | None = None, **attributes: Any) -> str:
        """Add a node, and name its output."""
        name = out or f"{operator}.{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def rounded(self, values: str) -> tuple[str, str]:
        """The values turned and in bytes, and each token's scale. No token's rounding depends on another's."""
        blocks = self.node("Reshape", values, self.integers(-1, BLOCK))
        turned = self.node("Reshape", self.node("MatMul", blocks, self._turn), self.node("Shape", values))
        largest = self.node("ReduceMax", self.node("Abs", turned), axes=[-1])
        step, zero = self.constant(np.float32(1 / _LARGEST_INPUT)), self.constant(np.uint8(128))
        return self.node("QuantizeLinear", self.node("Div", turned, largest), step, zero), largest

    def product(self, rounded: tuple[str, str], weights: Floats, out: str | None = None) -> str:
        """The weights have a row for each number of the output."""
        turned = (weights.reshape(-1, BLOCK) @ _TURN).reshape(weights.shape)
        steps = np.maximum(np.abs(turned).max(axis=1), 1e-12) / _LARGEST_WEIGHT
        turned /= steps[:, None]
        matrix = self._stored(np.rint(turned, out=turned).astype(np.int8).T)
        scales = [self.constant(each) for each in (np.float32(1 / _LARGEST_INPUT), steps, np.uint8(128))]
        product = self.node("MatMulIntegerToFloat", rounded[0], matrix, *scales, domain=MICROSOFT)
        return self.node("Mul", product, rounded[1], out=out)

    def integers(self, *values: int) -> str:
        """A constant that gives a shape or a place."""
        return self.constant(np.array(values, np.int64))

    def constant(self, values: Any) -> str:
        """Add a constant, and name it."""
        self._constants.append(numpy_helper.from_array(np.asarray(values), f"constant.{len(self._constants)}"))
        return str(self._constants[-1].name)

    def _stored(self, matrix: NDArray[np.int8]) -> str:
        if self._file is None:
            return self.constant(matrix)
        offset = self._file.seek(-self._file.tell() % _ALIGNMENT, 1)
        self._file.write(matrix.tobytes())
        tensor = TensorProto(name=f"constant.{len(self._constants)}", data_type=TensorProto.INT8, dims=matrix.shape)
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in {"location": Path(self._file.name).name, "offset": offset, "length": matrix.size}.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return str(tensor.name)
