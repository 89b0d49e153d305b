"""Cold start, import and entailment beside the peer, on PolitiFact claims. Prints one JSON object."""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from measure import fastest, matrix_limit, run

from dubito import Checker
from dubito.models import Models
from dubito.records import Entry
from dubito.settings.models import ModelSettings

PEER = [sys.executable, Path(__file__).with_name("peer.py")]
SMALL, LARGE, IMPORTED, PAIRS = 1_400, 14_000, 1_000, 60
# Multiplications and additions for one token, in the twelve layers of each model.
EMBEDDER_FLOPS, ENTAILER_FLOPS = 2 * 12 * 12 * 384**2, 2 * 12 * 12 * 768**2


def politifact(data: Path) -> list[Entry]:
    """The first rulings of the set."""
    with (data / "politifact" / "factchecks.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines][:LARGE]
    return [Entry(id=row["vclaim_id"], claim=row["vclaim"], title=row["title"], label="false") for row in rows]


def dump(path: Path, value: object) -> Path:
    """Write JSON for the peer."""
    path.write_text(json.dumps(value))
    return path


def cold(entries: list[Entry], folder: Path) -> dict[str, object]:
    """One match from a new process."""
    claim, ours = f"Wow. {entries[0].claim}", {}
    for size in (SMALL, LARGE):
        with Checker(folder / f"{size}.db") as checker:
            checker.store.archive.add(entries[:size])
            np.save(folder / "all.npy", checker.models.embedder.embed([entry.claim for entry in entries[:size]]))
        ours[size] = fastest(
            [
                sys.executable,
                "-m",
                "dubito",
                "match",
                claim,
                "--profile=quick",
                "--json",
                "--archive",
                folder / f"{size}.db",
            ],
            3,
        )
    peer = fastest(
        [*PEER, "match", folder / "all.npy", dump(folder / "all.json", [e.claim for e in entries]), claim], 2
    )
    return {
        "seconds": ours[LARGE].seconds,
        "peer_seconds": peer.seconds,
        "times_as_fast": round(peer.seconds / ours[LARGE].seconds, 2),
        "large_over_small": round(ours[LARGE].seconds / ours[SMALL].seconds, 2),
        "same_best_match": json.loads(ours[LARGE].output)["matches"][0]["claim"] == json.loads(peer.output),
        "peak_mb": ours[LARGE].peak_mb,
        "peer_peak_mb": peer.peak_mb,
    }


def importing(entries: list[Entry], folder: Path, models: Models, limit: float) -> dict[str, object]:
    """A whole import, against the peer's encoding alone. Neither counts loading the model."""
    texts = [entry.claim for entry in entries]
    with Checker(folder / "import.db", models=models) as checker:
        checker.store.archive.add([Entry(claim="The model is loaded.")])
        start = time.perf_counter()
        checker.store.archive.add(entries)
        seconds = time.perf_counter() - start
    peer_seconds = json.loads(run([*PEER, "encode", dump(folder / "some.json", texts), folder / "peer.npy"]).output)
    tokens = sum(map(len, models.embedder.network.model.tokenizer.encode_batch(texts)))
    return {
        "entries_a_second": round(len(texts) / seconds),
        "peer_entries_a_second": round(len(texts) / peer_seconds),
        "times_as_fast": round(peer_seconds / seconds, 2),
        "least_cosine_with_peer": round(
            float((models.embedder.embed(texts) * np.load(folder / "peer.npy")).sum(1).min()), 4
        ),
        "share_of_limit": round(tokens * EMBEDDER_FLOPS / seconds / 1e9 / limit, 2),
    }


def entailment(entries: list[Entry], folder: Path, models: Models, limit: float) -> dict[str, object]:
    """Each claim against its check's title, in 8 bits here and 32 in the peer."""
    pairs = [(entry.claim, entry.title or "") for entry in entries]
    models.entailer.entail([("The model", "is loaded.")])
    start = time.perf_counter()
    models.entailer.entail(pairs)
    seconds = time.perf_counter() - start
    peer_seconds, expected = json.loads(run([*PEER, "entail", dump(folder / "pairs.json", pairs)]).output)
    found = models.entailer.entail(pairs)
    tokens = sum(map(len, models.entailer.network.model.tokenizer.encode_batch(pairs)))
    return {
        "tokens_a_pair": round(tokens / len(pairs)),
        "pairs_a_second": round(len(pairs) / seconds, 1),
        "times_as_fast": round(peer_seconds / seconds, 2),
        "same_class": float((found.argmax(1) == np.argmax(expected, 1)).mean()),
        "mean_difference": round(float(np.abs(found - expected).mean()), 4),
        "share_of_limit": round(tokens * ENTAILER_FLOPS / seconds / 1e9 / limit, 2),
    }


def main() -> None:
    """Measure all three."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    entries, models, limit = politifact(parser.parse_args().data), Models(ModelSettings()), matrix_limit()
    with tempfile.TemporaryDirectory() as name:
        figures = {
            "matrix_limit_gflops": limit,
            "cold_match": cold(entries, Path(name)),
            "import": importing(entries[:IMPORTED], Path(name), models, limit),
            "entailment": entailment(entries[:PAIRS], Path(name), models, limit),
        }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
