"""Peak memory of a quick `dubito check` after 100 claims and after all. Prints one JSON object.

Every claim is distinct. Of each hundred, one is a ClaimDecomp claim with its article, four are repeats of an
archived check, and the rest are short invented claims with one paragraph of evidence.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from matching import politifact

from dubito import Checker
from dubito.lab.evaluation.claimdecomp import load


def peak_mb(process: int) -> int:
    """The most that a running process has held (Linux)."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next(int(line.split()[1]) // 1024 for line in lines if line.startswith("VmHWM"))


def main() -> None:
    """Run the batch and watch it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--claims", type=int, default=1000)
    options = parser.parse_args()
    entries, complex_claims = politifact(options.data)[:1400], load(options.data / "claimdecomp", "dev")

    def row(number: int) -> str:
        if number % 100 == 0:
            return complex_claims[number // 100].given.model_dump_json()
        if number % 20 == 0:
            return json.dumps({"claim": entries[number].claim})
        said = f"Larkmouth planted {number} oaks"
        return json.dumps(
            {"claim": f"{said}.", "questions": [f"Did Larkmouth plant {number} oaks?"], "evidence": [f"{said} too."]}
        )

    with tempfile.TemporaryDirectory() as name:
        with Checker(Path(name, "a.db")) as checker:
            checker.store.archive.add(entries)
        # A few more than are measured, so that the process is still there to be asked.
        Path(name, "in.jsonl").write_text("\n".join(map(row, range(1, options.claims + 20))), encoding="utf-8")
        command = [sys.executable, "-m", "dubito", "check", "--json", "--input", "in.jsonl", "--archive", "a.db"]
        command += ["--profile", "quick"]
        start, peaks = time.perf_counter(), {}
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=name) as child:
            for done, _ in enumerate(child.stdout or [], 1):
                if done % 100 == 0:
                    peaks[done] = peak_mb(child.pid)
    print(json.dumps({"peak_mb_after": peaks, "seconds": round(time.perf_counter() - start)}))


if __name__ == "__main__":
    main()
