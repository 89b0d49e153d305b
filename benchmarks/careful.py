"""Whole default checks of web claims, how soon the verdict is known, and `decompose` on ClaimDecomp's claims.

`--beside DIR` times the same claims in another checkout, such as the last release. Each side is warm: it has checked
another claim first.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from measure import run

from dubito import Checker

WARMING = {
    "claim": "Well, our bridge opened in 2020, and it cost far more than the old ferry.",
    "evidence": ["The bridge opened in 2020. It cost twice as much as the ferry, which ran until 2019."],
}


def timed(claims: list[dict[str, Any]], to_decompose: list[str]) -> dict[str, Any]:
    """Seconds for each claim, in this process."""
    whole, first, asking = [], [], []
    with tempfile.TemporaryDirectory() as folder, Checker(Path(folder, "a.db")) as checker:
        checker.check(WARMING)
        for claim in claims:
            start, told = time.perf_counter(), []
            checker.first_reading = lambda _, told=told: told.append(time.perf_counter())
            checker.check(claim)
            whole.append(round(time.perf_counter() - start, 1))
            first.append(round(told[0] - start, 1) if told else whole[-1])
        for claim in to_decompose:
            start = time.perf_counter()
            checker.decompose(claim)
            asking.append(round(time.perf_counter() - start, 1))
    return {"check": whole, "verdict": first, "decompose": asking}


def first_rows(path: Path, count: int) -> list[dict[str, Any]]:
    """Of a JSON Lines file."""
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()[:count]]


def main() -> None:
    """Time each side in a process of its own."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds averitec and claimdecomp")
    parser.add_argument("--claims", type=int, default=3)
    parser.add_argument("--beside", type=Path)
    parser.add_argument("--here", action="store_true", help="only one side, in this process")
    options = parser.parse_args()
    if options.here:
        rows = first_rows(options.data / "averitec/web.jsonl", options.claims)
        claims = [{"claim": row["claim"], "evidence": [each["text"] for each in row["evidence"]]} for row in rows]
        complex_claims = [row["claim"] for row in first_rows(options.data / "claimdecomp/dev.jsonl", options.claims)]
        print(json.dumps(timed(claims, complex_claims)))
        return
    figures = {}
    for name, checkout in {"dubito": Path(__file__).parents[1], "beside": options.beside}.items():
        if checkout:
            os.environ["PYTHONPATH"] = str(checkout / "src")
            done = run([sys.executable, __file__, "--data", options.data, "--claims", options.claims, "--here"])
            figures[name] = json.loads(done.output) | {"peak_mb": done.peak_mb}
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
