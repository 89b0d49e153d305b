"""Tokens a second in Dubito's runtime, beside a GGUF file of the same model on llama.cpp. Prints one JSON object."""

import argparse
import json
import time
from collections.abc import Callable

from dubito.models.language.gguf import GgufRuntime
from dubito.models.language.native.decoder import Memory
from dubito.models.language.native.runtime import NativeRuntime
from dubito.settings import load_settings

TEXT, WRITTEN, THREADS, TIMES = list(range(1000, 1256)), 16, 1, 2


def rate(tokens: int, work: Callable[[], object]) -> float:
    """The best of a few runs."""

    def seconds() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return round(tokens / min(seconds() for _ in range(TIMES)), 1)


def native(name: str) -> dict[str, float]:
    """A verdict needs only the layers that read. Writing is timed with no guessing ahead."""
    decoder = NativeRuntime(name, THREADS)._decoder
    memory = Memory(decoder.checkpoint)
    return {
        "reading": rate(len(TEXT), lambda: decoder.logits(Memory(decoder.checkpoint), TEXT)),
        "reading_for_a_verdict": rate(len(TEXT), lambda: decoder.states(Memory(decoder.checkpoint), TEXT)),
        "writing": rate(WRITTEN, lambda: [decoder.logits(memory, TEXT[: at + 1]) for at in range(WRITTEN)]),
    }


def gguf(file: str) -> dict[str, float]:
    """The same, on the wheel that runs users' files."""
    server = GgufRuntime(file, THREADS, 1024)._server

    def complete(prompt: list[int], written: int) -> object:
        return server.handle_completions(
            {"prompt": prompt, "n_predict": written, "cache_prompt": False, "ignore_eos": True}
        )

    return {
        "reading": rate(len(TEXT), lambda: complete(TEXT, 1)),
        "writing": rate(WRITTEN, lambda: complete(TEXT[:1], WRITTEN)),
    }


def main() -> None:
    """Measure each."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="*", help="a GGUF file")
    files = parser.parse_args().file
    print(json.dumps({"dubito": native(load_settings().models.language)} | {file: gguf(file) for file in files}))


if __name__ == "__main__":
    main()
