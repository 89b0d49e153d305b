"""Search in a large archive on SQLite and PostgreSQL: latency, recall against exact search, and cold start.

    DUBITO_TEST_POSTGRES=$(.ci/postgres start) python benchmarks/search.py

Prints one JSON object. Texts and vectors are synthetic, so no model runs. Without a server, only SQLite is measured.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import sqlalchemy as sa
from scipy import sparse

from dubito.models.protocols import Floats
from dubito.records import Entry
from dubito.store import Store
from dubito.store.move import copy_store

DIMENSIONS, LATENT, TOPICS, VOCABULARY = 384, 64, 2000, 100_000
QUERIES, TIMED_K, RECALL_K = 200, 20, 10
COLD_SIZES = (1_400, 14_000)
COLD_SEARCH = """
import sys, types, numpy
from dubito.store import Store
assert Store(sys.argv[1], types.SimpleNamespace(name="synthetic")).archive.search("w5 w90 w700", numpy.ones(384), 20)
"""


def unit(rows: np.ndarray) -> Floats:
    """Each row at length one."""
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


class Corpus:
    """Texts of 10 to 45 words by Zipf's law, none a stop word, and vectors in overlapping topics. Also the embedder."""

    name = "synthetic"

    def __init__(self, size: int) -> None:
        self.rng = rng = np.random.default_rng(0)
        self.zipf = np.cumsum(1 / np.arange(1, VOCABULARY + 1))
        self.lengths = rng.integers(10, 46, size)
        self.words = np.split(self.draw(self.lengths.sum()), np.cumsum(self.lengths)[:-1])
        latent = rng.normal(size=(TOPICS, LATENT))[rng.integers(TOPICS, size=size)] + rng.normal(size=(size, LATENT))
        spread = unit(latent.astype(np.float32) @ rng.standard_normal((LATENT, DIMENSIONS), np.float32))
        self.vectors = unit(spread + 0.3 * unit(rng.standard_normal((size, DIMENSIONS), np.float32)))
        self.claims = [text(words) for words in self.words]
        self.place = {claim: place for place, claim in enumerate(self.claims)}

    def draw(self, count: int) -> np.ndarray:
        """Random words."""
        return np.searchsorted(self.zipf, self.rng.random(count) * self.zipf[-1])

    def embed(self, texts: Sequence[str]) -> Floats:
        """The vectors made for these claims."""
        return self.vectors[[self.place[claim] for claim in texts]]

    def entries(self, count: int) -> Iterator[Entry]:
        """The first entries."""
        return (Entry(id=str(place), claim=claim, rating="False") for place, claim in enumerate(self.claims[:count]))

    def queries(self) -> list[tuple[np.ndarray, Floats]]:
        """Rewordings of entries: half the words kept and eight added, the vector at a cosine of about 0.8."""
        chosen = self.rng.choice(len(self.claims), QUERIES, replace=False)
        vectors = unit(self.vectors[chosen] + 0.75 * unit(self.rng.normal(size=(QUERIES, DIMENSIONS))))
        return list(zip([np.r_[self.words[place][::2], self.draw(8)] for place in chosen], vectors, strict=True))

    def bm25(self) -> sparse.csc_array:
        """The weight of every word in every entry, worked out apart from the store."""
        size = len(self.words)
        places = (np.repeat(np.arange(size), self.lengths), np.concatenate(self.words))
        weights = sparse.csc_array((np.ones(self.lengths.sum()), places), shape=(size, VOCABULARY))
        holders = np.diff(weights.indptr)
        idf = np.repeat(np.log(1 + (size - holders + 0.5) / (holders + 0.5)), holders)
        norm = 1.2 * (0.25 + 0.75 * self.lengths / self.lengths.mean())[weights.indices]
        weights.data = idf * weights.data * 2.2 / (weights.data + norm)
        return weights


def text(words: np.ndarray) -> str:
    """Word numbers as text."""
    return " ".join(f"w{word}" for word in words.tolist())


def recall(exact: np.ndarray, found: list[int]) -> float:
    """The share of the exact top ten that was found. Entries that tie for tenth place stand in for each other."""
    tenth = np.partition(exact, -RECALL_K)[-RECALL_K]
    return min(int((exact[found] >= tenth - 1e-7).sum()), RECALL_K) / RECALL_K


