"""Teaching the language model to write a fact-checker's questions."""

import json
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from dubito.check.questions.examples import Example
from dubito.check.questions.writer import demonstration, prompt
from dubito.errors import InputError
from dubito.lab.training.adapters.layers import Layers, tensors
from dubito.lab.training.adapters.rehearsals import Rehearsals
from dubito.lab.training.adapters.runs import Run, hardware, set_aside
from dubito.lab.training.comparing import Losses, compare
from dubito.models.language.adapter import Adapter
from dubito.models.language.model import Request
from dubito.models.language.native.runtime import NativeRuntime

TEACHING = [Path(__file__).parents[2] / "teaching" / "questions" / f"{name}.jsonl" for name in ("en", "it")]

# A loss over so many claims is steady enough to compare by.
_MOST_UNSEEN = 24


@dataclass(frozen=True)
class Options:
    """An adapter that goes on from another keeps that one's rank."""

    epochs: int = 1
    rank: int = 8
    rate: float = 1e-3
    batch_size: int = 4
    seed: int = 0


class Teaching:
    """A run that writes to a folder, and goes on from what it finds there.

    The adapter is written only if it does as well on claims that are set aside as the `rival` adapter or, with none,
    as the untaught model. `report` then says how they compare.
    """

    def __init__(
        self,
        runtime: NativeRuntime,
        examples: Sequence[Example],
        options: Options,
        output: Path,
        start: Adapter | None,
        rival: Adapter | None,
    ) -> None:
        self._runtime, self._options, self._start, self._rival = runtime, options, start, rival
        self._adapter, self._rehearsals = Adapter(output), Rehearsals(runtime, output)
        self._taught, self._unseen = set_aside(examples, _MOST_UNSEEN)
        chance, size = random.Random(options.seed), options.batch_size
        order = [each for _ in range(options.epochs) for each in chance.sample(self._taught, len(self._taught))]
        self._batches = [order[at : at + size] for at in range(0, len(order), size)]
        made_of = (options, examples, runtime.identity, start and start.identity)
        self.run = Run(self._adapter.path, made_of, len(self._batches), options.rate)
        self.report = ""

    def steps(self, device: str | None) -> Iterator[float]:
        """Train, yielding each batch's loss. The adapter is written after the last."""
        device = hardware(device)
        self._rehearsals.make(map(_lesson, [*self._taught, *self._unseen]))
        layers = Layers(self._runtime, prompt(taught=True).prefix, device, writing=True)
        first = self._start.weights if self._start else layers.new_adapter(self._options.rank, self._options.seed)
        weights = tensors(first, device)
        yield from self.run.steps(weights, lambda at: self._shares(layers, self._batches[at], weights))
        try:
            rival = tensors(self._rival.weights if self._rival else {}, device)
            self.report = compare(self._losses(layers, rival), self._losses(layers, weights))
            taught = {name: matrix.detach().cpu().numpy() for name, matrix in weights.items()}
            self._adapter.save(taught, self._runtime.fingerprint)
        except InputError:
            self._clear()
            raise
        self._clear()

    def _clear(self) -> None:
        self.run.end()
        self._rehearsals.remove()

    def _shares(self, layers: Layers, batch: Sequence[Example], weights: Mapping[str, Tensor]) -> Iterator[Tensor]:
        """Each example's share of the batch's loss a token."""
        rehearsed = [self._rehearsals.of(*_lesson(each)) for each in batch]
        tokens = sum(len(each["tokens"]) for each in rehearsed)
        return (layers.loss(each, weights) * len(each["tokens"]) / tokens for each in rehearsed)

    def _losses(self, layers: Layers, weights: Mapping[str, Tensor]) -> list[Losses]:
        with torch.no_grad():
            return [{"loss a token": next(self._shares(layers, [each], weights)).item()} for each in self._unseen]


def _lesson(example: Example) -> tuple[Request, str]:
    shown = demonstration(example)
    return Request.of(prompt(taught=True), shown.given), json.dumps(shown.reply, ensure_ascii=False)
