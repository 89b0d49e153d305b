"""Fitting the kinds of sentence on Dubito's own teaching sentences."""

from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple, cast

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from dubito.lab.training.comparing import FOLDS
from dubito.lexicon import LANGUAGES
from dubito.models.protocols import Embedder
from dubito.triage.kinds import KINDS, Kind, Kinds, terms
from dubito.triage.reading import read

# An embedding has length 1, and a sentence some dozens of terms.
_MEANING, _STRENGTH = 4.0, 2.0
_RAREST = 3


class Example(NamedTuple):
    """A teaching sentence."""

    text: str
    language: str
    kind: Kind


def examples() -> list[Example]:
    """Each file has a sentence a line, under its kind in square brackets."""
    found, kind = [], ""
    for language in LANGUAGES:
        for line in (files("dubito.lab.teaching") / "sentences" / f"{language}.txt").read_text("utf-8").splitlines():
            if line.startswith("["):
                kind = line.strip("[]")
            elif line and not line.startswith("# "):
                found.append(Example(" ".join(each.text for each in read(line, language)), language, cast(Kind, kind)))
    return found


def fit(taught: Sequence[Example], embedder: Embedder) -> Kinds:
    """A rare term is left out, so that the subject of one sentence is not learnt."""
    worded, counter = [terms(each.text, each.language) for each in taught], DictVectorizer()
    seen = Counter(term for found in worded for term in found)
    table = counter.fit_transform([{term: found[term] for term in found if seen[term] >= _RAREST} for found in worded])
    meanings = csr_matrix(_MEANING * embedder.embed([each.text for each in taught]))
    model = LogisticRegression(C=_STRENGTH, max_iter=300, tol=1e-4)
    model.fit(hstack([table, meanings]), [KINDS.index(each.kind) for each in taught])
    known = counter.get_feature_names_out()
    by_term, by_meaning = np.split(model.coef_.T.astype(float), [len(known)])
    return Kinds(
        bias=model.intercept_.astype(float).round(2).tolist(),
        terms=dict(zip(known, by_term.round(2).tolist(), strict=True)),
        meaning=(_MEANING * by_meaning).round(2).tolist(),
    )


def held_out_accuracy(taught: Sequence[Example], embedder: Embedder) -> float:
    """By cross-validation."""
    right = 0
    for fold in range(FOLDS):
        kinds = fit([each for at, each in enumerate(taught) if at % FOLDS != fold], embedder)
        for each in taught[fold::FOLDS]:
            [chances] = kinds.chances([each.text], each.language, embedder)
            right += max(KINDS, key=chances.__getitem__) == each.kind
    return right / len(taught)