def warm(store: Store, corpus: Corpus, queries: list[tuple[np.ndarray, Floats]]) -> dict[str, float]:
    """Latency of words and vectors together, on queries not seen before. Then recall."""
    store.archive.search(corpus.claims[0], corpus.vectors[0], TIMED_K)
    times = []
    for words, vector in queries:
        start = time.perf_counter()
        store.archive.search(text(words), vector, TIMED_K)
        times.append(1000 * (time.perf_counter() - start))
    weights, cosines = corpus.bm25(), np.array([vector for _, vector in queries]) @ corpus.vectors.T
    by_words, by_vector = [], []
    for (words, vector), exact in zip(queries, cosines, strict=True):
        found = [int(hit.entry.id) for hit in store.archive.search(text(words), vector, RECALL_K)]
        by_words.append(recall(weights[:, np.unique(words)].sum(axis=1), found))
        by_vector.append(recall(exact, found))
    return {
        "p50_ms": round(np.percentile(times, 50), 1),
        "p95_ms": round(np.percentile(times, 95), 1),
        "recall_at_10_words": round(np.mean(by_words), 4),
        "recall_at_10_vectors": round(np.mean(by_vector), 4),
    }


def cold(corpus: Corpus, folder: Path) -> dict[str, float]:
    """Seconds from starting Python to the end of one search on SQLite, best of three."""
    seconds = {}
    for size in COLD_SIZES:
        with closing(Store(folder / f"cold-{size}.db", corpus)) as store:
            store.archive.add(corpus.entries(size))
        runs = []
        for _ in range(3):
            start = time.perf_counter()
            subprocess.run([sys.executable, "-c", COLD_SEARCH, store.name], check=True)
            runs.append(time.perf_counter() - start)
        seconds[f"seconds_at_{size}"] = round(min(runs), 3)
    small, large = seconds.values()
    return seconds | {"ratio": round(large / small, 2)}


@contextmanager
def scratch_database(server: str, name: str, keep: bool) -> Iterator[str]:
    """The URL of a database for this benchmark."""
    import psycopg

    with psycopg.connect(server, autocommit=True) as admin:
        if not admin.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).fetchone():
            admin.execute(f"CREATE DATABASE {name}")
        try:
            yield sa.make_url(server).set(database=name).render_as_string(hide_password=False)
        finally:
            if not keep:
                admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def on_postgres(source: Store, url: str, corpus: Corpus, queries: list[tuple[np.ndarray, Floats]]) -> dict[str, float]:
    """Move the store to the server and measure it there."""
    figures = {}
    with closing(Store(url, corpus)) as store:
        if not store.archive.count():
            start = time.perf_counter()
            copy_store(source.database, store.database)
            figures["load_seconds"] = round(time.perf_counter() - start, 1)
        with store.database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM")  # As the server would by itself, in the middle of the timing.
            figures["megabytes"] = connection.scalar(sa.text("SELECT pg_database_size(current_database())")) // 10**6
        return figures | warm(store, corpus, queries)


def main() -> None:
    """Measure and print."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--entries", type=int, default=200_000)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the stores, here and on the server, for a rerun")
    options = parser.parse_args()
    corpus = Corpus(max(options.entries, *COLD_SIZES))
    size, queries = len(corpus.claims), corpus.queries()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        figures = {"entries": size, "data": "synthetic", "sqlite": {}, "postgres": None}
        with closing(Store(folder / f"{size}.db", corpus)) as store:
            if not store.archive.count():
                start = time.perf_counter()
                store.archive.add(corpus.entries(size))
                figures["sqlite"]["load_seconds"] = round(time.perf_counter() - start, 1)
            if server := os.environ.get("DUBITO_TEST_POSTGRES"):
                with scratch_database(server, f"dubito_benchmark_{size}", bool(options.keep)) as url:
                    figures["postgres"] = on_postgres(store, url, corpus, queries)
            figures["sqlite"] |= {"megabytes": Path(store.name).stat().st_size // 10**6} | warm(store, corpus, queries)
        print(json.dumps(figures | {"cold": cold(corpus, folder)}))


if __name__ == "__main__":
    main()
