"""What the training of any adapter needs: a device, claims set aside, and steps that resume."""

import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from torch import Tensor

from dubito.check.questions.examples import Example
from dubito.errors import InputError
from dubito.lab.training.comparing import folds
from dubito.models import Models
from dubito.models.language.adapter import Adapter
from dubito.models.language.native.runtime import NativeRuntime

CHECKPOINT = "checkpoint.pt"
_SAVE_EVERY, _WARM_UP = 5, 10


def hardware(device: str | None) -> str:
    """A GPU if there is one."""
    if device not in (None, "cpu") and not (device == "cuda" and torch.cuda.is_available()):
        raise InputError(
            f"The device {device!r} is not available. Give --device cpu, or install a CUDA build of torch."
        )
    return device or ("cuda" if torch.cuda.is_available() else "cpu")


def teachable(models: Models, start: Adapter | None) -> NativeRuntime:
    """The language model's runtime, if it takes an adapter and can go on from `start`."""
    if not isinstance(runtime := models.language.runtime, NativeRuntime):
        raise InputError("A GGUF file or a server cannot be taught. Unset models.language.")
    if start and start.model != runtime.fingerprint:
        raise InputError(f"{start.path} is taught on another language model. Leave out --start-from.")
    return runtime


def set_aside(examples: Sequence[Example], most: int | None = None) -> tuple[list[Example], list[Example]]:
    """The examples to train on, and those to compare on: of a fifth of the claims, and of `most` at most."""
    aside = [claim for claim, fold in folds(each.claim.text for each in examples).items() if fold == 0][:most]
    return [each for each in examples if each.claim.text not in aside], [e for e in examples if e.claim.text in aside]


class Run:
    """The `total` steps towards the file `result`. A checkpoint beside it is taken up if it is `made_of` the same."""

    def __init__(self, result: Path, made_of: object, total: int, rate: float) -> None:
        self._path, self.total, self._rate = result.with_name(CHECKPOINT), total, rate
        self._identity = hashlib.sha256(repr(made_of).encode()).hexdigest()
        self._saved: dict[str, Any] = torch.load(self._path, map_location="cpu") if self._path.exists() else {}
        if result.exists() and not self._saved:
            raise InputError(f"{result.parent} already holds an adapter. Give another --output.")
        if self._saved and self._saved["identity"] != self._identity:
            raise InputError(
                f"{result.parent} holds an unfinished run with other examples or options. "
                "Repeat that command, or give another --output."
            )
        self.done: int = self._saved.get("step", 0)

    def steps(self, weights: Mapping[str, Tensor], loss: Callable[[int], Iterable[Tensor]]) -> Iterator[float]:
        """Lower the loss of each step's batch in turn, and yield it. The rate rises at first, and falls to nothing.

        A loss comes in parts that add up, so that only one part's activations are in memory at a time.
        """
        optimizer = torch.optim.AdamW(weights.values(), fused=True)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if self._saved:
            optimizer.load_state_dict(self._saved["optimizer"])
            for name, matrix in weights.items():
                matrix.data.copy_(self._saved["weights"][name])
        for step in range(self.done, self.total):
            optimizer.param_groups[0]["lr"] = self._rate * min((step + 1) / _WARM_UP, 1 - step / self.total)
            lost = 0.0
            for part in loss(step):
                part.backward()
                lost += part.item()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            self.done = step + 1
            if self.done % _SAVE_EVERY == 0 or self.done == self.total:
                state = {"weights": dict(weights), "optimizer": optimizer.state_dict(), "step": self.done}
                torch.save(state | {"identity": self._identity}, draft := self._path.with_suffix(".partial"))
                draft.replace(self._path)
            yield lost

    def end(self) -> None:
        """Remove the checkpoint."""
        self._path.unlink()


def follow(run: Run, losses: Iterator[float]) -> None:
    """Take the run's steps, and say how they go."""
    if run.done:
        print(f"Resuming after step {run.done}.", file=sys.stderr)
    latest = []
    for loss in losses:
        latest.append(loss)
        if run.done % 10 == 0 or run.done == run.total:
            print(f"Step {run.done} of {run.total}: loss {fmean(latest):.3f}", file=sys.stderr)
            latest.clear()
