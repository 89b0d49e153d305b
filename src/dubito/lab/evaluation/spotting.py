"""Claim spotting on ClaimBuster's held-out file, and speakers and recall on whole debates."""

import csv
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score
from sklearn.pipeline import make_pipeline

from dubito.ingest.documents.prose import read_prose
from dubito.ingest.speech.claims import Spotter, read_speech
from dubito.lab.evaluation.statistics import estimate, mean
from dubito.lab.training.spotter import read_split
from dubito.text.words import words

Rows = Sequence[dict[str, str]]
# CheckThat! gives applause and the like to this speaker.
_NOBODY = "SYSTEM"


def held_out(folder: Path, spot: Spotter) -> dict[str, Any]:
    """F1 for the claims, beside TF-IDF with a linear model fitted on the same sentences."""
    texts, worthy = read_split(folder, "test")
    peer = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LogisticRegression(C=10, class_weight="balanced")
    ).fit(*read_split(folder, "train"))
    systems = {"f1": [worth is not None for worth in spot(texts, "en")], "f1_of_tf-idf": peer.predict(texts)}
    return {"sentences": len(texts)} | {
        name: estimate(list(zip(worthy, said, strict=True)), lambda rows: f1_score(*zip(*rows, strict=True)))
        for name, said in systems.items()
    }


def transcript(rows: Rows) -> str:
    """A debate as broadcasters publish one: a paragraph a turn, led by its speaker."""
    turns = ((name, " ".join(row["text"] for row in own)) for name, own in groupby(rows, lambda row: row["speaker"]))
    return "\n\n".join(said if name == _NOBODY else f"{name}: {said}" for name, said in turns)


def _outcomes(rows: Rows, spot: Spotter) -> tuple[list[bool], list[bool]]:
    """Whether each speaker that is named is right, and whether each checked sentence is within a claim or holds one."""
    claims = [
        (_spaced(said.text), said.speaker) for said in read_speech(read_prose(transcript(rows)), spot, "en").claims
    ]
    spoken = {
        name: _spaced(" ".join(r["text"] for r in rows if r["speaker"] == name))
        for name in {r["speaker"] for r in rows}
    }
    checked = [_spaced(row["text"]) for row in rows if row["label"] == "1"]
    return (
        [any(name in who and text in said for who, said in spoken.items()) for text, name in claims if name],
        [any(text in sentence or sentence in text for text, _ in claims) for sentence in checked],
    )


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "


def ranking(rows: Rows, spot: Spotter) -> tuple[float, float]:
    """For one debate's checked sentences: the average precision by worth, and the share that is in the top quarter."""
    worths, checked = (
        [each or 0.0 for each in spot([row["text"] for row in rows], "en")],
        [r["label"] == "1" for r in rows],
    )
    best = sorted(range(len(rows)), key=lambda at: -worths[at])[: len(rows) // 4]
    return float(average_precision_score(checked, worths)), sum(checked[at] for at in best) / sum(checked)


def debates(folder: Path, spot: Spotter) -> dict[str, Any]:
    """Each debate is written out and read back."""
    with (folder / "debates.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    each_debate = [list(own) for _, own in groupby(rows, lambda row: row["file_name"])]
    found = [_outcomes(own, spot) for own in each_debate]
    ranked = [ranking(own, spot) for own in each_debate if any(row["label"] == "1" for row in own)]
    named, picked = ([each for debate in found for each in debate[part]] for part in (0, 1))
    return {
        "sentences": len(rows),
        "picked_with_a_speaker": len(named),
        "right_speaker": estimate(named, mean),
        "checked": len(picked),
        "checked_and_picked": estimate(picked, mean),
        "mean_average_precision": estimate([precision for precision, _ in ranked], mean),
        "checked_in_top_quarter": estimate([recall for _, recall in ranked], mean),
    }
