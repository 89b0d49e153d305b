"""A checkpoint in the layout of Llama: its shape, its tensors, and how its chat is spelt."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  Teaches NumPy the checkpoints' bfloat16.
import numpy as np
from safetensors import safe_open

from dubito.errors import ModelError
from dubito.models.protocols import Floats

CONTEXT = 8192
ADAPTED = ("qkv", "o", "down")
"""The matrices of a layer that an adapter adds to."""

_SMOLLM2_VOCABULARY = 49152


@dataclass(frozen=True)
class Chat:
    """The control tokens of a turn. `replying` opens the model's own, and switches its thinking off.

    The makers' own templates put today's date in the prompt, which would change a cached prefix, and a reply, daily.
    """

    opening: str
    closing: str
    replying: str = ""

    def opened(self, role: str) -> str:
        """The start of a turn."""
        return self.opening.format(role) + (self.replying if role == "assistant" else "")


_CHATS = {
    "smollm3": Chat("<|im_start|>{}\n", "<|im_end|>\n", replying="<think>\n\n</think>\n"),
    "llama": Chat("<|im_start|>{}\n", "<|im_end|>\n"),
    "granite": Chat("<|start_of_role|>{}<|end_of_role|>", "<|end_of_text|>\n"),
}


class Checkpoint:
    """A folder with a `config.json`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        family = self.config.get("model_type")
        # Many models call themselves Llama, each with a tokenizer and a chat of its own.
        other_llama = family == "llama" and self.config["vocab_size"] != _SMOLLM2_VOCABULARY
        if family not in _CHATS or other_llama or self.config.get("rope_scaling"):
            raise ModelError("Only SmolLM2, SmolLM3 and Granite 3 are converted. Name another model by its GGUF file.")
        self.chat = _CHATS[family]
        self.width: int = self.config["hidden_size"]
        self.heads: int = self.config["num_attention_heads"]
        self.key_heads: int = self.config["num_key_value_heads"]
        self.head_width = self.width // self.heads
        self.attention_scale: float = self.config.get("attention_multiplier", self.head_width**-0.5)
        layers = range(self.config["num_hidden_layers"])
        # The lowest third takes in the words. What the model makes of them forms above it, and can be read off its
        # state a little over half way up. The rest picks the words of a reply.
        low, middle = len(layers) // 3, 5 * len(layers) // 9
        self.parts = {"skimming": layers[:low], "reading": layers[low:middle], "writing": layers[middle:]}

    def rotates(self, layer: int) -> bool:
        """Whether a layer's attention knows the tokens' places."""
        return "no_rope_layers" not in self.config or bool(self.config["no_rope_layers"][layer])

    def rotation(self) -> tuple[Floats, Floats]:
        """The cosines and sines for each place (Su and others 2021)."""
        speeds = self.config["rope_theta"] ** (-np.arange(0, self.head_width, 2) / self.head_width)
        angles = np.outer(np.arange(CONTEXT), speeds)
        return np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)

    def taught(self, *, writing: bool) -> range:
        """The layers that an adapter adds to. One that only scores needs none of those that write."""
        return range(self.parts["reading"].start, self.parts["writing" if writing else "reading"].stop)

    def adapted(self, layers: range) -> dict[str, tuple[int, int]]:
        """The widths of the input and the output of each matrix of those layers that an adapter adds to."""
        lowest = self.parts["reading"].start
        inputs = dict(zip(ADAPTED, (self.width, self.width, self.config["intermediate_size"]), strict=True))
        outputs = dict.fromkeys(ADAPTED, self.width) | {"qkv": self.width + 2 * self.key_heads * self.head_width}
        return {f"{at}.{name}": (inputs[name], outputs[name]) for at in layers if at >= lowest for name in ADAPTED}

    def matrix(self, layer: int, name: str) -> Floats:
        """A layer's "qkv", "o", "gate", "up" or "down"."""
        part = f"model.layers.{layer}.{'self_attn' if name in ('qkv', 'o') else 'mlp'}"
        if name == "qkv":
            return np.concatenate([self.tensor(f"{part}.{letter}_proj") for letter in name])
        scale: float = self.config.get("residual_multiplier", 1) if name in ("o", "down") else 1
        return self.tensor(f"{part}.{name}_proj") * np.float32(scale)

    def embeddings(self) -> Floats:
        """From tokens to the first state."""
        return self.tensor("model.embed_tokens") * np.float32(self.config.get("embedding_multiplier", 1))

    def head(self) -> Floats:
        """From the last state to the scores of tokens."""
        head = self.tensor("model.embed_tokens" if self.config.get("tie_word_embeddings") else "lm_head")
        return head / np.float32(self.config.get("logits_scaling", 1))

    def tensor(self, name: str) -> Floats:
        """A file is opened anew for each tensor, or all its gigabytes would stay mapped."""
        for path in self.folder.glob("*.safetensors"):
            with safe_open(path, "numpy") as file:
                if f"{name}.weight" in file.keys():  # noqa: SIM118  It is no dict.
                    return np.asarray(file.get_tensor(f"{name}.weight"), np.float32)
        raise ModelError(f"Cannot convert {self.folder}: it lacks {name}. Name a GGUF file instead.")
