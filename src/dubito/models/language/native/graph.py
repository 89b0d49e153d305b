"""A checkpoint as two ONNX graphs whose matrix products are in integers.

Plain dynamic int8 loses a language model, because a few of its activations are hundreds of times the others. So each
input is first turned by a Hadamard matrix, which spreads those out (Ashkboos and others 2024, QuaRot), and is scaled
token by token. Weights have seven bits: with eight, the sums overflow on a CPU that has AVX2 and no VNNI.
"""

import shutil
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from scipy.linalg import hadamard

from dubito.errors import ModelError
from dubito.models.language.native.checkpoint import Checkpoint
from dubito.models.language.native.decoder import CONTEXT
from dubito.models.protocols import Floats
from dubito.progress import track

_BLOCK = 64
_TURN = (hadamard(_BLOCK) / np.sqrt(_BLOCK)).astype(np.float32)
_LARGEST_WEIGHT, _LARGEST_INPUT = 63, 127
_ALIGNMENT = 65536
_MICROSOFT = "com.microsoft"


def convert(source: Path, out: Path) -> None:
    """Write the graphs, the table of embeddings, the tokenizer and the configuration into the folder `out`."""
    checkpoint = Checkpoint(source)
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(source / name, out / name)
    for part, layers in checkpoint.parts.items():
        with (out / f"{part}.weights").open("wb") as file:
            graph = _Graph(checkpoint, file)
            hidden = "hidden"
            for layer in track(layers, f"Converting for {part}"):
                hidden = graph.layer(layer, hidden)
            if part == "reading":
                graph.node("Identity", hidden, out="result")
                embeddings = graph.tensor("model.embed_tokens") * checkpoint.config.get("embedding_multiplier", 1)
                np.save(out / "embeddings.npy", embeddings.astype(np.float16))
            else:
                graph.logits(hidden)
        onnx.save(graph.model(), out / f"{part}.onnx")


