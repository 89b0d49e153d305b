"""A careful check of a ClaimDecomp claim with its article, beside the same model and prompts in plain transformers.

Dubito is warm: it has checked another claim, so the fixed part of each prompt is read. The peer is loaded before its
clock starts, reads each prompt whole, and writes as many tokens as Dubito's reply has. `--calls` times only the first
so many calls on both sides, since the peer takes minutes over each.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from measure import run

from dubito import Checker
from dubito.lab.evaluation.claimdecomp import load
from dubito.models.hub import fetch
from dubito.models.language.convert import _FAMILIES
from dubito.models.language.model import Request, Runtime
from dubito.settings import load_settings


class Recording:
    """A runtime that keeps each call, with its time."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self.identity, self.calls = runtime, runtime.identity, list[dict[str, Any]]()

    def complete(self, request: Request) -> dict[str, Any]:
        """The runtime's own reply."""
        start = time.perf_counter()
        choice = self._runtime.complete(request)
        call = {"messages": [*request.prefix, *request.messages], "reply": choice["message"]["content"]}
        self.calls.append(call | {"seconds": time.perf_counter() - start})
        return choice


def ours(data: Path, number: int) -> dict[str, Any]:
    """One check, after a short one."""
    with tempfile.TemporaryDirectory() as folder, Checker(Path(folder, "a.db")) as checker:
        checker.check(
            "The bridge opened in 2020.", evidence=["The bridge opened in 2020. It is painted in red and gold."]
        )
        checker.models.language.runtime = recording = Recording(checker.models.language.runtime)
        start = time.perf_counter()
        verdict = checker.check(load(data / "claimdecomp")[number].given).verdict
        return {
            "seconds": time.perf_counter() - start,
            "finding": verdict and verdict.finding,
            "calls": recording.calls,
        }


def peer(calls: list[dict[str, Any]]) -> float:
    """Seconds for the same calls. In 32 bits: 16 are slower on a CPU."""
    from transformers import AutoModelForCausalLM, AutoTokenizer

    folder = fetch(load_settings().models.language)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForCausalLM.from_pretrained(folder, dtype="float32")
    tokenizer.chat_template = _FAMILIES[model.config.model_type].template
    start = time.perf_counter()
    for call in calls:
        prompt = tokenizer.apply_chat_template(
            call["messages"], add_generation_prompt=True, enable_thinking=False, return_tensors="pt", return_dict=True
        )
        length = len(tokenizer.encode(call["reply"]))
        model.generate(**prompt, do_sample=False, min_new_tokens=length, max_new_tokens=length)
    return time.perf_counter() - start


def main() -> None:
    """Print one JSON object."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds claimdecomp")
    parser.add_argument("--claim", type=int, default=0, help="which dev claim")
    parser.add_argument("--calls", type=int)
    parser.add_argument("--ours", action="store_true", help="only Dubito's side, in this process")
    options = parser.parse_args()
    if options.ours:
        print(json.dumps(ours(options.data, options.claim)))
        return
    done = run([sys.executable, __file__, "--data", options.data, "--claim", options.claim, "--ours"])
    check = json.loads(done.output)
    compared = check["calls"][: options.calls]
    own, other = sum(call["seconds"] for call in compared), peer(compared)
    whole = {"seconds": round(check["seconds"]), "calls": len(check["calls"]), "finding": check["finding"]}
    sides = {"calls": len(compared), "dubito": round(own), "peer": round(other), "times_as_fast": round(other / own, 1)}
    print(json.dumps({"check": whole | {"peak_mb": done.peak_mb}, "compared": sides}))


if __name__ == "__main__":
    main()
