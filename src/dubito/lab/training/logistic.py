"""Fitting a `Linear` model."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from dubito.errors import InputError
from dubito.models.linear import Features, Linear

Example = tuple[Features, bool]


def fit_logistic(examples: Sequence[Example], strength: float = 0.3) -> Linear:
    """Logistic regression on standardised features. A smaller `strength` pulls the weights further towards zero."""
    if len({right for _, right in examples}) < 2:
        raise InputError("The examples do not include both outcomes, so nothing can be fitted. Give more of them.")
    names = list(examples[0][0])
    table = np.array([[features[name] for name in names] for features, _ in examples], float)
    scaler = StandardScaler().fit(table)
    model = LogisticRegression(C=strength, max_iter=1000).fit(scaler.transform(table), [right for _, right in examples])
    weights = model.coef_[0] / scaler.scale_
    return Linear(
        bias=round(float(model.intercept_[0] - weights @ scaler.mean_), 4),
        weights={name: round(float(weight), 4) for name, weight in zip(names, weights, strict=True)},
    )
