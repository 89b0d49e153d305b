"""A low-rank adapter of the language model (Hu and others 2021).

It applies from the last lines of a request on, so the text before is read once for all purposes, and teaching needs no
pass back through it or through the lowest layers. One kind teaches the model to write a reply. The other ends with the
layers that read, and gives scores.
"""

import hashlib
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from dubito.errors import InputError
from dubito.models.protocols import Floats

FILE = "adapter.safetensors"


class Adapter:
    """The adapter in a folder. Nothing is read before it is needed."""

    def __init__(self, folder: Path) -> None:
        self.path = folder.expanduser() / FILE

    @cached_property
    def model(self) -> str:
        """The fingerprint of the language model that it was taught on."""
        try:
            with safe_open(self.path, "numpy") as file:
                return str(file.metadata()["model"])
        except (OSError, SafetensorError, LookupError, TypeError) as error:
            raise InputError(
                f"{self.path} is no adapter. Give a folder written by `dubito train questions`."
            ) from error

    @cached_property
    def identity(self) -> str:
        """Changes when it is taught again."""
        return hashlib.sha256(self.path.read_bytes()).hexdigest()

    @cached_property
    def weights(self) -> dict[str, Floats]:
        """The product of "20.o.in" and "20.o.out" is added to the matrix "o" of layer 20."""
        return {name: matrix.astype(np.float32) for name, matrix in load_file(self.path).items()}

    def save(self, weights: Mapping[str, Floats], model: str) -> None:
        """Write it."""
        halved = {name: matrix.astype(np.float16) for name, matrix in weights.items()}
        self.path.write_bytes(save(halved, {"model": model}))
