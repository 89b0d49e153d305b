"""Printing a benchmark's figures."""

import json
from collections.abc import Iterator, Mapping
from typing import Any


def show(rows: Mapping[str, Mapping[str, Any]], as_json: bool) -> None:
    """Each named set of figures, with intervals where they have them."""
    print(json.dumps(rows) if as_json else "\n".join(_lines(rows)))


def _lines(figures: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    for key, figure in figures.items():
        name = indent + (key.replace("_", " ") if indent else key)
        if not isinstance(figure, Mapping):
            yield f"{name:27} {round(figure, 3) if isinstance(figure, float) else 'none' if figure is None else figure}"
        elif "value" in figure:
            yield f"{name:27} " + "{value:.3f}  ({low:.3f} to {high:.3f})".format(**figure)
        else:
            yield name
            yield from _lines(figure, indent + "  ")
