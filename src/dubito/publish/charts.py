"""The chart of a computed answer, as SVG: the series with the claimed period marked, or the things compared."""

import threading
from io import StringIO
from math import nan
from textwrap import shorten
from typing import Any

from dubito.publish.report import printable
from dubito.records.tables import Mark, Working
from dubito.tables.arithmetic.calendar import between
from dubito.tables.arithmetic.writing import Writer

_PLAIN, _CLAIMED, _INK, _RULE = "#7d93b2", "#b3451f", "#1f2421", "#e2dccf"
_TICKS, _DOTS, _LONGEST_AXIS, _LONGEST_LABEL = 8, 40, 5_000, 40
# Labels stay text, and "$" in one opens no formula. The salt makes the same chart the same bytes.
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "dubito", "text.parse_math": False, "font.size": 10}
_one_at_a_time = threading.Lock()  # Matplotlib's settings are global


def chart(working: Working, language: str) -> str:
    """One `<svg>` element, which loads nothing."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    write, file = Writer(language), StringIO()
    with _one_at_a_time, rc_context(_STYLE):  # type: ignore[arg-type]
        height = 2.7 if working.over_time else 0.7 + 0.3 * len(working.chart)
        figure = Figure(figsize=(6.6, height), layout="constrained")
        axes = figure.add_subplot()
        (_line if working.over_time else _bars)(axes, working.chart, write)
        axes.set_title(printable(working.unit or ""), loc="left", fontsize=9)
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
    ticked = marks[:: -(len(marks) // _TICKS + 1)]
    axes.set_xticks([places[mark.label] for mark in ticked], [printable(mark.label) for mark in ticked])
    axes.yaxis.set_major_formatter(lambda value, _: write.number(value))
    axes.margins(x=0.1, y=0.18)
    axes.grid(axis="y", color=_RULE)


def _bars(axes: Any, marks: list[Mark], write: Writer) -> None:
    colours = [_CLAIMED if mark.claimed else _PLAIN for mark in marks]
    bars = axes.barh(range(len(marks)), [mark.value for mark in marks], color=colours)
    axes.bar_label(bars, [write.number(mark.value) for mark in marks], padding=3, color=_INK)
    axes.set_yticks(
        range(len(marks)), [shorten(printable(mark.label), _LONGEST_LABEL, placeholder="…") for mark in marks]
    )
    axes.set_xticks([])
    axes.invert_yaxis()
    axes.margins(x=0.22)
