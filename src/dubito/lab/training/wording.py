"""Fitting the models of hearsay and harm on Dubito's own sentences."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import Field
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from dubito.check.wording import Trait, terms
from dubito.lab import teaching
from dubito.lab.training.comparing import FOLDS
from dubito.lab.training.lines import read_lines
from dubito.models.linear import Linear
from dubito.models.protocols import Embedder
from dubito.records import Record

# An embedding has length 1, and a sentence some dozens of terms.
_MEANING = 2.0
_STRENGTH = 2.0


class Sentence(Record):
    """Sentences of one `group` are a near pair."""

    text: str
    holds: bool = Field(alias="is")
    group: int


def sentences(trait: str) -> list[Sentence]:
    """The teaching sentences for `hearsay` or `harm`."""
    return read_lines(Path(teaching.__file__).with_name(f"{trait}.jsonl"), Sentence)


def fit(examples: Sequence[Sentence], embedder: Embedder) -> Trait:
    """A term counts if it occurs in three sentences, so that the subject of one near pair does not."""
    texts, counter = [each.text for each in examples], CountVectorizer(analyzer=terms, min_df=3)
    table = hstack([counter.fit_transform(texts), csr_matrix(_MEANING * embedder.embed(texts))])
    model = LogisticRegression(C=_STRENGTH, max_iter=1000).fit(table, [each.holds for each in examples])
    known = counter.get_feature_names_out()
    by_term, direction = np.split(model.coef_[0], [len(known)])
    weights = dict(zip(known, by_term.round(3).tolist(), strict=True))
    linear = Linear(bias=round(float(model.intercept_[0]), 3), weights=weights)
    return Trait(terms=linear, direction=(_MEANING * direction).round(3).tolist())


def held_out_accuracy(examples: Sequence[Sentence], embedder: Embedder) -> float:
    """By cross-validation over the near pairs."""
    right = 0
    for fold in range(FOLDS):
        held_out = [each for each in examples if each.group % FOLDS == fold]
        trait = fit([each for each in examples if each.group % FOLDS != fold], embedder)
        chances = trait.chances([each.text for each in held_out], embedder)
        right += sum((chance > 1 / 2) == each.holds for chance, each in zip(chances, held_out, strict=True))
    return right / len(examples)
