"""Running an encoder over texts: loaded on demand, cached by content."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from dubito.errors import ModelError
from dubito.models import hub
from dubito.models.protocols import Floats, Pair
from dubito.models.runtime import OnnxModel
from dubito.models.scores import ScoreCache
from dubito.settings.models import ModelSettings

_GPU_TOKENS = 4096

_Row = tuple[bytes, list[int], list[int]]


class _Model(Protocol):
    @property
    def labels(self) -> list[str]: ...
    @property
    def tokenizer(self) -> Any: ...
    def run(self, ids: NDArray[np.int64], types: NDArray[np.int64]) -> Floats: ...


class Network:
    """One encoder. Nothing is padded, and on a CPU no result depends on the texts beside it."""

    def __init__(
        self, name: str, task: Literal["embed", "classify"], settings: ModelSettings, cache: ScoreCache
    ) -> None:
        self.name, self._task, self._settings, self._cache = name, task, settings, cache
        self._recipe = f"onnx-1 {task} {settings.quantise}"
        self._lock = threading.Lock()
        self._loaded: _Model | None = None

    @cached_property
    def identity(self) -> str:
        """The name with its revision."""
        return hub.identity(self.name)

    @property
    def model(self) -> _Model:
        """The model, downloaded and exported on first use."""
        with self._lock:
            if self._loaded is None:
                self._loaded = self._on_gpu() if self._settings.device == "cuda" else self._on_cpu()
            return self._loaded

    def _on_cpu(self) -> _Model:
        # Texts to embed are many and short, so a thread for each is faster than several for one.
        threads = 1 if self._task == "embed" else self._settings.threads
        return OnnxModel(hub.prepared(self.name, self._recipe, self._export), threads)

    def _on_gpu(self) -> _Model:
        import torch

        from dubito.models.reference import Reference

        if not torch.cuda.is_available():
            raise ModelError("PyTorch finds no CUDA device. Install its CUDA build, or leave out --device cuda.")
        model = Reference(hub.fetch(self.name), self._task)
        model.to("cuda")
        return model

    def _export(self, source: Path, out: Path) -> None:
        arguments = [str(source), str(out), self._task, str(self._settings.quantise)]
        done = subprocess.run(
            [sys.executable, "-P", "-m", "dubito.models.export", *arguments], capture_output=True, text=True
        )
        if done.returncode:
            cause = (done.stderr.strip().splitlines() or ["the export was stopped"])[-1][:200]
            raise ModelError(f"Cannot prepare the model {self.name} ({cause}). Try again, or name another model.")

    def __call__(self, texts: Sequence[str] | Sequence[Pair]) -> Floats:
        """One output row a text or pair."""
        prefix = f"{self.identity} {self._recipe} {self._settings.device}"
        keys = [hashlib.blake2b(json.dumps([prefix, text]).encode(), digest_size=16).digest() for text in texts]
        known = self._cache.find(set(keys))
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            encodings = self.model.tokenizer.encode_batch_fast(list(new.values()))
            rows = [(key, encoding.ids, encoding.type_ids) for key, encoding in zip(new, encodings, strict=True)]
            pool = ThreadPoolExecutor(self._settings.threads or os.cpu_count())
            try:
                for outputs in pool.map(self._run, self._batches(rows)):
                    self._cache.keep(outputs)
                    known |= outputs
            finally:
                pool.shutdown(cancel_futures=True)
        return np.array([np.frombuffer(known[key], np.float32) for key in keys], np.float32)

    def _batches(self, rows: list[_Row]) -> Iterator[list[_Row]]:
        """On a GPU, texts of one length go together. On a CPU each goes alone, and several run at once.

        That is no slower there, and it makes results repeatable: in 8 bits, a batch's size shows in the third decimal.
        """
        for length, group in groupby(sorted(rows, key=lambda row: len(row[1])), key=lambda row: len(row[1])):
            size, alike = max(1, _GPU_TOKENS // length) if self._settings.device == "cuda" else 1, list(group)
            yield from (alike[start : start + size] for start in range(0, len(alike), size))

    def _run(self, batch: list[_Row]) -> dict[bytes, bytes]:
        keys, ids, types = zip(*batch, strict=True)
        outputs = self.model.run(np.array(ids, np.int64), np.array(types, np.int64))
        return {key: row.tobytes() for key, row in zip(keys, outputs, strict=True)}
