"""Every benchmark, one after the other, each beside its peer. Run it on an idle machine."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

NEEDS_DATA = {"matching": True, "evidence": True, "search": False, "memory": True, "careful": True}


def lines(figures: dict[str, object], depth: int) -> Iterator[str]:
    """Nested figures as an indented list."""
    for name, figure in figures.items():
        label = "  " * depth + name.replace("_", " ")
        if isinstance(figure, dict):
            yield label
            yield from lines(figure, depth + 1)
        else:
            yield f"{label:44}{figure}"


def main() -> None:
    """Run the benchmarks named, or all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds politifact and claimdecomp")
    parser.add_argument("--only", choices=list(NEEDS_DATA), action="append")
    options = parser.parse_args()
    for name in options.only or NEEDS_DATA:
        arguments = ["--data", str(options.data)] if NEEDS_DATA[name] else []
        output = subprocess.check_output([sys.executable, Path(__file__).with_name(f"{name}.py"), *arguments])
        print("\n".join(lines({name: json.loads(output)}, 0)), flush=True)


if __name__ == "__main__":
    main()
