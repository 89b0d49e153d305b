"""Printing a benchmark's figures."""

import json
from collections.abc import Mapping
from typing import Any


def show(rows: Mapping[str, Mapping[str, Any]], as_json: bool) -> None:
    """Each named set of figures, with intervals where they have them."""
    if as_json:
        print(json.dumps(rows))
        return
    for name, figures in rows.items():
        print(name)
        for key, figure in figures.items():
            interval = isinstance(figure, dict) and "value" in figure
            shown = "{value:.3f}  ({low:.3f} to {high:.3f})".format(**figure) if interval else figure
            print(f"  {key.replace('_', ' '):26}{'none' if shown is None else shown}")
