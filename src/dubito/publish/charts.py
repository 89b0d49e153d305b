"""The chart of a computed answer, as SVG: the series with the claimed period marked, or the things compared."""

import threading
from io import StringIO
from itertools import accumulate
from math import ceil, nan
from textwrap import fill
from typing import Any

from dubito.records.tables import Mark, Working
from dubito.tables.arithmetic.calendar import between
from dubito.tables.arithmetic.writing import Writer
from dubito.text.printing import printable

_PLAIN, _CLAIMED, _INK, _RULE = "#7d93b2", "#b3451f", "#1f2421", "#e2dccf"
_DOTS, _LONGEST_AXIS, _LONGEST_LABEL = 40, 5_000, 200
# Drawn at the width of a phone, so that its text is never scaled down far. A line holds so many characters.
_INCHES, _LINE_LENGTH, _AXIS_LENGTH, _LINE_INCHES, _BAR_LINES = 4.0, 36, 28, 0.2, 1.6
# Labels stay text, and "$" in one opens no formula. The salt makes the same chart the same bytes.
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "dubito", "text.parse_math": False, "font.size": 12}
_one_at_a_time = threading.Lock()  # Matplotlib's settings are global


def chart(working: Working, language: str) -> str:
    """One `<svg>` element, which loads nothing."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    write, file = Writer(language), StringIO()
    with _one_at_a_time, rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(_INCHES, 2.8), layout="constrained")
        axes = figure.add_subplot()
        (_line if working.over_time else _bars)(axes, working.chart, write)
        axes.set_title(fill(printable(working.unit or ""), _LINE_LENGTH), loc="left", fontsize=12)
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(length=0, colors=_INK)
        figure.savefig(file, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return file.getvalue()[file.getvalue().index("<svg") :]


def _line(axes: Any, marks: list[Mark], write: Writer) -> None:
    """Periods that the table lacks keep their room on the axis."""
    every = between(marks[0].label, marks[-1].label)
    spaced = len(every) <= _LONGEST_AXIS and {mark.label for mark in marks} <= set(every)
    places = {period: at for at, period in enumerate(every if spaced else [mark.label for mark in marks])}
    xs, claimed = [places[mark.label] for mark in marks], [mark for mark in marks if mark.claimed]
    axes.plot(xs, [mark.value for mark in marks], color=_PLAIN, marker="o" if len(marks) <= _DOTS else "", markersize=3)
    axes.plot(xs, [mark.value if mark.claimed else nan for mark in marks], color=_CLAIMED, linewidth=2.4)
    if claimed:
        axes.axvspan(places[claimed[0].label] - 0.3, places[claimed[-1].label] + 0.3, color=_CLAIMED, alpha=0.09, lw=0)
    for mark in dict.fromkeys(claimed[:1] + claimed[-1:]):
        at, side = (places[mark.label], mark.value), "right" if mark is claimed[0] and len(claimed) > 1 else "left"
        axes.plot(*at, "o", color=_CLAIMED)
        offset = (-4 if side == "right" else 4, 6)
        axes.annotate(write.number(mark.value), at, offset, textcoords="offset points", ha=side, color=_CLAIMED)
    apart = ceil(len(places) * (max(len(mark.label) for mark in marks) + 2) / _AXIS_LENGTH)
    ticked = [marks[-1]]
    for mark in reversed(marks):
        if places[ticked[-1].label] - places[mark.label] >= apart:
            ticked.append(mark)
    axes.set_xticks([places[mark.label] for mark in ticked], [printable(mark.label) for mark in ticked])
    axes.yaxis.set_major_formatter(lambda value, _: write.exact(round(value, 12)))
    axes.margins(x=0.12, y=0.18)
    axes.grid(axis="y", color=_RULE)


def _bars(axes: Any, marks: list[Mark], write: Writer) -> None:
    """Each label stands above its bar, where it has the whole width. The axis counts lines of text."""
    labels = _labels(marks)
    ends = list(accumulate(label.count("\n") + 1 + _BAR_LINES for label in labels))
    places, colours = [end - 1 for end in ends], [_CLAIMED if mark.claimed else _PLAIN for mark in marks]
    bars = axes.barh(places, [mark.value for mark in marks], height=0.9, color=colours)
    axes.bar_label(bars, [write.number(mark.value) for mark in marks], padding=3, color=_INK)
    for label, place in zip(labels, places, strict=True):
        axes.text(0, place - 0.55, label, transform=axes.get_yaxis_transform(), va="bottom", color=_INK)
    axes.set_ylim(ends[-1], 0)
    axes.margins(x=0.45)
    axes.set_axis_off()
    axes.figure.set_figheight(0.5 + _LINE_INCHES * ends[-1])


def _labels(marks: list[Mark]) -> list[str]:
    """Whole, since their ends may be all that tells them apart. Any that are still alike are numbered."""
    texts = [printable(mark.label)[:_LONGEST_LABEL] for mark in marks]
    distinct = [
        f"{text} ({texts[:at].count(text) + 1})" if texts.count(text) > 1 else text for at, text in enumerate(texts)
    ]
    return [fill(text, _LINE_LENGTH) for text in distinct]
