"""Tables from the World Bank's World Development Indicators, through version 2 of its API."""

import datetime as dt
import json
import re
from collections.abc import Iterator
from typing import Any

from dubito.ingest.fetch import FetchError
from dubito.ingest.lists.rows import as_text
from dubito.ingest.sources.catalogues import nearest
from dubito.ingest.sources.service import Service, objects
from dubito.models.protocols import Embedder
from dubito.records.tables import Table
from dubito.settings.desk import SourceSettings

_QUERY = {"format": "json", "source": "2", "per_page": "20000"}
_MOST_PAGES = 10


def _page(body: bytes) -> tuple[int, list[dict[str, Any]]]:
    """The number of pages, and this one's rows. An error comes as a 200 reply that has a message and no rows."""
    try:
        about, *rows = json.loads(body)
        if "message" not in about:
            return int(about["pages"]), objects(rows[0])
    except (ValueError, TypeError, LookupError, RecursionError, OverflowError):
        raise FetchError("its reply is not the JSON expected") from None
    raise FetchError("its reply is an error")


class WorldBank:
    """An indicator is fetched whole, every country and year, so that ranks and records can be computed."""

    def __init__(self, settings: SourceSettings) -> None:
        self._url, self._service = settings.worldbank_url.rstrip("/"), Service(settings)

    def tables(self, topic: str, embedder: Embedder) -> Iterator[Table]:
        """The indicators nearest to a topic."""
        listed = {as_text(row.get("id")): as_text(row.get("name")) for row in self._rows("indicator")[0]}
        names = {code: name for code, name in listed.items() if name and re.fullmatch(r"\w[\w.-]*", code)}
        for code in nearest(topic, names, embedder):
            yield from self._table(code, names[code])

    def _rows(self, path: str) -> tuple[list[dict[str, Any]], dt.date]:
        found: list[dict[str, Any]] = []
        for page in range(1, _MOST_PAGES + 1):
            (pages, rows), day = self._service.dated(f"{self._url}/{path}", _QUERY | {"page": str(page)}, _page)
            found += rows
            if page >= pages:
                return found, day
        raise FetchError(f"its reply runs to more than {_MOST_PAGES} pages")

    def _table(self, code: str, name: str) -> Iterator[Table]:
        import polars as pl

        from dubito.tables.arithmetic.calendar import split_period
        from dubito.tables.grids.building import assemble

        path = f"country/all/indicator/{code}"
        rows, day = self._rows(path)
        cells = [
            {
                "indicator": name,
                "country": as_text(country.get("value")),
                "code": as_text(row.get("countryiso3code") or country.get("id")),
                "period": split_period(as_text(row.get("date")))[0],
                "value": float(row["value"]),
                "flag": as_text(row.get("obs_status")),
                "row": place,
                "column": 0,
            }
            for place, row in enumerate(rows, 1)
            if isinstance(row.get("value"), int | float) and isinstance(country := row.get("country"), dict)
        ]
        if cells:
            names = {"indicator": "Indicator", "country": "Country", "code": "Country code"}
            source = f"{self._url}/{path}?format=json&source=2&per_page={_QUERY['per_page']}"
            frame = pl.DataFrame(cells).filter(pl.col("value").is_finite())
            yield assemble(frame, names, source=source, title=name, around=["World Bank"], retrieved=day)
