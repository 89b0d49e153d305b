"""What every `train` command does before it writes: compare old and new on cases that the new was not fitted on."""

import random
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import TypeVar

from dubito.errors import InputError

Case = TypeVar("Case")
Model = TypeVar("Model")
Losses = Mapping[str, float]
"""How badly one case went, by the name of each measure. Lower is better."""

FOLDS = 5


def compare(before: Sequence[Losses], after: Sequence[Losses]) -> str:
    """The mean of each measure, as a report to print. Raises with that report if any measure is worse."""
    means = {name: [round(fmean(case[name] for case in side), 3) for side in (before, after)] for name in before[0]}
    lines = [f"  {name}: {old:.3f} before, {new:.3f} after" for name, (old, new) in means.items()]
    report = "\n".join([f"On cases that it was not fitted on ({len(before):,}), where lower is better:", *lines])
    if any(not new <= old for old, new in means.values()):
        raise InputError(f"The new fit is worse, so nothing was written. Add cases, or check their labels.\n{report}")
    return report


def folds(groups: Iterable[Hashable]) -> dict[Hashable, int]:
    """The fold of each group, drawn with a fixed seed. Raises if there are too few to fill the folds."""
    names = list(dict.fromkeys(groups))
    if len(names) < FOLDS:
        raise InputError(
            f"Nothing was written: it takes cases of {FOLDS} claims or more to tell whether a fit is better, "
            f"and these are of {len(names)}. Add cases."
        )
    random.Random(0).shuffle(names)
    return {name: place % FOLDS for place, name in enumerate(names)}


def refit(
    cases: Sequence[Case],
    current: Model,
    fit: Callable[[Sequence[Case]], Model],
    losses: Callable[[Model, Case], Losses],
    group: Callable[[Case], Hashable],
) -> tuple[Model, str]:
    """The fit on all cases and the report of `compare`, by cross-validation. Cases of one `group` share a fold."""
    fold = folds(map(group, cases))
    fits = [fit([case for case in cases if fold[group(case)] != left_out]) for left_out in range(FOLDS)]
    report = compare([losses(current, case) for case in cases], [losses(fits[fold[group(c)]], c) for c in cases])
    return fit(cases), report
