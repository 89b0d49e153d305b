"""What the ranking knows of a passage before NLI. Where it stands in its document is no part of that."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dubito.check.retrieval.search import PLAINLY_RELEVANT, relevance, search
from dubito.check.wording import traits
from dubito.models import Models
from dubito.models.linear import Features
from dubito.models.protocols import Floats
from dubito.records import Claim
from dubito.records.evidence import GIVEN
from dubito.text.cues import cues
from dubito.text.passages import FoundPassage, Passage

_DESCRIBED, _THEME = 300, 10
_OFF_TOPIC = 0.15
_PROBED = 10
_HEADING = re.compile(r"#{1,6} [^\n.]*")
_CUES = ("negations", "assessing", "finding", "asking", "saying", "channels", "rumour", "first_person")


@dataclass(frozen=True)
class Described:
    """A passage with all that is known of it before NLI."""

    candidate: FoundPassage
    features: Features
    embedding: Floats
    centre: Floats

    @property
    def vector(self) -> Floats:
        """What sets the passage apart from the theme."""
        return self.embedding - self.centre


def describe(claim: Claim, pool: Sequence[Passage], models: Models) -> list[Described]:
    """The passages of every source that is about the claim at all.

    The deciding sentence often shares no word with the claim, but does share the theme of the passages nearest it.
    """
    found = search(claim.text, claim.language, pool, models)
    found = [each for each in found if not _HEADING.fullmatch(each.passage.paragraph.text)]
    sources = _topical(claim, found, models)
    found = [each for each in found if each.passage.paragraph.source in sources][:_DESCRIBED]
    if not found:
        return []
    vectors = models.embedder.embed([each.passage.premise for each in found])
    centre = np.average(vectors[:_THEME], axis=0, weights=[max(each.nearness, 0.01) for each in found[:_THEME]])
    themes = vectors @ centre / np.linalg.norm(centre)
    alike = likeness(vectors)
    among = {
        "passed_on": np.array(traits().hearsay.chances([each.passage.premise for each in found], models.spotting)),
        "theme": themes,
        "off_theme": np.maximum(0, 0.4 - themes),
        "theme_lead": themes - themes.mean(),
        "neighbours": np.sort(alike)[:, -3:].mean(axis=1),
        "twin": alike.max(axis=1),
        "centrality": alike.mean(axis=1) - alike.mean(),
    }
    return [
        Described(each, {**_features(each), **{k: float(v[at]) for k, v in among.items()}}, vectors[at], centre)
        for at, each in enumerate(found)
    ]


def _topical(claim: Claim, found: Sequence[FoundPassage], models: Models) -> set[str]:
    """What came with the claim need only touch on it. Any other source must have a passage that is relevant."""
    near = [each for each in found if each.cosine > _OFF_TOPIC or each.overlap]
    given = {GIVEN} & {each.passage.paragraph.source for each in near}
    others = [each for each in near if each.passage.paragraph.source != GIVEN][:_PROBED]
    logits = relevance(claim.text, [each.passage for each in others], models)
    return given | {
        each.passage.paragraph.source for each, logit in zip(others, logits, strict=True) if logit > PLAINLY_RELEVANT
    }


def likeness(vectors: Floats) -> Floats:
    """The cosine of each passage with each other one."""
    alike = vectors @ vectors.T
    np.fill_diagonal(alike, 0)
    return alike


def _features(candidate: FoundPassage) -> Features:
    passage = candidate.passage
    return {
        "cosine": candidate.cosine,
        "echo": max(0.0, candidate.cosine - 0.7),
        "words": candidate.words,
        "shares_a_word": float(candidate.overlap > 0),
        "repeats_words": max(0.0, candidate.overlap - 0.5),
        "length": math.log(len(passage.text)) - 5,
        "figures": float(any(char.isdigit() for char in passage.text)),
        "quotation": float(any(mark in passage.text for mark in '"“”«»')),
        "contrast": float(bool(passage.tokens.ahead(0, "turns"))),
        **{key: float(bool(cues(passage.tokens, key))) for key in _CUES},
    }
