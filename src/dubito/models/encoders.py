"""The three uses of an encoder: embedding, entailment and reranking."""

from collections.abc import Sequence

import numpy as np

from dubito.errors import ModelError
from dubito.models.network import Network
from dubito.models.protocols import CONTRADICTION, ENTAILMENT, NEUTRAL, Floats, Pair
from dubito.models.runtime import softmax


class SentenceEmbedder:
    """A sentence-transformers model."""

    def __init__(self, network: Network) -> None:
        self.network = network

    @property
    def name(self) -> str:
        """Identifies the vectors. Loads nothing."""
        return self.network.identity

    def embed(self, texts: Sequence[str]) -> Floats:
        """One unit-length row a text."""
        return self.network(texts) if texts else np.zeros((0, 0), np.float32)


def _columns(labels: Sequence[str]) -> list[int]:
    """Where each of a model's classes belongs. Their order differs from model to model."""
    names = [label.lower() for label in labels]
    if names == ["label_0", "label_1"] or names == ["0", "1"]:
        return [NEUTRAL, ENTAILMENT]
    return [
        ENTAILMENT if name.startswith(("entail", "support")) else
        CONTRADICTION if name.startswith(("contradict", "refute")) else NEUTRAL
        for name in names
    ]  # fmt: skip


class Entailer:
    """A sequence classifier trained on natural language inference, with two classes or three."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def entail(self, pairs: Sequence[Pair]) -> Floats:
        """The chances of ENTAILMENT, NEUTRAL and CONTRADICTION for each (premise, hypothesis).

        A two-class model puts all that is not entailment under NEUTRAL.
        """
        if not pairs:
            return np.zeros((0, 3), np.float32)
        columns = _columns(self.network.model.labels)
        if ENTAILMENT not in columns:
            raise ModelError(f"The model {self.network.name} has no class for entailment. Name an NLI model.")
        return softmax(self.network(pairs)) @ np.eye(3, dtype=np.float32)[columns]

    def count_tokens(self, text: str) -> int:
        """The length of a text as the model sees it, up to the 512 that a pair may have."""
        return len(self.network.model.tokenizer.encode(text))


class CrossEncoder:
    """A passage reranker."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def relevance(self, pairs: Sequence[Pair]) -> Floats:
        """One logit a (query, passage); higher is more relevant."""
        return self.network(pairs)[:, -1] if pairs else np.zeros(0, np.float32)
