"""JSON-stat: a data set of version 2, or a bundle of them as in version 1."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from dubito.errors import InputError
from dubito.limits import MAX_TABLE_CELLS
from dubito.records.tables import Table
from dubito.tables.arithmetic.calendar import split_period
from dubito.tables.arithmetic.units import headed, stated
from dubito.tables.grids.building import assemble


def read_jsonstat(text: str, name: str) -> list[Table]:
    """Each data set of a file."""
    try:
        found = from_jsonstat(json.loads(text), name)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{name} is not valid JSON. Download it again, as JSON-stat or CSV.") from error
    if not found:
        raise InputError(f"{name} has no figures. Download it again, with fewer filters.")
    return found


def from_jsonstat(document: Any, name: str, **about: Any) -> list[Table]:
    """The same, once parsed."""
    try:
        sets = {None: document} if "dimension" in document else document
        found = [table for key, data in sets.items() for table in _table(data, name, sheet=key, **about)]
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{name} is not JSON-stat. Give a table as JSON-stat, CSV or a workbook.") from error
    return found


def _codes(category: dict[str, Any]) -> list[str]:
    index = category.get("index") or list(category["label"])
    return sorted(index, key=index.get) if isinstance(index, dict) else list(index)  # type: ignore[arg-type]


def _label(category: dict[str, Any], code: str) -> str:
    label, unit = category.get("label", {}).get(code, code), category.get("unit", {}).get(code, {})
    said = unit.get("label") or unit.get("symbol") or unit.get("base")
    if unit.get("multiplier") and stated(f"{label} ({said})").scale == 1:
        said = f"{said or ''} x 10^{unit['multiplier']}".strip()
    return " ".join(f"{label} ({said})".split() if said else str(label).split())


def _flags(status: Any, places: list[int]) -> list[str | None]:
    """One for all values, one for each, or a sparse object."""
    if isinstance(status, dict):
        return [status.get(str(place)) for place in places]
    listed = status if isinstance(status, list) else [status]
    return [listed[place if len(listed) > 1 else 0] for place in places] if listed else [None] * len(places)


def _table(data: dict[str, Any], name: str, **about: Any) -> Iterator[Table]:
    frame = data if "id" in data else data["dimension"]
    ids, sizes, given = frame["id"], frame["size"], data["value"]
    pairs = given.items() if isinstance(given, dict) else enumerate(given)
    read = ((at, float(x) if isinstance(x, str) and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", x) else x) for at, x in pairs)
    values = {int(at): value for at, value in read if isinstance(value, int | float) and math.isfinite(value)}
    if len(values) > MAX_TABLE_CELLS:
        raise InputError(f"{name} is over the limit of {MAX_TABLE_CELLS:,} cells. Split it.")
    if not values:
        return
    # A figure that is withheld has a flag and no value.
    flagged = map(int, status) if isinstance(status := data.get("status"), dict) else ()
    places = sorted({*values, *flagged})
    timed = (frame.get("role") or {}).get("time") or []
    columns, names, parents = {"period": pl.Series([""] * len(places))}, {}, {}
    for key, at in zip(ids, np.unravel_index(places, sizes), strict=True):
        dimension = data["dimension"][key]
        category, codes = dimension["category"], _codes(dimension["category"])
        labels = [_label(category, code) for code in codes]
        if key in timed or (not timed and headed(key, "time_headings")):
            periods = [split_period(a)[0] or split_period(b)[0] or a for a, b in zip(codes, labels, strict=True)]
            columns["period"] = pl.Series(periods).gather(at)
        elif not headed(key, "idle_headings"):
            columns[f"{key} "], names[f"{key} "] = pl.Series(labels).gather(at), key
            if key in (frame.get("role") or {}).get("geo", ["geo"]) and len(set(labels)) == len(labels):
                columns[f"{key} code"], names[f"{key} code"] = pl.Series(codes).gather(at), f"{key} code"
            parents[key] = {_label(category, code) for code in category.get("child", {})}
    cells = (
        pl.DataFrame(columns)
        .with_columns(
            value=pl.Series([values.get(place) for place in places], dtype=pl.Float64, strict=False),
            flag=pl.Series(_flags(data.get("status"), places), dtype=pl.String, strict=False),
            row=pl.Series(places) + 1,
            column=0,
        )
        .with_columns(text=pl.when(pl.col("value").is_null()).then(": " + pl.col("flag")))
    )
    notes = data.get("note") or []
    about |= {
        "notes": [notes] if isinstance(notes, str) else list(map(str, notes)),
        "around": [f"{data.get('source', '')}."],
    }
    table = assemble(cells, names, source=name, title=str(data.get("label") or ""), **about)
    grouped = [
        each.model_copy(
            update={"groups": tuple(at for at, x in enumerate(each.labels) if x in parents.get(each.name, ()))}
        )
        for each in table.dimensions
    ]
    yield table.model_copy(update={"dimensions": tuple(grouped)})
