"""Sets in which people marked the sentences that decide a claim: PolitiHop and WiCE."""

import csv
import json
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

from dubito.lab.datasets import reading
from dubito.lab.evaluation.claimdecomp import states_ruling
from dubito.lab.training.ranking import Marked
from dubito.records import ClaimInput


def politihop(folder: Path, split: str = "valid") -> list[Marked]:
    """Ostrowski, Arora, Atanasova and Augenstein 2021. A claim's gold set is the union of its chains."""
    articles: dict[str, list[str]] = {}
    gold: dict[str, set[int]] = {}
    with reading(folder / f"politihop_{split}.tsv") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            articles[row["statement"]] = json.loads(row["ruling"])
            chains = json.loads(row["annotated_evidence"]).values()
            marks = (int(place) for chain in chains for joined in chain for place in joined.split(","))
            gold.setdefault(row["statement"], set()).update(marks)
    return _with_gold(_shuffled(claim, sentences, [gold[claim]]) for claim, sentences in articles.items())


def wice(folder: Path) -> list[Marked]:
    """Kamoi, Goyal, Rodriguez and Durrett 2023: the dev claims that have supporting sentences."""
    with reading(folder / "claim_dev.jsonl") as lines:
        rows = [json.loads(line) for line in lines if line.strip()]
        return _with_gold(_shuffled(row["claim"], row["evidence"], row["supporting_sentences"]) for row in rows)


def _shuffled(claim: str, sentences: Sequence[str], gold: Iterable[Iterable[int]]) -> Marked:
    """Late sentences of an article are more often gold, which would mean nothing in a user's documents."""
    order = [place for place, sentence in enumerate(sentences) if not states_ruling(sentence)]
    random.Random(claim).shuffle(order)
    moved = {old: new for new, old in enumerate(order)}
    sets = [frozenset(moved[place] for place in places if place in moved) for places in gold]
    given = ClaimInput(claim=claim, language="en", evidence=[sentences[place] for place in order])
    return Marked(given, [places for places in sets if places])


def _with_gold(examples: Iterable[Marked]) -> list[Marked]:
    return [example for example in examples if example.gold]
