"""Adding a large table to the library and finding a series: `python benchmarks/big_tables.py [FIGURES [wide|long]]`."""

import json
import os
import sys
import time
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measure import run

YEARS = range(1970, 2020)
GOODS = ["Wheat", "Barley", "Maize", "Rice", "Olives", "Grapes", "Apples", "Potatoes", "Tomatoes", "Almonds"]
SYLLABLES = ["bra", "cor", "del", "fen", "gal", "hol", "kir", "lom", "mar", "nor", "pel", "ros", "sul", "tav", "vik"]


def write(path: Path, figures: int, *, wide: bool) -> str:
    """A CSV of invented harvests, with a year a column or a figure a row. Returns a true claim about its last row."""
    towns = ("".join(parts).title() for parts in product(SYLLABLES, repeat=5))
    random = np.random.default_rng(0)
    with path.open("w") as file:
        file.write(f"Harvest (tonnes)\nTown,Crop,{','.join(map(str, YEARS)) if wide else 'Year,Value'}\n")
        for town, crop in product(islice(towns, figures // len(YEARS) // len(GOODS)), GOODS):
            values = random.integers(100, 99_999, len(YEARS)).tolist()
            rows = [",".join(map(str, values))] if wide else [f"{y},{x}" for y, x in zip(YEARS, values, strict=True)]
            file.writelines(f"{town},{crop},{row}\n" for row in rows)
    return f"The harvest of {crop.lower()} in {town} was {values[-1]:,} tonnes in {YEARS[-1]}."


def find(archive: Path, claim: str) -> float:
    """Seconds for a whole check, with the models loaded by a claim about something else."""
    from dubito import Checker

    os.environ.pop("DUBITO_MODELS__SCORE_CACHE", None)
    with Checker(archive.with_name("none.db"), profile="quick") as warm:
        warm.models.embedder.embed(["Rents rose."])
        warm.models.entailer.entail([("Rents rose.", "Rents fell.")])
        warm.check("Rents in Italy rose by 5% in 2020.")
        with Checker(archive, profile="quick", models=warm.models) as checker:
            start = time.perf_counter()
            verdict = checker.check(claim).verdict
            if not verdict or verdict.label != "true":
                raise SystemExit(f"The series was not found: {verdict}")
            return round(time.perf_counter() - start, 2)


def main(figures: int, layouts: list[str]) -> None:
    """One line of JSON for each layout."""
    for wide in (layout == "wide" for layout in layouts):
        with TemporaryDirectory() as folder:
            table, archive = Path(folder, "harvest.csv"), Path(folder, "desk.db")
            claim = write(table, figures, wide=wide)
            added = run([sys.executable, "-m", "dubito", "library", "add", table, "--archive", archive])
            found = {"layout": "wide" if wide else "long", "figures": figures, "file_mb": table.stat().st_size // 10**6}
            found |= {"add_seconds": added.seconds, "add_mb": added.peak_mb, "find_seconds": find(archive, claim)}
            print(json.dumps(found), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000, sys.argv[2:] or ["wide", "long"])