class _Graph:
    """Nodes in the order of their making. Large weights go straight to `file`."""

    def __init__(self, checkpoint: Checkpoint, file: BinaryIO) -> None:
        self._checkpoint, self._config, self._file = checkpoint, checkpoint.config, file
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs = {"hidden": TensorProto.FLOAT, "last": TensorProto.INT32, "length": TensorProto.INT32}
        self._outputs = ["result"]
        width = checkpoint.head_width
        angles = np.outer(np.arange(CONTEXT), self._config["rope_theta"] ** (-np.arange(0, width, 2) / width))
        self._rotary = [self._constant(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]
        self._turn = self._constant(_TURN)

    def layer(self, number: int, hidden: str) -> str:
        """One layer of attention and its perceptron. The keys and values are updated in the caller's buffers."""
        name, checkpoint = f"model.layers.{number}", self._checkpoint
        normed = self._rounded(self._normed(hidden, f"{name}.input_layernorm"))
        packed = self._product(normed, np.concatenate([self.tensor(f"{name}.self_attn.{x}_proj") for x in "qkv"]))
        past, present = ([f"{when}.{what}.{number}" for what in ("keys", "values")] for when in ("past", "present"))
        self._inputs |= dict.fromkeys(past, TensorProto.FLOAT)
        self._outputs += present
        rotary = self._config["no_rope_layers"][number] if "no_rope_layers" in self._config else 1
        attention = helper.make_node(
            "GroupQueryAttention",
            [packed, "", "", *past, "last", "length", *(self._rotary if rotary else [])],
            [attended := f"attended.{number}", *present],
            domain=_MICROSOFT,
            num_heads=checkpoint.heads,
            kv_num_heads=checkpoint.key_heads,
            do_rotary=rotary,
            scale=self._config.get("attention_multiplier", checkpoint.head_width**-0.5),
        )
        self._nodes.append(attention)
        hidden = self._added(hidden, attended, f"{name}.self_attn.o_proj")
        normed = self._rounded(self._normed(hidden, f"{name}.post_attention_layernorm"))
        gate, up = (self._product(normed, self.tensor(f"{name}.mlp.{x}_proj")) for x in ("gate", "up"))
        opened = self.node("QuickGelu", gate, alpha=1.0, domain=_MICROSOFT)  # With this alpha it is SiLU.
        return self._added(hidden, self.node("Mul", opened, up), f"{name}.mlp.down_proj")

    def logits(self, hidden: str) -> None:
        """The scores of the next token, after each of the tokens from the input `start` on."""
        self._inputs["start"] = TensorProto.INT64
        wanted = self.node("Slice", hidden, "start", self._integers(CONTEXT), self._integers(1))
        head = self.tensor("model.embed_tokens" if self._config.get("tie_word_embeddings") else "lm_head")
        head /= self._config.get("logits_scaling", 1)
        self.node("Identity", self._product(self._rounded(self._normed(wanted, "model.norm")), head), out="result")

    def model(self) -> onnx.ModelProto:
        """The finished graph."""
        inputs = [helper.make_tensor_value_info(name, kind, None) for name, kind in self._inputs.items()]
        outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in self._outputs]
        graph = helper.make_graph(self._nodes, "decoder", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)

    def tensor(self, name: str) -> Floats:
        """The weights of one part of the checkpoint."""
        if (found := self._checkpoint.tensor(f"{name}.weight")) is None:
            raise ModelError(f"Cannot convert {self._checkpoint.folder}: it lacks {name}. Name a GGUF file instead.")
        return found

    def node(self, operator: str, *inputs: str, out: str | None = None, **attributes: Any) -> str:
        """Add a node, and name its output."""
        name = out or f"{operator}.{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def _added(self, hidden: str, branch: str, name: str) -> str:
        weights = self.tensor(name) * self._config.get("residual_multiplier", 1)
        return self.node("Add", hidden, self._product(self._rounded(branch), weights))

    def _normed(self, hidden: str, name: str) -> str:
        gain = self._constant(self.tensor(name))
        return self.node("SimplifiedLayerNormalization", hidden, gain, epsilon=self._config["rms_norm_eps"], axis=-1)

    def _rounded(self, values: str) -> tuple[str, str]:
        """The values turned and in bytes, and each token's scale. No token's rounding depends on another's."""
        blocks = self.node("Reshape", values, self._integers(-1, _BLOCK))
        turned = self.node("Reshape", self.node("MatMul", blocks, self._turn), self.node("Shape", values))
        largest = self.node("ReduceMax", self.node("Abs", turned), axes=[-1])
        step, zero = self._constant(np.float32(1 / _LARGEST_INPUT)), self._constant(np.uint8(128))
        return self.node("QuantizeLinear", self.node("Div", turned, largest), step, zero), largest

    def _product(self, rounded: tuple[str, str], weights: Floats) -> str:
        turned = (weights.reshape(-1, _BLOCK) @ _TURN).reshape(weights.shape)
        steps = np.maximum(np.abs(turned).max(axis=1), 1e-12) / _LARGEST_WEIGHT
        turned /= steps[:, None]
        matrix = self._stored(np.rint(turned, out=turned).astype(np.int8).T)
        scales = [self._constant(each) for each in (np.float32(1 / _LARGEST_INPUT), steps, np.uint8(128))]
        product = self.node("MatMulIntegerToFloat", rounded[0], matrix, *scales, domain=_MICROSOFT)
        return self.node("Mul", product, rounded[1])

    def _integers(self, *values: int) -> str:
        return self._constant(np.array(values, np.int64))

    def _constant(self, values: Any) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(values), f"constant.{len(self._constants)}"))
        return str(self._constants[-1].name)

    def _stored(self, matrix: NDArray[np.int8]) -> str:
        offset = self._file.seek(-self._file.tell() % _ALIGNMENT, 1)
        self._file.write(matrix.tobytes())
        tensor = TensorProto(name=f"constant.{len(self._constants)}", data_type=TensorProto.INT8, dims=matrix.shape)
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in {"location": Path(self._file.name).name, "offset": offset, "length": matrix.size}.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return str(tensor.name)
