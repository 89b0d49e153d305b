"""Running the converted graphs over tokens, so that no token of a text is computed twice."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dubito.models.language.native.checkpoint import Checkpoint
from dubito.models.protocols import Floats

Weights = Mapping[str, Floats]

_TOKENS_AT_ONCE = 256


class Memory:
    """What the model has made of one text so far. `done` counts the tokens that each part has been through."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.tokens: list[int] = []
        self.done = dict.fromkeys(checkpoint.parts, 0)
        self.skimmed = self.read = np.empty((0, checkpoint.width), np.float32)
        shape = (2, 1, checkpoint.key_heads, 0, checkpoint.head_width)
        self.attention = [np.empty(shape, np.float32) for _ in range(checkpoint.config["num_hidden_layers"])]

    def turn_to(self, tokens: Sequence[int]) -> None:
        """Keep what the new text shares with the old."""
        pairs = zip(self.tokens, tokens, strict=False)
        self.forget(sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs)), *self.done)
        self.tokens = list(tokens)
        if len(tokens) > len(self.read):
            more = (0, len(tokens) + _TOKENS_AT_ONCE - len(self.read))
            self.skimmed, self.read = (np.pad(states, [more, (0, 0)]) for states in (self.skimmed, self.read))
            for layer, held in enumerate(self.attention):
                self.attention[layer] = np.pad(held, [(0, 0), (0, 0), (0, 0), more, (0, 0)])

    def forget(self, start: int, *parts: str) -> None:
        """Have some parts go through the tokens from `start` on again."""
        self.done |= {part: min(self.done[part], start) for part in parts}

    def save(self, path: Path) -> None:
        """Every part must have been through all the tokens. Later tokens need only their keys and values."""
        attention = np.stack([held[..., : len(self.tokens), :] for held in self.attention])
        np.savez(path, tokens=self.tokens, attention=attention)

    def load(self, path: Path) -> None:
        """Take up what was saved."""
        with np.load(path) as saved:
            self.tokens, self.attention = saved["tokens"].tolist(), [*saved["attention"]]
        self.skimmed, self.read = np.zeros((2, len(self.tokens), self.read.shape[1]), np.float32)
        self.done = dict.fromkeys(self.done, len(self.tokens))


class Decoder:
    """A folder written by `graph.convert`. The layers that write are loaded only when something is to be written."""

    def __init__(self, folder: Path, threads: int) -> None:
        self.checkpoint, self._threads = Checkpoint(folder), threads
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._sessions: dict[str, Any] = {}
        self._no_adapter = {
            part: {
                f"{name}.{side}": np.zeros(shape, np.float32)
                for name, (inputs, outputs) in self.checkpoint.adapted(part).items()
                for side, shape in {"in": (inputs, 1), "out": (1, outputs)}.items()
            }
            for part in self.checkpoint.parts
        }

    def states(self, memory: Memory, tokens: Sequence[int], last: int = 1, adapter: Weights | None = None) -> Floats:
        """The state of each of the `last` tokens, after the layers that read.

        An adapter applies to those tokens alone, and leaves no trace in the memory.
        """
        memory.turn_to(tokens)
        first = len(tokens) - last
        if adapter:
            memory.forget(first, "reading", "writing")
        for start, end in _chunks(memory.done["skimming"], len(tokens)):
            embeddings = self._embeddings[tokens[start:end]].astype(np.float32)
            memory.skimmed[start:end] = self._run("skimming", memory, embeddings, end)
        for start, end in _chunks(memory.done["reading"], len(tokens)):
            more = self._adapting("reading", adapter, np.arange(start, end) >= first)
            memory.read[start:end] = self._run("reading", memory, memory.skimmed[start:end], end, **more)
        if adapter:
            memory.forget(first, "reading")
        return memory.read[first : len(tokens)].copy()

    def logits(
        self, memory: Memory, tokens: Sequence[int], last: int = 1, adapter: Weights | None = None, reply_at: int = 0
    ) -> Floats:
        """The scores of the token that would follow each of the `last` ones. An adapter applies from `reply_at` on."""
        self.states(memory, tokens)
        memory.forget(len(tokens) - last, "writing")
        found = []
        for start, end in _chunks(memory.done["writing"], len(tokens)):
            wanted = np.array([min(max(0, len(tokens) - last - start), end - start - 1)], np.int64)
            more = self._adapting("writing", adapter, np.arange(start, end) >= reply_at)
            found.append(self._run("writing", memory, memory.read[start:end], end, start=wanted, **more))
        return np.concatenate(found)[-last:]

    def _adapting(self, part: str, adapter: Weights | None, taught: NDArray[np.bool]) -> dict[str, Floats]:
        """The inputs by which an adapter applies to the tokens that are `taught`. With none, they add nothing."""
        matrices = {name: adapter[name] for name in self._no_adapter[part]} if adapter else self._no_adapter[part]
        return matrices | {"taught": taught[:, None].astype(np.float32)}

    def _run(self, part: str, memory: Memory, hidden: Floats, end: int, **more: Any) -> Floats:
        session = self._session(part)
        binding = session.io_binding()
        given = {"hidden": hidden[None], "last": np.array([end - 1], np.int32), "length": np.array([end], np.int32)}
        for name, values in (given | more).items():
            binding.bind_cpu_input(name, values)
        binding.bind_output("result")
        for layer in self.checkpoint.parts[part]:
            for what, held in zip(("keys", "values"), memory.attention[layer], strict=True):
                place = ("cpu", 0, np.float32, held.shape, held.ctypes.data)
                binding.bind_input(f"past.{what}.{layer}", *place)
                binding.bind_output(f"present.{what}.{layer}", *place)
        session.run_with_iobinding(binding)
        memory.done[part] = end
        return np.array(binding.get_outputs()[0].numpy()[-1])

    def _session(self, part: str) -> Any:
        if part not in self._sessions:
            self._sessions[part] = open_session(self.checkpoint.folder / f"{part}.onnx", self._threads)
        return self._sessions[part]


def open_session(graph: Path, threads: int, *, pooled: bool = True) -> Any:
    """A session that is `pooled` keeps its working memory between runs."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    options.enable_mem_pattern, options.enable_cpu_mem_arena = False, pooled
    # Several models take turns on few cores: an idle one must not spin.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _chunks(start: int, end: int) -> list[tuple[int, int]]:
    return [(at, min(at + _TOKENS_AT_ONCE, end)) for at in range(start, end, _TOKENS_AT_ONCE)]
