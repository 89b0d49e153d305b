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
        layers = range(self.config["num_hidden_layers"])
        # What a model makes of a text can be read off its state a little over half way up. The rest picks the words.
        depth = 5 * len(layers) // 9
        self.parts = {"reading": layers[:depth], "writing": layers[depth:]}

    def tensor(self, name: str) -> Floats | None:
        """A file is opened anew for each tensor, or all its gigabytes would stay mapped."""
        for path in self.folder.glob("*.safetensors"):
            with safe_open(path, "numpy") as file:
                if name in file.keys():  # noqa: SIM118  It is no dict.
                    return np.asarray(file.get_tensor(name), np.float32)
        return None
