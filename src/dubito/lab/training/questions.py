"""Teaching the language model to write a fact-checker's questions."""

import hashlib
import json
import random
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from dubito.check.questions.examples import Example
from dubito.check.questions.writer import demonstration, prompt
from dubito.errors import InputError
from dubito.lab.training.comparing import Losses, compare
from dubito.lab.training.layers import Layers, new_adapter, tensors
from dubito.lab.training.runs import Run, hardware, set_aside
from dubito.models.language.adapter import Adapter
from dubito.models.language.model import Request
from dubito.models.language.native.runtime import NativeRuntime
from dubito.progress import track

TEACHING = [
    Path(__file__).parents[1] / "teaching" / "questions" / f"{name}.jsonl" for name in ("en", "it", "close-wording")
]

# A loss over so many claims is steady enough to compare by.
_MOST_UNSEEN = 24


@dataclass(frozen=True)
class Options:
    """An adapter that goes on from another keeps that one's rank."""

    epochs: int = 1
    rank: int = 8
    rate: float = 1.5e-3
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
        if start and start.model != runtime.fingerprint:
            raise InputError(f"{start.path} is taught on another language model. Leave out --start-from.")
        self._runtime, self._options, self._start, self._rival = runtime, options, start, rival
        self._adapter, self._rehearsed = Adapter(output), output / "rehearsed"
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
        torch.set_num_threads(1)  # The products run outside PyTorch, whose idle threads would spin on their cores.
        self._rehearsed.mkdir(parents=True, exist_ok=True)
        for example in track([*self._taught, *self._unseen], "Reading"):
            self._rehearsal(example)
        prefix = self._runtime.rehearse_prefix(prompt().prefix, "writing")
        self._runtime.unload()
        checkpoint, options = self._runtime.original(), self._options
        layers = Layers(checkpoint, "writing", prefix, device, self._runtime.threads)
        first = self._start.weights if self._start else new_adapter(checkpoint, "writing", options.rank, options.seed)
        weights = tensors(first, device)
        yield from self.run.steps(weights, lambda at: layers.loss([*map(self._rehearsal, self._batches[at])], weights))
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
        shutil.rmtree(self._rehearsed)

    def _rehearsal(self, example: Example) -> dict[str, Any]:
        """Made once, and kept on disk: about 2 MB an example for the default model."""
        shown = demonstration(example)
        request, reply = Request.of(prompt(), shown.given), json.dumps(shown.reply, ensure_ascii=False)
        made_of = json.dumps([self._runtime.identity, request.prefix, request.messages, reply])
        path = self._rehearsed / f"{hashlib.sha256(made_of.encode()).hexdigest()[:24]}.npz"
        if not path.exists():
            np.savez(draft := path.with_suffix(".partial.npz"), **self._runtime.rehearse(request, reply))
            draft.replace(path)
        with np.load(path) as saved:
            return dict(saved)

    def _losses(self, layers: Layers, weights: Mapping[str, Tensor]) -> list[Losses]:
        with torch.no_grad():
            return [{"loss a token": layers.loss([self._rehearsal(each)], weights).item()} for each in self._unseen]
