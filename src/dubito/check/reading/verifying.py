"""Code's part in a careful reading: the arithmetic before it, and the checks after it."""

import re
from collections.abc import Sequence
from itertools import groupby

from dubito.lexicon import say
from dubito.models.protocols import ENTAILMENT, Entailer
from dubito.records import Evidence, Span, Stance
from dubito.text.numbers.arithmetic import rewordings
from dubito.text.numbers.change import ratios
from dubito.text.numbers.shares import shares
from dubito.text.numbers.statement import Statement
from dubito.text.passages import Passage
from dubito.text.words import WORD, fold

_MOST_WORKINGS = 3
# The entailment model only screens here: the language model reads the paragraph next.
_STATED = 0.1
_GIVEN = 0.6


def workings(statement: Statement, passages: Sequence[Passage]) -> list[str]:
    """The sums that the statement calls for, done for the model. They do not say which figure is the right one."""
    lines = []
    pairs = [ratio for ratio in ratios(statement, passages) if len(ratio.figures) == 2]
    # Several pairs of which none fits are more likely ill matched than a disproof, and the model would trust them.
    stray = len({ratio.value for ratio in pairs}) > 1 and all(ratio.outcome != "holds" for ratio in pairs)
    for ratio in [] if stray else pairs:
        old, new = (figure.quantity.text for figure in ratio.figures)
        if any(quantity.unit == "times" for quantity in statement.quantities):
            lines.append(f"{new} is {ratio.value:.2g} times {old}.")
        else:
            lines.append(
                f"From {old} to {new} is a {'rise' if ratio.value > 1 else 'fall'} of {abs(ratio.value - 1):.0%}."
            )
    for part, whole in shares(statement, passages):
        share = part.value / whole.value
        size = "which is most of them" if share > 1 / 2 else "which is not most of them"
        lines.append(f"{part.text} of {whole.text} is {share:.0%}, {size}.")
    return list(dict.fromkeys(lines))[:_MOST_WORKINGS]


def objection(statement: Statement, passages: Sequence[Passage]) -> str | None:
    """Why the figures do not allow a yes: the passages have some of the claimed kind, and none of them fits."""
    compared = [each for passage in passages for each in rewordings(statement, passage)]
    outcomes = {ratio.outcome for ratio in ratios(statement, passages)} | {each.outcome for each in compared}
    return say("evidence", statement.language, "unmatched") if outcomes and "holds" not in outcomes else None


def is_given(statement: Statement, passage: Passage, entailer: Entailer) -> bool:
    """Whether the entailment model is sure of the statement, put with the passage's figures if those meet its own."""
    compared = list(rewordings(statement, passage))
    if any(each.outcome != "holds" for each in compared):
        return False
    worded = compared[0].text if compared else statement.text
    return bool(entailer.entail([(passage.premise, worded)])[0, ENTAILMENT] > _GIVEN)


def is_met(statement: Statement, deciding: Sequence[Passage], entailer: Entailer) -> bool:
    """Whether the one cited sentence has another figure for the very thing, which lies within the claimed bound."""
    other = len(deciding) == 1 and any(each.text != statement.text for each in rewordings(statement, deciding[0]))
    return other and is_given(statement, deciding[0], entailer)


def is_borne_out(statement: Statement, deciding: Sequence[Passage], entailer: Entailer) -> bool:
    """Whether the entailment model sees any chance that the cited sentences give the statement."""
    premise = " ".join(passage.premise for passage in deciding)
    return bool(entailer.entail([(premise, statement.text)])[0, ENTAILMENT] > _STATED)


def stated_in(
    statement: Statement, passages: Sequence[Passage], quotes: Sequence[Evidence], entailer: Entailer
) -> list[Passage]:
    """The passages of a paragraph that may say what the statement does.

    It is the entailment model's choice or, where that sees none and a no took several quotes, the first of those.
    """
    chances = entailer.entail([(passage.premise, statement.text) for passage in passages])[:, ENTAILMENT]
    if chances.max() <= _STATED and len(quotes) < 2:
        return []
    best = passages[int(chances.argmax())].paragraph if chances.max() > _STATED else quotes[0]
    return [passage for passage in passages if passage.paragraph.text == best.text]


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
