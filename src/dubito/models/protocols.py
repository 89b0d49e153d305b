"""What the stages ask of a model."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Pair = tuple[str, str]

ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)


class Embedder(Protocol):
    """Turns texts into vectors whose dot product is their cosine."""

    @property
    def name(self) -> str:
        """Identifies the vectors: two embedders with one name are interchangeable. Loads nothing."""

    def embed(self, texts: Sequence[str]) -> Floats:
        """One unit-length row a text."""
