"""Claim spotting on ClaimBuster's held-out file, and speakers and recall on whole debates."""

import csv
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

from dubito.ingest.documents.prose import read_prose
from dubito.ingest.speech.claims import Spotter, read_speech
from dubito.lab.evaluation.estimates import estimate, mean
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
    """Whether each claim has its speaker, and whether each checked sentence is within a claim or holds one."""
    claims = [
        (_spaced(said.text), said.speaker) for said in read_speech(read_prose(transcript(rows)), spot, "en").claims
    ]
    spoken = {
        name: _spaced(" ".join(r["text"] for r in rows if r["speaker"] == name))
        for name in {r["speaker"] for r in rows}
    }
    checked = [_spaced(row["text"]) for row in rows if row["label"] == "1"]
    return (
        [text in spoken.get(speaker or "", "") for text, speaker in claims],
        [any(text in sentence or sentence in text for text, _ in claims) for sentence in checked],
    )


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "


def debates(folder: Path, spot: Spotter) -> dict[str, Any]:
    """Each debate is written out and read back."""
    with (folder / "debates.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    found = [_outcomes(list(own), spot) for _, own in groupby(rows, lambda row: row["file_name"])]
    named, picked = ([each for debate in found for each in debate[part]] for part in (0, 1))
    return {
        "sentences": len(rows),
        "picked": len(named),
        "right_speaker": estimate(named, mean),
        "checked": len(picked),
        "checked_and_picked": estimate(picked, mean),
    }
