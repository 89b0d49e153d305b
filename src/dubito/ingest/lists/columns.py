"""Which column holds which field."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from dubito.errors import InputError
from dubito.ingest.lists.rows import Row, as_text, plain
from dubito.lexicon import LANGUAGES, lexicon

LISTS = ("evidence", "questions")
Layout = dict[str, list[int]]


def _key(name: str) -> str:
    return plain(name).replace(" ", "")


@cache
def _usual() -> dict[str, list[str]]:
    """Names by field. Each language's likeliest name comes before any language's second."""
    tables = [lexicon("columns", language)["fields"] for language in LANGUAGES]
    ranked = {field: sorted(pair for table in tables for pair in enumerate(table[field])) for field in tables[0]}
    return {field: [_key(name) for _, name in pairs] for field, pairs in ranked.items()}


def parse_columns(options: Iterable[str]) -> dict[str, str]:
    """`--column FIELD=NAME` options as a mapping."""
    pairs = [option.partition("=") for option in options]
    for field, sign, _ in pairs:
        if not sign:
            raise InputError(f"--column {field} names no column. Write FIELD=NAME, as in claim=Quote.")
    return {field.strip().lower(): name for field, _, name in pairs}


class Columns:
    """The usual names, with the user's `{field: column}` on top. An empty column name turns a field off."""

    def __init__(self, own: Mapping[str, str] | None = None) -> None:
        self.own = {"claim_date" if field == "date" else field: name for field, name in (own or {}).items()}
        if unknown := self.own.keys() - _usual().keys():
            raise InputError(f"There is no field '{min(unknown)}'. Choose from {', '.join(_usual())}.")
        self._layouts: dict[tuple[str, ...], Layout] = {}
        self.header: Sequence[str] = ()
        """The last header that was read under, or that was found to lack the claim."""

    def layout(self, header: Sequence[str]) -> Layout:
        """The places of the fields that a header has."""
        names = tuple(header)
        if names not in self._layouts:
            self._layouts[names] = self._find(names)
        return self._layouts[names]

    def _find(self, header: tuple[str, ...]) -> Layout:
        keys = [_key(name[:200]) or name.strip() for name in header]
        layout: Layout = {}
        for field, name in self.own.items():
            if name.strip() and (key := _key(name) or name.strip()) in keys:
                layout[field] = [keys.index(key)]
        taken = {place for places in layout.values() for place in places}
        # "Date (dd/mm/yyyy)" is the date.
        free = {i: _key(re.sub(r"\(.*\)\s*$", "", name[:200])) for i, name in enumerate(header) if i not in taken}
        for field in [field for field in _usual() if field not in self.own]:
            if places := _places(field, free):
                layout[field] = places
        # CheckThat! leaves its ids unnamed. Elsewhere such a column counts rows, and would make two files collide.
        if keys[:1] == [""] and {"vclaim", "tweetcontent"} & set(keys):
            layout.setdefault("id", [0])
        return layout

    def missing(self, header: Sequence[str]) -> list[str]:
        """The columns that the user named and the header lacks."""
        return [name for field, name in self.own.items() if name.strip() and field not in self.layout(header)]

    def row(self, place: str, header: Sequence[str], cells: Sequence[Any]) -> Row:
        """Cells under their fields."""
        layout, self.header = self.layout(header), header
        values = {
            field: cells[places[0]] if len(places) == 1 else [cells[i] for i in places if as_text(cells[i]).strip()]
            for field, places in layout.items()
        }
        read = {place for places in layout.values() for place in places}
        return Row(place, values, unread=tuple(name for i, name in enumerate(header) if name and i not in read))


def _places(field: str, keys: Mapping[int, str]) -> list[int]:
    """The likeliest column for a field, or all of `evidence_1`, `evidence_2`... for a list."""
    if field in LISTS:
        return [i for i, key in keys.items() if key.rstrip("0123456789") in _usual()[field]]
    return [i for name in _usual()[field] for i, key in keys.items() if key == name][:1]
