"""A maker's checkpoint as a GGUF file, in NumPy alone."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  Teaches NumPy the checkpoints' bfloat16.
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from dubito.errors import ModelError
from dubito.progress import track

_ROWS_AT_ONCE = 4096
_SMOLLM2_VOCABULARY = 49152


@dataclass(frozen=True)
class _Family:
    """How llama.cpp knows an architecture, and a turn of its chat.

    The makers' own templates put today's date in the prompt, which would change a cached prefix, and a reply, daily.
    """

    architecture: gguf.MODEL_ARCH
    pre_tokenizer: str
    opening: str
    closing: str
    replying: str = ""

    @property
    def template(self) -> str:
        before, after = self.opening.split("ROLE")
        turn = f"{before!r} + m.role + {after!r} + ({self.replying!r} if m.role == 'assistant' else '')"
        return (
            f"{{% for m in messages %}}{{{{ {turn} + m.content + {self.closing!r} }}}}{{% endfor %}}"
            f"{{% if add_generation_prompt %}}{{{{ {before + 'assistant' + after + self.replying!r} }}}}{{% endif %}}"
        )


_CHATML = "<|im_start|>ROLE\n", "<|im_end|>\n"
_FAMILIES = {
    "smollm3": _Family(gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe", *_CHATML, replying="<think>\n\n</think>\n"),
    "llama": _Family(gguf.MODEL_ARCH.LLAMA, "smollm", *_CHATML),
    "granite": _Family(gguf.MODEL_ARCH.GRANITE, "refact", "<|start_of_role|>ROLE<|end_of_role|>", "<|end_of_text|>\n"),
}


def convert(source: Path, out: Path) -> None:
    """Write the file `out`, with four bits a weight and eight for the vocabulary."""
    config = json.loads((source / "config.json").read_bytes())
    family = _FAMILIES.get(config["model_type"])
    if family is None or config.get("rope_scaling") or (config["model_type"] == "llama" and not _is_smollm2(config)):
        raise ModelError("Only SmolLM2, SmolLM3 and Granite 3 are converted. Name another model by its GGUF file.")
    writer = gguf.GGUFWriter(out, gguf.MODEL_ARCH_NAMES[family.architecture])
    _describe(writer, config)
    _vocabulary(writer, config, json.loads((source / "tokenizer.json").read_bytes()))
    writer.add_tokenizer_pre(family.pre_tokenizer)
    writer.add_chat_template(family.template)
    names = gguf.get_tensor_name_map(family.architecture, config["num_hidden_layers"])
    for name, weights in _tensors(source):
        if (known := names.get_name(name, try_suffixes=[".weight"])) is None:
            raise ModelError(f"Cannot convert {source}: it has an unknown part, {name}. Name a GGUF file instead.")
        if weights.ndim == 1:
            writer.add_tensor(known, weights.astype(np.float32))
            continue
        kind = gguf.GGMLQuantizationType.Q4_0 if known.startswith("blk.") else gguf.GGMLQuantizationType.Q8_0
        writer.add_tensor(known, _quantised(_interleaved(name, weights, config), kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _is_smollm2(config: dict[str, Any]) -> bool:
    """Many models call themselves Llama, each with a tokenizer and a chat of its own."""
    return bool(config["vocab_size"] == _SMOLLM2_VOCABULARY)


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _vocabulary(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    bpe, added = tokenizer["model"], {token["id"]: token for token in tokenizer["added_tokens"]}
    texts = {number: text for text, number in bpe["vocab"].items()} | {n: t["content"] for n, t in added.items()}
    kinds = {n: gguf.TokenType.CONTROL if t["special"] else gguf.TokenType.USER_DEFINED for n, t in added.items()}
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list([texts[number] for number in range(config["vocab_size"])])
    writer.add_token_types([kinds.get(number, gguf.TokenType.NORMAL) for number in range(config["vocab_size"])])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in bpe["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _tensors(source: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    """A file is opened anew for each tensor, or all its gigabytes would stay mapped."""
    held = []
    for path in sorted(source.glob("*.safetensors")):
        with safe_open(path, "numpy") as file:
            held += [(path, name) for name in file.keys()]  # noqa: SIM118  It is no dict.
    for path, name in track(held, "Converting"):
        with safe_open(path, "numpy") as file:
            weights = file.get_tensor(name)
        yield name, weights


def _interleaved(name: str, weights: NDArray[Any], config: dict[str, Any]) -> NDArray[Any]:
    """llama.cpp rotates neighbouring dimensions of a head, where transformers rotates its two halves."""
    key = {"q_proj": "num_attention_heads", "k_proj": "num_key_value_heads"}.get(name.split(".")[-2])
    return (
        weights.reshape(config[key], 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape) if key else weights
    )


def _quantised(weights: NDArray[Any], kind: gguf.GGMLQuantizationType) -> NDArray[np.uint8]:
    blocks = (weights[at : at + _ROWS_AT_ONCE] for at in range(0, len(weights), _ROWS_AT_ONCE))
    return np.concatenate([gguf.quantize(block.astype(np.float32), kind) for block in blocks])
