"""An encoder as transformers defines it. It is the source of the export, and what runs on a GPU."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer
from transformers.utils import logging

from dubito.models.protocols import Floats

MAX_TOKENS = 512


def _read(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


class Reference(torch.nn.Module):  # type: ignore[misc]
    """Token ids without padding in; a unit vector (`embed`) or logits (`classify`) out."""

    def __init__(self, source: Path, task: str) -> None:
        super().__init__()
        logging.disable_progress_bar()
        loader = AutoModel if task == "embed" else AutoModelForSequenceClassification
        self.model, loaded = loader.from_pretrained(
            source, dtype=torch.float32, attn_implementation="eager", output_loading_info=True
        )
        if task != "embed" and loaded["missing_keys"]:
            raise ValueError("it has no trained classification head")
        self.task = task
        self.first_token = _read(source / "1_Pooling" / "config.json").get("pooling_mode_cls_token", False)
        self.tokenizer = AutoTokenizer.from_pretrained(source).backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(_read(source / "sentence_bert_config.json").get("max_seq_length", MAX_TOKENS))
        self.labels = [label for _, label in sorted(self.model.config.id2label.items())]
        self.eval()

    def forward(self, ids: torch.Tensor, types: torch.Tensor) -> torch.Tensor:
        """Run one batch."""
        segments = {"token_type_ids": types} if getattr(self.model.config, "type_vocab_size", 0) > 1 else {}
        output = self.model(input_ids=ids, attention_mask=torch.ones_like(ids), **segments)[0]
        if self.task != "embed":
            return output
        return torch.nn.functional.normalize(output[:, 0] if self.first_token else output.mean(1), dim=-1)

    def run(self, ids: NDArray[np.int64], types: NDArray[np.int64]) -> Floats:
        """`forward` on arrays, wherever the weights are."""
        with torch.no_grad():
            output = self(*(torch.from_numpy(array).to(self.model.device) for array in (ids, types)))
        return np.asarray(output.cpu().numpy(), np.float32)
