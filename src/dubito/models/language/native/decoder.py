"""Running the converted graphs over tokens, so that no token of a text is computed twice."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax

from dubito.models.language.native.checkpoint import Checkpoint
from dubito.models.protocols import Floats

_TOKENS_AT_ONCE = 256


class Adapted(NamedTuple):
    """An adapter's weights, and the place of the first token that they apply to."""

    weights: Mapping[str, Floats]
    start: int


class Memory:
    """What the model has made of one text so far. `done` counts the tokens that each part has been through."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.tokens: list[int] = []
        self.adapted: Adapted | None = None
        self.done = dict.fromkeys(checkpoint.parts, 0)
        self.skimmed = self.read = np.empty((0, checkpoint.width), np.float32)
        shape = (2, 1, checkpoint.key_heads, 0, checkpoint.head_width)
        self.attention = [np.empty(shape, np.float32) for _ in range(checkpoint.config["num_hidden_layers"])]

    def turn_to(self, tokens: Sequence[int], adapted: Adapted | None = None) -> None:
        """Keep what the new text shares with the old, as far as both were read with the same weights."""
        if adapted is not self.adapted:
            self.forget(min(each.start for each in (adapted, self.adapted) if each), "reading", "writing")
        pairs = zip(self.tokens, tokens, strict=False)
        self.forget(sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs)), *self.done)
        self.tokens, self.adapted = list(tokens), adapted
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
        self._rotation = self.checkpoint.rotation()
        self._no_adapter = {
            part: {
                f"{name}.{side}": np.zeros(shape, np.float32)
                for name, (inputs, outputs) in self.checkpoint.adapted(layers).items()
                for side, shape in {"in": (inputs, 1), "out": (1, outputs)}.items()
            }
            for part, layers in self.checkpoint.parts.items()
        }

    def states(self, memory: Memory, tokens: Sequence[int], last: int = 1) -> Floats:
        """The state of each of the `last` tokens, after the layers that read."""
        memory.turn_to(tokens)
        self._read(memory, len(tokens))
        return memory.read[len(tokens) - last : len(tokens)].copy()

    def attending(self, memory: Memory, tokens: Sequence[int], adapted: Adapted) -> tuple[Floats, Floats]:
        """The states of the adapted tokens, and how each divides its attention among the tokens before them all.

        The second is by adapted token, by head of the layers that read, and by earlier token.
        """
        memory.turn_to(tokens, adapted)
        memory.forget(adapted.start, "reading", "writing")
        self._read(memory, adapted.start)
        model, queries = self.checkpoint, np.concatenate(self._read(memory, len(tokens)), axis=1)
        cosines, sines = (np.tile(wave[adapted.start : len(tokens), None], 2) for wave in self._rotation)
        shares = []
        for layer, packed in zip(model.parts["reading"], queries, strict=True):
            heads = packed[:, : model.width].reshape(len(packed), model.heads, -1)
            if model.rotates(layer):
                first, second = np.split(heads, 2, axis=-1)
                heads = heads * cosines + np.concatenate([-second, first], axis=-1) * sines
            keys = memory.attention[layer][0, 0, :, : adapted.start].repeat(model.heads // model.key_heads, axis=0)
            shares.append(softmax(heads.swapaxes(0, 1) @ keys.swapaxes(1, 2) * model.attention_scale, axis=-1))
        return memory.read[adapted.start : len(tokens)].copy(), np.concatenate(shares).swapaxes(0, 1)

    def logits(self, memory: Memory, tokens: Sequence[int], last: int = 1, adapted: Adapted | None = None) -> Floats:
        """The scores of the token that would follow each of the `last` ones."""
        memory.turn_to(tokens, adapted)
        self._read(memory, len(tokens))
        memory.forget(len(tokens) - last, "writing")
        return np.concatenate(self._write(memory, len(tokens), last))[-last:]

    def rehearse(self, memory: Memory, tokens: Sequence[int], start: int, *, writing: bool) -> Floats:
        """The skimmed states of the tokens from `start` on. Only those before it go through the higher layers."""
        memory.turn_to(tokens)
        self._read(memory, start)
        if writing:
            self._write(memory, start, 1)
        return memory.skimmed[start : len(tokens)].copy()

    def _read(self, memory: Memory, until: int) -> list[Floats]:
        """Skims all the tokens first. Gives the queries, keys and values of each stretch that it reads, by layer."""
        for start, end, _ in self._stretches(memory, "skimming", len(memory.tokens)):
            embeddings = self._embeddings[memory.tokens[start:end]].astype(np.float32)
            [memory.skimmed[start:end]] = self._run("skimming", memory, embeddings, end, {})
        packed = []
        for start, end, adapter in self._stretches(memory, "reading", until):
            memory.read[start:end], *layers = self._run("reading", memory, memory.skimmed[start:end], end, adapter)
            packed.append(np.stack(layers))
        return packed

    def _write(self, memory: Memory, until: int, last: int) -> list[Floats]:
        found = []
        for start, end, adapter in self._stretches(memory, "writing", until):
            wanted = np.array([min(max(0, until - last - start), end - start - 1)], np.int64)
            found += self._run("writing", memory, memory.read[start:end], end, adapter | {"start": wanted})
        return found

    def _stretches(self, memory: Memory, part: str, until: int) -> Iterator[tuple[int, int, dict[str, Any]]]:
        """The tokens that a part has yet to go through, each stretch with the adapter's matrices that apply to it."""
        plain, done = self._no_adapter[part], memory.done[part]
        weights, turn = memory.adapted if memory.adapted and plain else ({}, until)
        turn = min(max(turn, done), until)
        starts = [*range(done, turn, _TOKENS_AT_ONCE), *range(turn, until, _TOKENS_AT_ONCE)]
        for start, end in pairwise([*starts, until]):
            yield start, end, plain if start < turn else {name: weights.get(name, plain[name]) for name in plain}

    def _run(self, part: str, memory: Memory, hidden: Floats, end: int, more: Mapping[str, Any]) -> list[Floats]:
        session, layers = self._session(part), self.checkpoint.parts[part]
        binding = session.io_binding()
        given = {"hidden": hidden[None], "last": np.array([end - 1], np.int32), "length": np.array([end], np.int32)}
        for name, values in {**given, **more}.items():
            binding.bind_cpu_input(name, values)
        wanted = ["result", *(f"packed.{layer}" for layer in layers if part == "reading")]
        for name in wanted:
            binding.bind_output(name)
        for layer in layers:
            for what, held in zip(("keys", "values"), memory.attention[layer], strict=True):
                place = ("cpu", 0, np.float32, held.shape, held.ctypes.data)
                binding.bind_input(f"past.{what}.{layer}", *place)
                binding.bind_output(f"present.{what}.{layer}", *place)
        session.run_with_iobinding(binding)
        memory.done[part] = end
        return [np.array(output.numpy()[-1]) for output in binding.get_outputs()[: len(wanted)]]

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
