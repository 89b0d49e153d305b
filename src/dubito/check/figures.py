"""Code's part in a reading: the sums that a statement calls for, and how its figures compare with the sources'."""

from collections.abc import Sequence

from dubito.text.numbers.arithmetic import Agreement
from dubito.text.numbers.change import ratios
from dubito.text.numbers.shares import shares
from dubito.text.numbers.statement import Statement
from dubito.text.passages import Passage

_MOST_WORKINGS = 3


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


def worked_out(statement: Statement, passages: Sequence[Passage]) -> Agreement:
    """Whether the sources' figures give the change or the multiple that is asserted. Open unless all pairs agree."""
    outcomes = {ratio.outcome for ratio in ratios(statement, passages)}
    return outcomes.pop() if len(outcomes) == 1 else "open"
