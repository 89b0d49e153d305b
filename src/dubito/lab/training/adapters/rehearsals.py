"""The part of each lesson that no adapter changes, made once and kept on disk until the teaching ends."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from dubito.lab.training.adapters.layers import Rehearsal
from dubito.models.language.model import Request
from dubito.models.language.native.runtime import NativeRuntime
from dubito.progress import track


class Rehearsals:
    """The attention is by far the largest part, so requests that differ only in their adapted lines share it."""

    def __init__(self, runtime: NativeRuntime, output: Path) -> None:
        self._runtime, self._folder = runtime, output / "rehearsed"

    def make(self, lessons: Iterable[tuple[Request, str | None]]) -> None:
        """Of each request, with its right reply if it has one. In order, so that a shared opening is read once."""
        self._folder.mkdir(parents=True, exist_ok=True)
        for request, reply in track(sorted(lessons, key=lambda lesson: _text(lesson[0])), "Reading"):
            own, shared = self._paths(request, reply)
            if not own.exists():
                made = self._runtime.rehearse(request, reply)
                for path, arrays in {shared: {"attention": made.pop("attention")}, own: made}.items():
                    np.savez(draft := path.with_suffix(".partial.npz"), **arrays)
                    draft.replace(path)

    def of(self, request: Request, reply: str | None = None) -> Rehearsal:
        """One that has been made."""
        own, shared = self._paths(request, reply)
        with np.load(own) as first, np.load(shared) as second:
            return {**first, **second}

    def remove(self) -> None:
        """Free the disk."""
        shutil.rmtree(self._folder)

    def _paths(self, request: Request, reply: str | None) -> list[Path]:
        texts = (_text(request) + (reply or ""), "\n".join(_text(request).split("\n")[: -request.adapted_lines]))
        made_of = (json.dumps([self._runtime.identity, request.prefix, text]) for text in texts)
        return [self._folder / f"{hashlib.sha256(each.encode()).hexdigest()[:24]}.npz" for each in made_of]


def _text(request: Request) -> str:
    return request.messages[-1]["content"]
