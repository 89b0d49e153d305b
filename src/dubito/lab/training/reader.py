"""Teaching the language model's reading layers to compare a claim with its brief."""

import hashlib
import json
import random
import shutil
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler
from torch import Tensor
from torch.nn import functional

from dubito.check.decision import CONCLUSIONS
from dubito.lab.teaching.families import Lesson
from dubito.lab.training.comparing import compare
from dubito.lab.training.layers import Layers, new_adapter, tensors
from dubito.lab.training.runs import Run, hardware
from dubito.models.language.adapter import Adapter
from dubito.models.language.model import Request
from dubito.models.language.native.runtime import NativeRuntime
from dubito.models.protocols import Floats
from dubito.progress import track

Shown = tuple[Lesson, Request]
"""A lesson, and its brief and claim as the model gets them."""

_RANK, _RATE, _BATCH, _SMOOTHING = 8, 5e-4, 12, 0.05
# The scores start as a ridge read-out of the first so many lessons, scaled to about the size of logits. It is shrunk
# hard, since the layers would learn nothing from lessons that it already fits.
_FIRST, _SHRINKING, _LOGITS = 2300, 3, 5
# Each step moves every weight about equally. The scores have thousands of inputs, so theirs count for less.
_DAMPING = 16


class Teaching:
    """A run that writes to a folder, and goes on from what it finds there.

    The adapter is written only if it beats the read-out that it starts from, on the lessons that are set aside.
    `report` then says by how much.
    """

    def __init__(self, runtime: NativeRuntime, shown: Sequence[Shown], epochs: int, output: Path) -> None:
        self._runtime, self._adapter, self._rehearsed = runtime, Adapter(output), output / "rehearsed"
        self._taught = [each for each in shown if not each[0].set_aside]
        self._unseen = [each for each in shown if each[0].set_aside]
        chance = random.Random(0)
        self._batches = _batches([each for _ in range(epochs) for each in _shuffled(self._taught, chance)])
        self.run = Run(self._adapter.path, (epochs, shown, runtime.identity), len(self._batches), _RATE)
        self.report = ""

    def steps(self, device: str | None) -> Iterator[float]:
        """Train, yielding each batch's loss. The adapter is written after the last."""
        device = hardware(device)
        torch.set_num_threads(1)  # The products run outside PyTorch, whose idle threads would spin on their cores.
        self._rehearsed.mkdir(parents=True, exist_ok=True)
        requests = [request for _, request in (*self._taught, *self._unseen)]
        for request in track(sorted(requests, key=_text), "Reading"):  # So sources are read once for all their claims.
            self._rehearsal(request)
        prefix, checkpoint = self._runtime.rehearse_prefix(requests[0].prefix, "reading"), self._runtime.original()
        self._runtime.unload()
        layers, first = Layers(checkpoint, "reading", prefix, device, self._runtime.threads), self._taught[:_FIRST]
        scaler = StandardScaler().fit(states := self._untaught(first))
        start = new_adapter(checkpoint, "reading", _RANK, 0) | _first_scores(scaler.transform(states), _truths(first))
        weights, scaling = tensors(start, device), tensors({"mean": scaler.mean_, "scale": scaler.scale_}, device)

        def pooled(batch: Sequence[Shown]) -> Tensor:
            lines = layers.states([self._rehearsal(request) for _, request in batch], weights)
            return torch.stack([torch.cat([line[-1], line.mean(dim=0)]) for line in lines])

        def losses(batch: Sequence[Shown], states: Tensor, smoothing: float = 0) -> Tensor:
            folded, truths = _folded(weights, scaling), torch.tensor(_truths(batch), device=device)
            logits = states @ folded["scores"] + folded["bias"]
            return functional.cross_entropy(logits, truths, reduction="none", label_smoothing=smoothing)

        before = losses(self._unseen, torch.tensor(self._untaught(self._unseen), device=device)).tolist()
        batches = self._batches
        yield from self.run.steps(weights, lambda at: losses(batches[at], pooled(batches[at]), _SMOOTHING).mean())
        with torch.no_grad():
            after = [lost for batch in _batches(self._unseen) for lost in losses(batch, pooled(batch)).tolist()]
        self.report = compare(*([{"log loss": lost} for lost in side] for side in (before, after)))
        taught = {name: matrix.detach().cpu().numpy() for name, matrix in _folded(weights, scaling).items()}
        self._adapter.save(taught, self._runtime.fingerprint)
        self.run.end()
        shutil.rmtree(self._rehearsed)

    def _untaught(self, shown: Sequence[Shown]) -> Floats:
        return np.array([self._rehearsal(request)["state"] for _, request in shown])

    def _rehearsal(self, request: Request) -> dict[str, Any]:
        """Made once, and kept on disk. The attention is by far the largest part, so claims on one brief share it."""
        line, lead = self._path(_text(request), request), self._path(_text(request).rpartition("\n")[0], request)
        if not line.exists():
            made = self._runtime.rehearse_line(request)
            for path, arrays in {lead: {"attention": made.pop("attention")}, line: made}.items():
                np.savez(draft := path.with_suffix(".partial.npz"), **arrays)
                draft.replace(path)
        with np.load(line) as own, np.load(lead) as shared:
            return {**own, **shared}

    def _path(self, text: str, request: Request) -> Path:
        made_of = json.dumps([self._runtime.identity, request.prefix, text])
        return self._rehearsed / f"{hashlib.sha256(made_of.encode()).hexdigest()[:24]}.npz"


def _text(request: Request) -> str:
    return request.messages[-1]["content"]


def _truths(shown: Sequence[Shown]) -> list[int]:
    return [CONCLUSIONS.index(lesson.conclusion) for lesson, _ in shown]


def _shuffled(shown: Sequence[Shown], chance: random.Random) -> list[Shown]:
    """The two versions of a claim stay together, so that one step sees what tells them apart."""

    def claim(each: Shown) -> tuple[str, str]:
        return each[0].group, each[0].claim.text

    pairs = [list(pair) for _, pair in groupby(sorted(shown, key=claim), key=claim)]
    return [each for pair in chance.sample(pairs, len(pairs)) for each in pair]


def _batches(shown: Sequence[Shown]) -> list[Sequence[Shown]]:
    return [shown[at : at + _BATCH] for at in range(0, len(shown), _BATCH)]


def _first_scores(states: Floats, truths: list[int]) -> dict[str, Any]:
    """For standardised states. Training from a fitted read-out keeps what the model knows (Kumar and others 2022)."""
    ridge = Ridge(alpha=_SHRINKING * states.shape[1]).fit(states, np.eye(len(CONCLUSIONS))[truths])
    return {"scores": ridge.coef_.T * _LOGITS * _DAMPING, "bias": np.log(ridge.intercept_.clip(0) + 0.01)}


def _folded(weights: Mapping[str, Tensor], scaling: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The adapter as it is saved, whose scores take the states as they are."""
    scores = weights["scores"] / _DAMPING / scaling["scale"].detach()[:, None]
    return {**weights, "scores": scores, "bias": weights["bias"] - scaling["mean"].detach() @ scores}
