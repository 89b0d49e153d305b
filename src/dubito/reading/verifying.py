"""Code's part in a careful reading: the arithmetic before it, and the checks after it."""

import re
from collections.abc import Sequence
from itertools import groupby

from dubito.lexicon import say
from dubito.numbers.arithmetic import rewordings
from dubito.numbers.change import ratios
from dubito.numbers.statement import Statement
from dubito.records import Answer, Evidence, Span, Stance
from dubito.text.passages import Passage
from dubito.text.words import WORD, fold

_MOST_WORKINGS = 3


def workings(statement: Statement, passages: Sequence[Passage]) -> list[str]:
    """The sums that the statement calls for, done for the model. They do not say which figure is the right one."""
    lines = [
        f"{old.quantity.text} to {new.quantity.text} is {ratio.value - 1:+.0%}, or {ratio.value:.2f} times."
        for ratio in ratios(statement, passages)
        if len(ratio.figures) == 2
        for old, new in [ratio.figures]
    ]
    return list(dict.fromkeys(lines))[:_MOST_WORKINGS]


def objection(
    statement: Statement, answer: Answer, deciding: Sequence[Passage], passages: Sequence[Passage]
) -> str | None:
    """Why the figures do not allow the model's yes, if they do not."""
    if answer != "yes":
        return None
    changes = ratios(statement, passages)
    compared = [each for passage in passages for each in rewordings(statement, passage)]
    outcomes = {ratio.outcome for ratio in changes} | {each.outcome for each in compared}
    if not outcomes or "holds" in outcomes:
        return None
    return say(
        "evidence",
        statement.language,
        "unmatched",
        claimed=statement.quantities[0].text if statement.quantities else "",
    )


def cited(deciding: Sequence[Passage], score: float, stance: Stance) -> list[Evidence]:
    """Each paragraph once, marked from its first deciding sentence to its last."""
    order = {passage.paragraph: at for at, passage in reversed(list(enumerate(deciding)))}
    evidence = []
    for _, group in groupby(sorted(deciding, key=lambda each: order[each.paragraph]), lambda each: each.paragraph):
        own = list(group)
        span = Span(start=min(each.span.start for each in own), end=max(each.span.end for each in own))
        evidence.append(own[0].quoted(score, stance).model_copy(update={"deciding": span}))
    return evidence


def own_words(copied: str, source: str) -> str | None:
    """The source's own spelling of words that the model copied from it. None if they are not there."""
    wanted = WORD.findall(fold(copied))
    pattern = r"(?<![\w.,])[-$€£]?" + r"\W+".join(map(re.escape, wanted)) + r"%?(?![.,]?\w)"
    found = re.search(pattern, fold(source)) if wanted else None
    return source[found.start() : found.end()] if found else None
