"""The higher layers of the language model in PyTorch, frozen but for an adapter, over the tokens that it applies to."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from torch import Tensor
from torch.nn import functional

from dubito.models.language.native.decoder import open_session
from dubito.models.language.native.integers import BLOCK, Graph
from dubito.models.language.native.runtime import NativeRuntime
from dubito.models.language.prompt import Message
from dubito.models.protocols import Floats
from dubito.progress import track

Product = Callable[[Tensor], Tensor]
Rehearsal = Mapping[str, Any]
"""What `NativeRuntime.rehearse` gives."""


class Passed(NamedTuple):
    """Some tokens' last states. `looks` has each layer's attention logits, by head, token and earlier token."""

    states: Tensor
    looks: list[Tensor]


def tensors(weights: Mapping[str, Any], device: str) -> dict[str, Tensor]:
    """Weights to be trained."""
    made = {name: torch.tensor(matrix, dtype=torch.float32, device=device) for name, matrix in weights.items()}
    return {name: matrix.requires_grad_() for name, matrix in made.items()}


class Layers:
    """On a CPU the frozen products are in integers, both ways, which halves their time and their memory.

    They are for requests that open with `prefix`. The runtime's own copy of the model is unloaded.
    """

    def __init__(self, runtime: NativeRuntime, prefix: list[Message], device: str, *, writing: bool) -> None:
        torch.set_num_threads(1)  # The products run outside PyTorch, whose idle threads would spin on their cores.
        checkpoint = runtime.original()
        self._checkpoint, self._device, self._threads = checkpoint, device, runtime.threads
        self._layers = checkpoint.taught(writing=writing)
        self._prefix = self._tensor(runtime.rehearse_prefix(prefix, writing=writing))
        runtime.unload()
        # The head comes first, since rounding it takes gigabytes for a moment.
        self._products = {"head": self._frozen(checkpoint.head())} if writing else {}
        self._products |= {
            f"{layer}.{name}": self._frozen(checkpoint.matrix(layer, name))
            for layer in track(self._layers, "Loading")
            for name in ("qkv", "o", "gate", "up", "down")
        }
        kinds = ("input_layernorm", "post_attention_layernorm")
        norms = ["norm", *(f"layers.{layer}.{kind}" for layer in self._layers for kind in kinds)]
        self._gains = {name: self._tensor(checkpoint.tensor(f"model.{name}")) for name in norms}
        self._rotation = [self._tensor(np.tile(wave, 2)) for wave in checkpoint.rotation()]

    def new_adapter(self, rank: int, seed: int) -> dict[str, Any]:
        """It adds nothing, since its second matrices are zero."""
        chance, new = np.random.default_rng(seed), dict[str, Any]()
        for name, (inputs, outputs) in self._checkpoint.adapted(self._layers).items():
            new[f"{name}.in"] = chance.normal(0, inputs**-0.5, (inputs, rank))
            new[f"{name}.out"] = np.zeros((rank, outputs))
        return new

    def loss(self, rehearsal: Rehearsal, adapter: Mapping[str, Tensor]) -> Tensor:
        """Of the layers that write: the mean over the reply's tokens."""
        following = torch.tensor(rehearsal["tokens"], device=self._device)
        states = self.passed([rehearsal], adapter)[0].states[-len(following) :]
        return functional.cross_entropy(self._products["head"](self._normed(states, "norm")), following)

    def passed(self, batch: Sequence[Rehearsal], adapter: Mapping[str, Tensor]) -> list[Passed]:
        """Each rehearsal after the last layer. All their tokens go through each product together."""

        def product(values: Tensor, name: str) -> Tensor:
            frozen = self._products[name](values)
            return (
                frozen + values @ adapter[f"{name}.in"] @ adapter[f"{name}.out"] if f"{name}.in" in adapter else frozen
            )

        hidden = self._tensor(np.concatenate([each["hidden"] for each in batch]))
        lengths, looks = [len(each["hidden"]) for each in batch], [list[Tensor]() for _ in batch]
        for at, layer in enumerate(self._layers):
            packed = product(self._normed(hidden, f"layers.{layer}.input_layernorm"), f"{layer}.qkv")
            attended = []
            for own, each, looked in zip(packed.split(lengths), batch, looks, strict=True):
                past = torch.cat([self._prefix[at], self._tensor(each["attention"][at])], dim=2)
                values, logits = self._attended(own, past, layer)
                attended.append(values)
                looked.append(logits)
            hidden = hidden + product(torch.cat(attended), f"{layer}.o")
            normed = self._normed(hidden, f"layers.{layer}.post_attention_layernorm")
            gated = functional.silu(product(normed, f"{layer}.gate")) * product(normed, f"{layer}.up")
            hidden = hidden + product(gated, f"{layer}.down")
        return [Passed(*each) for each in zip(hidden.split(lengths), looks, strict=True)]

    def _attended(self, packed: Tensor, past: Tensor, layer: int) -> tuple[Tensor, Tensor]:
        """What the tokens take from themselves and the `past` keys and values, and their logits for the past alone."""
        model, count, start = self._checkpoint, len(packed), past.shape[2]
        heads = packed.view(count, -1, model.head_width).transpose(0, 1)
        queries, keys, values = heads.split([model.heads, model.key_heads, model.key_heads])
        if model.rotates(layer):
            queries, keys = self._rotated(queries, start), self._rotated(keys, start)
        keys, values = torch.cat([past[0], keys], dim=1), torch.cat([past[1], values], dim=1)
        ahead = torch.full((count, start + count), -torch.inf, device=self._device).triu(start + 1)
        grouped = (queries * model.attention_scale).reshape(model.key_heads, -1, model.head_width)
        logits = (grouped @ keys.mT).view(model.heads, count, -1)
        attended = (logits + ahead).softmax(dim=-1).view(model.key_heads, -1, start + count) @ values
        return attended.view(model.heads, count, -1).transpose(0, 1).flatten(1), logits[..., :start]

    def _rotated(self, heads: Tensor, start: int) -> Tensor:
        cosines, sines = (wave[start : start + heads.shape[1]] for wave in self._rotation)
        first, second = heads.chunk(2, dim=-1)
        return heads * cosines + torch.cat([-second, first], dim=-1) * sines

    def _normed(self, hidden: Tensor, name: str) -> Tensor:
        return functional.rms_norm(hidden, hidden.shape[1:], self._gains[name], self._checkpoint.config["rms_norm_eps"])

    def _tensor(self, values: Floats) -> Tensor:
        return torch.tensor(values, dtype=torch.float32, device=self._device)

    def _frozen(self, weights: Floats) -> Product:
        if self._device != "cpu":
            matrix = self._tensor(weights)
            return lambda values: functional.linear(values, matrix)
        forward, backward = _in_integers(weights, self._threads), _in_integers(weights.T, self._threads)
        return lambda values: _Frozen.apply(values, forward, backward)


class _Frozen(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, values: Tensor, forward: Product, backward: Product) -> Tensor:
        context.product = backward
        return forward(values)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.product(gradients[0]), None, None


def _in_integers(weights: Floats, threads: int) -> Product:
    graph = Graph()
    graph.product(graph.rounded("hidden"), _padded(weights), out="result")
    with TemporaryDirectory() as folder:  # A session that is opened from bytes keeps them.
        onnx.save(graph.model(), path := Path(folder) / "product.onnx")
        session = open_session(path, threads, pooled=False)
    return lambda values: torch.from_numpy(session.run(None, {"hidden": _padded(values.detach().numpy())})[0])


def _padded(matrix: Floats) -> Floats:
    lacking = -matrix.shape[1] % BLOCK
    return np.pad(matrix, [(0, 0), (0, lacking)]) if lacking else matrix
