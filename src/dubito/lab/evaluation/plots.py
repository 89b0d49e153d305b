"""Line plots for the benchmarks."""

from collections.abc import Mapping
from itertools import cycle
from math import ceil
from pathlib import Path

from matplotlib.figure import Figure
from numpy.typing import ArrayLike

Curves = Mapping[str, tuple[ArrayLike, ArrayLike]]


def plot(path: Path, panels: Mapping[str, Curves], x: str, y: str) -> None:
    """Write one image with a panel for each title, and in it a line for each named (x, y) curve."""
    columns = min(2, len(panels))
    rows = ceil(len(panels) / columns)
    figure = Figure(figsize=(4.8 * columns, 3.4 * rows), layout="constrained")
    for place, (title, curves) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, columns, place, title=title, xlabel=x, ylabel=y)
        for (name, (xs, ys)), style in zip(curves.items(), cycle(["-", "--", ":", "-."])):
            axes.plot(xs, ys, style, label=name)
        axes.grid(alpha=0.3)
        axes.legend()
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=110)
