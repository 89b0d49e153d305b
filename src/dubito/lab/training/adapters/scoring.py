"""Teaching the layers that read to put a request in a class, and to point at the lines that decide it."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler
from torch import Tensor
from torch.nn import functional

from dubito.lab.training.adapters.layers import Layers, Passed, tensors
from dubito.lab.training.adapters.rehearsals import Rehearsals
from dubito.lab.training.adapters.runs import Run, follow, hardware, teachable
from dubito.lab.training.adapters.shown import Shown
from dubito.lab.training.comparing import compare
from dubito.models import Models
from dubito.models.language.adapter import Adapter
from dubito.models.language.native.runtime import LEAST_ATTENTION, NativeRuntime
from dubito.models.protocols import Floats
from dubito.progress import track

_RANK, _RATE, _BATCH, _SMOOTHING = 8, 5e-4, 12, 0.05
# The scores start as a ridge read-out of the first so many lessons, scaled to about the size of logits. It is shrunk
# hard, since the layers would learn nothing from lessons that it already fits.
_FIRST, _SHRINKING, _LOGITS = 900, 3, 5
# Each step moves every weight about equally. The scores have thousands of inputs, so theirs count for less.
_DAMPING = 16
# The weight of pointing in the loss. A line's first logit is this multiple of the mean logarithm of its attention.
_POINTING, _SHARPNESS = 0.5, 2.0


class ScoreTeaching:
    """A run that writes to a folder, and goes on from what it finds there.

    The adapter is written only if it beats the read-out that it starts from, on the lessons that are set aside.
    `report` then says by how much. The layers go on from the adapter `start`, whatever classes that one has.
    """

    def __init__(
        self,
        runtime: NativeRuntime,
        shown: Sequence[Shown],
        classes: int,
        epochs: int,
        output: Path,
        start: Adapter | None = None,
    ) -> None:
        self._runtime, self._classes, self._start = runtime, classes, start
        self._adapter, self._rehearsals = Adapter(output), Rehearsals(runtime, output)
        self._taught = [each for each in shown if not each.set_aside]
        self._unseen = [each for each in shown if each.set_aside]
        chance = random.Random(0)
        self._order = [each for _ in range(epochs) for each in _shuffled(self._taught, chance)]
        made_of = (epochs, shown, runtime.identity, start and start.identity)
        self.run = Run(self._adapter.path, made_of, len(_batches(self._order)), _RATE)
        self.report = ""

    def steps(self, device: str | None) -> Iterator[float]:
        """Train, yielding each batch's loss. The adapter is written after the last."""
        device, batches = hardware(device), _batches(self._order)
        self._rehearsals.make((each.request, None) for each in (*self._taught, *self._unseen))
        layers = Layers(self._runtime, self._taught[0].request.prefix, device, writing=False)

        def passed(batch: Sequence[Shown], weights: Mapping[str, Tensor]) -> list[Passed]:
            return layers.passed([self._rehearsals.of(each.request) for each in batch], weights)

        new, states = layers.new_adapter(_RANK, 0), list[Floats]()
        weights = tensors({name: self._start.weights[name] for name in new} if self._start else new, device)
        first = self._order[: min(_FIRST, len(self._taught))]
        with torch.no_grad():
            for batch in track(_batches(first), "Starting"):
                states += [_pooled(each.states).cpu().numpy() for each in passed(batch, weights)]
        scaler, heads = StandardScaler().fit(states), 2 * sum(map(len, passed(first[:1], {})[0].looks))
        pointer = {"pointer": np.full(heads, _SHARPNESS / heads)}
        weights |= tensors(self._first_scores(scaler.transform(states), first) | pointer, device)
        scaling = tensors({"mean": scaler.mean_, "scale": scaler.scale_}, device)

        def losses(batch: Sequence[Shown], smoothing: float = 0) -> Tensor:
            folded = _folded(weights, scaling)
            cases = zip(batch, passed(batch, weights), strict=True)
            return torch.stack([self._losses(each, own, folded, smoothing) for each, own in cases])

        def unseen() -> list[dict[str, float]]:
            with torch.no_grad():
                rows = [row for batch in _batches(self._unseen) for row in losses(batch).tolist()]
            return [{"log loss": scoring, "log loss of the deciding lines": pointing} for scoring, pointing in rows]

        before, shares = unseen(), torch.tensor([1, _POINTING], device=device)
        yield from self.run.steps(weights, lambda at: [losses(batches[at], _SMOOTHING).mean(dim=0) @ shares])
        self.report = compare(before, unseen())
        taught = {name: matrix.detach().cpu().numpy() for name, matrix in _folded(weights, scaling).items()}
        self._adapter.save(taught, self._runtime.fingerprint)
        self.run.end()
        self._rehearsals.remove()

    def _losses(self, shown: Shown, passed: Passed, weights: Mapping[str, Tensor], smoothing: float) -> Tensor:
        """Of its class, and of its deciding lines. `NativeRuntime.scores` does the same sums."""
        logits = _pooled(passed.states) @ weights["scores"] + weights["bias"]
        scoring = functional.cross_entropy(logits, logits.new_tensor(shown.truth).long(), label_smoothing=smoothing)
        if not shown.deciding:
            return torch.stack([scoring, scoring * 0])
        attention = _pooled(torch.cat(passed.looks).softmax(dim=-1).transpose(0, 1))
        looks = torch.log(attention @ logits.new_tensor(self._runtime.lines(shown.request)) + LEAST_ATTENTION)
        chances = (weights["pointer"] @ looks).log_softmax(dim=0)
        pointing = -torch.stack([chances[list(lines)].logsumexp(dim=0) for lines in shown.deciding]).mean()
        return torch.stack([scoring, pointing])

    def _first_scores(self, states: Floats, shown: Sequence[Shown]) -> dict[str, Any]:
        """For standardised states. A fitted start keeps what the model knows (Kumar and others 2022)."""
        truths = np.eye(self._classes)[[each.truth for each in shown]]
        ridge = Ridge(alpha=_SHRINKING * states.shape[1]).fit(states, truths)
        return {"scores": ridge.coef_.T * _LOGITS * _DAMPING, "bias": np.log(ridge.intercept_.clip(0) + 0.01)}


