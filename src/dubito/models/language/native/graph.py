"""A checkpoint as an ONNX graph for each of its parts. The layers that read and those that write take adapters."""

import shutil
from pathlib import Path
from typing import BinaryIO

import numpy as np
import onnx
from onnx import TensorProto, helper

from dubito.models.language.native.checkpoint import CONTEXT, Checkpoint
from dubito.models.language.native.integers import MICROSOFT, Graph
from dubito.progress import track


def convert(source: Path, out: Path) -> None:
    """Write the graphs, the table of embeddings, the tokenizer and the configuration into the folder `out`."""
    checkpoint = Checkpoint(source)
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(source / name, out / name)
    np.save(out / "embeddings.npy", checkpoint.embeddings().astype(np.float16))
    for part, layers in checkpoint.parts.items():
        with (out / f"{part}.weights").open("wb") as file:
            graph = _Layers(checkpoint, part, file)
            hidden = "hidden"
            for layer in track(layers, f"Converting for {part}"):
                hidden = graph.layer(layer, hidden)
            if part == "writing":
                graph.logits(hidden)
            else:
                graph.node("Identity", hidden, out="result")
        onnx.save(graph.model(), out / f"{part}.onnx")


class _Layers(Graph):
    def __init__(self, checkpoint: Checkpoint, part: str, file: BinaryIO) -> None:
        super().__init__(file)
        self._checkpoint, self._adapted = checkpoint, checkpoint.adapted(checkpoint.parts[part])
        self.inputs |= {"last": TensorProto.INT32, "length": TensorProto.INT32}
        self._rotary = [self.constant(wave) for wave in checkpoint.rotation()]

    def layer(self, number: int, hidden: str) -> str:
        """One layer of attention and its perceptron. The keys and values are updated in the caller's buffers."""
        checkpoint = self._checkpoint
        [packed] = self._products(self._normed(hidden, f"layers.{number}.input_layernorm"), number, "qkv")
        past, present = ([f"{when}.{what}.{number}" for what in ("keys", "values")] for when in ("past", "present"))
        self.inputs |= dict.fromkeys(past, TensorProto.FLOAT)
        self.outputs += present
        if number in checkpoint.parts["reading"]:  # Their queries show which lines a claim is compared with.
            self.outputs.append(self.node("Identity", packed, out=f"packed.{number}"))
        attention = helper.make_node(
            "GroupQueryAttention",
            [packed, "", "", *past, "last", "length", *(self._rotary if checkpoint.rotates(number) else [])],
            [attended := f"attended.{number}", *present],
            domain=MICROSOFT,
            num_heads=checkpoint.heads,
            kv_num_heads=checkpoint.key_heads,
            do_rotary=int(checkpoint.rotates(number)),
            scale=checkpoint.attention_scale,
        )
        self.nodes.append(attention)
        hidden = self.node("Add", hidden, *self._products(attended, number, "o"))
        normed = self._normed(hidden, f"layers.{number}.post_attention_layernorm")
        gate, up = self._products(normed, number, "gate", "up")
        opened = self.node("QuickGelu", gate, alpha=1.0, domain=MICROSOFT)  # With this alpha it is SiLU.
        return self.node("Add", hidden, *self._products(self.node("Mul", opened, up), number, "down"))

    def logits(self, hidden: str) -> None:
        """The scores of the next token, after each of the tokens from the input `start` on."""
        self.inputs["start"] = TensorProto.INT64
        wanted = self.node("Slice", hidden, "start", self.integers(CONTEXT), self.integers(1))
        self.product(self.rounded(self._normed(wanted, "norm")), self._checkpoint.head(), out="result")

    def _products(self, values: str, layer: int, *names: str) -> list[str]:
        rounded, products = self.rounded(values), []
        for name in names:
            product = self.product(rounded, self._checkpoint.matrix(layer, name))
            if f"{layer}.{name}" in self._adapted:
                product = self.node("Add", product, self._low_rank(values, f"{layer}.{name}"))
            products.append(product)
        return products

    def _low_rank(self, values: str, name: str) -> str:
        """An adapter's matrices are inputs."""
        self.inputs |= dict.fromkeys([f"{name}.in", f"{name}.out"], TensorProto.FLOAT)
        return self.node("MatMul", self.node("MatMul", values, f"{name}.in"), f"{name}.out")

    def _normed(self, hidden: str, name: str) -> str:
        gain, epsilon = self.constant(self._checkpoint.tensor(f"model.{name}")), self._checkpoint.config["rms_norm_eps"]
        return self.node("SimplifiedLayerNormalization", hidden, gain, epsilon=epsilon, axis=-1)
