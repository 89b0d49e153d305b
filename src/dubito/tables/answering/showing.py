"""How a table was read, for a person to check: in a sentence, and as a grid with the used cells marked."""

from collections.abc import Sequence
from typing import Any

from dubito.records import Question, Verdict
from dubito.records.tables import Cell, Excerpt
from dubito.tables.arithmetic.lines import Line
from dubito.tables.arithmetic.series import Series, as_shown, letters, select
from dubito.tables.arithmetic.writing import Writer

_ROWS, _COLUMNS, _NAMED, _NOTES = 25, 12, 6, 12


def is_computed(verdict: Verdict, questions: Sequence[Question]) -> bool:
    """Whether a verdict rests on arithmetic alone, so that no percentage can be put on it."""
    answered = [each for each in questions if each.central and each.answer != "unknown"]
    return (
        verdict.basis == "evidence"
        and bool(answered)
        and all(x.computed and not x.answered_by_person for x in answered)
    )


def reading(
    series: Series, line: Line, periods: Sequence[str], left_out: Sequence[str], notes: Sequence[str], write: Writer
) -> str:
    """What is counted, in what unit and scale, for which period, and what was left out or found harmless."""
    unit, hidden = line.unit, series.table.hidden
    parts = [
        line.name,
        write.say("read_unit", unit=unit.text) if unit.text else write.say("read_no_unit"),
        unit.scale != 1 and write.say("read_scale", scale=write.number(unit.scale)),
        periods and write.say("read_period", period=" – ".join(periods)),
        left_out and write.say("read_left_out", rows=_some(left_out)),
        hidden and write.say("read_hidden", places=_some(hidden)),
        notes and write.say("read_notes", notes=" ".join(f"“{note.rstrip('.')}”" for note in notes[:3])),
    ]
    return f"{'; '.join(part for part in parts if isinstance(part, str))}."


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" (+{len(names) - _NAMED})" if len(names) > _NAMED else "")


def _nearest(places: Sequence[int], wanted: Sequence[int], count: int) -> list[int]:
    return sorted(sorted(places, key=lambda place: min(abs(place - each) for each in wanted))[:count])


def excerpt(series: Series, cells: Sequence[Cell], period: str) -> Excerpt:
    """The rows and columns nearest to the cells, or with none to the series' own in that period."""
    import polars as pl

    table, frame = series.table, select(series.table, {})
    own = select(table, {d: [at] for d, at in enumerate(series.at)}).collect().to_dicts()
    used = {(each.row, each.column) for each in cells if (each.source, each.sheet) == (table.source, table.sheet)}
    anchor = next((row for row in own if row["period"] == period), own[-1])
    wanted = sorted({row for row, _ in used})[:_ROWS] or [anchor["row"]]
    near = pl.any_horizontal(pl.col("row").is_between(max(row - _ROWS, 0), row + _ROWS) for row in wanted)
    found = frame.filter(near).collect()
    numbers, places = (found[name].unique().to_list() for name in ("row", "column"))
    across = [place for place in places if letters(place) in {column for _, column in used}] or [anchor["column"]]
    numbers, kept = _nearest(numbers, wanted, _ROWS), _nearest(places, across, _COLUMNS)
    shown = found.filter(pl.col("row").is_in(numbers), pl.col("column").is_in(kept)).to_dicts()
    grid = {(row["row"], row["column"]): row for row in shown}

    def heading(rows: list[dict[str, Any]]) -> str:
        """The labels and the period that these cells share, less those that all cells do."""
        said = [{each.labels[row[f"d{d}"]] for row in rows} for d, each in enumerate(table.dimensions)]
        said = [own for own, each in zip(said, table.dimensions, strict=True) if len(each.labels) > 1]
        return ", ".join(x for own in [*said, {row["period"] for row in rows}] if len(own) == 1 for x in own if x)

    top = [heading([row for row in shown if row["column"] == place]) for place in kept]
    rows = [["", *(text if len(numbers) > 1 or len(kept) > 1 else "" for text in top)]]
    for number in numbers:
        cells_of_row = [grid.get((number, place)) for place in kept]
        texts = [" ".join(filter(None, [as_shown(x), x["flag"]]))[:60] if x else "" for x in cells_of_row]
        rows.append([heading([each for each in cells_of_row if each]), *texts])
    marked = [(y, x) for y, n in enumerate(numbers, 1) for x, at in enumerate(kept, 1) if (n, letters(at)) in used]
    whole = len(shown) == frame.select(pl.len()).collect().item()
    return Excerpt(title=table.name, rows=rows, used=marked, notes=list(series.key.lines[:_NOTES]), whole=whole)