def teach_scores(
    models: Models,
    lessons: Callable[[], Iterable[Shown]],
    classes: int,
    output: Path,
    start_from: Path | None,
    epochs: int,
    device: str | None,
) -> None:
    """A whole run, with its progress and report printed. `lessons` may take long, so the model is checked first."""
    start = Adapter(start_from) if start_from else None
    teaching = ScoreTeaching(teachable(models, start), list(lessons()), classes, epochs, output, start)
    follow(teaching.run, teaching.steps(device))
    print(f"{teaching.report}\nSaved the adapter in {output}.")


def _pooled(by_token: Tensor) -> Tensor:
    return torch.cat([by_token[-1], by_token.mean(dim=0)])


def _shuffled(shown: Sequence[Shown], chance: random.Random) -> list[Shown]:
    ordered = sorted(shown, key=lambda each: each.contrast)
    contrasts = [list(group) for _, group in groupby(ordered, key=lambda each: each.contrast)]
    return [each for group in chance.sample(contrasts, len(contrasts)) for each in group]


def _batches(shown: Sequence[Shown]) -> list[Sequence[Shown]]:
    return [shown[at : at + _BATCH] for at in range(0, len(shown), _BATCH)]


def _folded(weights: Mapping[str, Tensor], scaling: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The adapter as it is saved, whose scores take the states as they are."""
    scores = weights["scores"] / _DAMPING / scaling["scale"].detach()[:, None]
    return {**weights, "scores": scores, "bias": weights["bias"] - scaling["mean"].detach() @ scores}
