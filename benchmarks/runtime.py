"""Tokens a second in Dubito's llama.cpp, beside other builds of it on the same file. Prints one JSON object."""

import argparse
import json
from pathlib import Path

from measure import run

from dubito.models.language.local import LocalRuntime
from dubito.settings import load_settings

READ, WRITTEN, THREADS, TIMES = 256, 32, 2, 2


def ours(runtime: LocalRuntime) -> dict[str, float]:
    """The best of a few runs. As in llama-bench, writing starts from an empty context."""

    def timings(read: int, written: int) -> dict[str, float]:
        body = {"prompt": list(range(1000, 1000 + read)), "n_predict": written, "temperature": 0}
        return dict(runtime._server.handle_completions(body | {"cache_prompt": False, "ignore_eos": True})["timings"])

    return {
        "reading": round(max(timings(READ, 1)["prompt_per_second"] for _ in range(TIMES)), 1),
        "writing": round(max(timings(1, WRITTEN)["predicted_per_second"] for _ in range(TIMES)), 1),
    }


def peer(bench: Path, model: Path) -> dict[str, float]:
    """The same from a llama-bench program."""
    done = run([bench, "-m", model, "-p", READ, "-n", WRITTEN, "-t", THREADS, "-r", TIMES, "-o", "json"])
    reading, writing = (round(max(row["samples_ts"]), 1) for row in json.loads(done.output))
    return {"reading": reading, "writing": writing}


def main() -> None:
    """Measure each build."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path, nargs="+", help="the llama-bench of another build")
    benches, runtime = parser.parse_args().bench, LocalRuntime(load_settings().models.language, THREADS)
    print(json.dumps({"dubito": ours(runtime)} | {str(bench): peer(bench, runtime._file()) for bench in benches}))


if __name__ == "__main__":
    main()
