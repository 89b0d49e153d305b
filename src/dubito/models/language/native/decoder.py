"""Running the converted graphs over tokens, so that no token of a text is computed twice."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np

from dubito.models.language.native.checkpoint import Checkpoint
from dubito.models.protocols import Floats

_TOKENS_AT_ONCE = 256


class Memory:
    """What the model has made of one text so far. `done` counts the tokens that each part has been through."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.tokens: list[int] = []
        self.done = dict.fromkeys(checkpoint.parts, 0)
        self.hidden = np.empty((0, checkpoint.width), np.float32)
        shape = (2, 1, checkpoint.key_heads, 0, checkpoint.head_width)
        self.attention = [np.empty(shape, np.float32) for _ in range(checkpoint.config["num_hidden_layers"])]

    def turn_to(self, tokens: Sequence[int], again: int) -> None:
        """Keep what the new text shares with the old, but for its last `again` tokens."""
        pairs = zip(self.tokens, tokens[: len(tokens) - again], strict=False)
        shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        self.tokens, self.done = list(tokens), {part: min(done, shared) for part, done in self.done.items()}
        if len(tokens) > len(self.hidden):
            more = (0, len(tokens) + _TOKENS_AT_ONCE - len(self.hidden))
            self.hidden = np.pad(self.hidden, [more, (0, 0)])
            for layer, held in enumerate(self.attention):
                self.attention[layer] = np.pad(held, [(0, 0), (0, 0), (0, 0), more, (0, 0)])

    def save(self, path: Path) -> None:
        """Both parts must have been through all the tokens."""
        count = len(self.tokens)
        attention = np.stack([held[..., :count, :] for held in self.attention])
        np.savez(path, tokens=self.tokens, hidden=self.hidden[:count], attention=attention)

    def load(self, path: Path) -> None:
        """Take up what was saved."""
        with np.load(path) as saved:
            self.tokens, self.hidden, self.attention = saved["tokens"].tolist(), saved["hidden"], [*saved["attention"]]
        self.done = dict.fromkeys(self.done, len(self.tokens))


class Decoder:
    """A folder written by `graph.convert`. The layers that write are loaded only when something is to be written."""

    def __init__(self, folder: Path, threads: int) -> None:
        self.checkpoint, self._threads = Checkpoint(folder), threads
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._sessions: dict[str, Any] = {}
        self._no_adapter = {
            f"{name}.{side}": np.zeros(shape, np.float32)
            for name, (inputs, outputs) in self.checkpoint.adapted().items()
            for side, shape in {"in": (inputs, 1), "out": (1, outputs)}.items()
        }

    def states(self, memory: Memory, tokens: Sequence[int], last: int = 1) -> Floats:
        """The state of each of the `last` tokens, after the layers that read."""
        memory.turn_to(tokens, again=last)
        for start, end in _chunks(memory.done["reading"], len(tokens)):
            embeddings = self._embeddings[tokens[start:end]].astype(np.float32)
            memory.hidden[start:end] = self._run("reading", memory, embeddings, end)
        return memory.hidden[len(tokens) - last : len(tokens)].copy()

    def logits(
        self,
        memory: Memory,
        tokens: Sequence[int],
        last: int = 1,
        adapter: Mapping[str, Floats] | None = None,
        reply_at: int = 0,
    ) -> Floats:
        """The scores of the token that would follow each of the `last` ones. An adapter applies from `reply_at` on."""
        self.states(memory, tokens, last)
        found = []
        for start, end in _chunks(memory.done["writing"], len(tokens)):
            wanted = np.array([min(max(0, len(tokens) - last - start), end - start - 1)], np.int64)
            taught = (np.arange(start, end)[:, None] >= reply_at).astype(np.float32)
            more = {"start": wanted, "taught": taught, **(adapter or self._no_adapter)}
            found.append(self._run("writing", memory, memory.hidden[start:end], end, **more))
        return np.concatenate(found)[-last:]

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
