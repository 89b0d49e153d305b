"""SmolLM2 as a GGUF file, which stands for one that a user has downloaded."""

import json

import gguf
import numpy as np

from dubito.models.language.native.checkpoint import Checkpoint

TEMPLATE = (
    "{% for m in messages %}{{ '<|im_start|>' + m.role + '\\n' + m.content + '<|im_end|>\\n' }}{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}"
)
PARTS = "input_layernorm post_attention_layernorm mlp.gate_proj mlp.up_proj mlp.down_proj".split()
PARTS += [f"self_attn.{letter}_proj" for letter in "qkvo"]


def convert(source, out):
    checkpoint, tokenizer = Checkpoint(source), json.loads((source / "tokenizer.json").read_bytes())
    config, writer = checkpoint.config, gguf.GGUFWriter(out, "llama")
    writer.add_block_count(layers := config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(checkpoint.width)
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(checkpoint.heads)
    writer.add_head_count_kv(checkpoint.key_heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    tokens, controls = (
        sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get),
        tokenizer["added_tokens"],
    )
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL] * len(controls) + [1] * (len(tokens) - len(controls)))
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(TEMPLATE)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    for name in ["model.embed_tokens", "model.norm", *(f"model.layers.{n}.{p}" for n in range(layers) for p in PARTS)]:
        weights = checkpoint.tensor(name)
        # llama.cpp rotates neighbouring dimensions of a head, where transformers rotates its two halves.
        if heads := {"q_proj": checkpoint.heads, "k_proj": checkpoint.key_heads}.get(name.rpartition(".")[2]):
            weights = weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        writer.add_tensor(f"{names.get_name(name)}.weight", weights.astype(np.float16) if weights.ndim > 1 else weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
