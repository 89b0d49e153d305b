"""An exported encoder on ONNX Runtime."""

import json
import threading
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dubito.models.protocols import Floats
from dubito.models.tokenizing import load_tokenizer


def softmax(logits: Floats) -> Floats:
    """Each row as probabilities."""
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True), np.float32)


class OnnxModel:
    """A folder written by `dubito.models.export`. Each part is loaded when first used."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._folder, self._threads = folder, threads
        self._loading = threading.Lock()
        self.labels: list[str] = json.loads((folder / "labels.json").read_bytes())

    @cached_property
    def tokenizer(self) -> Any:
        """Truncates to the model's limit and never pads."""
        return load_tokenizer(self._folder / "tokenizer.json")

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads
        options.log_severity_level = 3
        # Several models take turns on few cores: an idle one must not spin.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        return onnxruntime.InferenceSession(self._folder / "model.onnx", options, ["CPUExecutionProvider"])

    def run(self, ids: NDArray[np.int64], types: NDArray[np.int64]) -> Floats:
        """One output row for each row of token ids."""
        given = {"ids": ids, "types": types}
        with self._loading:
            session = self._session
        return np.asarray(session.run(None, {i.name: given[i.name] for i in session.get_inputs()})[0])
