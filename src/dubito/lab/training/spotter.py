"""Fitting the claim spotter on ClaimBuster's training file."""

import json
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from dubito.lab.datasets import reading
from dubito.lab.training.comparing import Losses
from dubito.models.protocols import Embedder
from dubito.triage.spotting import SpotterWeights, features

# A missed claim costs a desk more than a line that it skips.
_RECALL = 0.96
_STRENGTH = 3.0


def read_split(folder: Path, split: str) -> tuple[list[str], list[bool]]:
    """The sentences of `train` or `test`, and whether each is a factual claim worth checking."""
    with reading(folder / f"claimbuster-{split}.json") as file:
        rows = json.load(file)
        return [row["text"] for row in rows], [row["label"] == 1 for row in rows]


def fit(texts: list[str], worthy: list[bool], embedder: Embedder) -> SpotterWeights:
    """The threshold is the highest at which cross-validation still finds `_RECALL` of the claims."""
    table = features(texts, "en", embedder)
    model = LogisticRegression(C=_STRENGTH, max_iter=1000)
    held_out = cross_val_predict(model, table, worthy, method="predict_proba")[:, 1]
    model.fit(table, worthy)
    return SpotterWeights(
        bias=round(float(model.intercept_[0]), 4),
        weights=[round(float(weight), 4) for weight in model.coef_[0]],
        threshold=round(float(np.quantile(held_out[worthy], 1 - _RECALL)), 3),
    )


def losses(weights: SpotterWeights, texts: list[str], worthy: list[bool], embedder: Embedder) -> list[Losses]:
    """For each sentence, how far off its chance is, and whether it falls on the wrong side of the threshold."""
    pairs = zip(weights.chances(features(texts, "en", embedder)), worthy, strict=True)
    return [{"squared error": (p - right) ** 2, "wrong": (p >= weights.threshold) != right} for p, right in pairs]
