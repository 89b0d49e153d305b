import pytest

from dubito.ingest.documents.evidence import read_document
from dubito.records.tables import Table
from dubito.tables.arithmetic.series import Series, select


@pytest.fixture
def tables(tmp_path):
    """Save content under a name, unless it is there already, and read its tables."""

    def read(name, content=None):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [each for each in read_document(tmp_path / name) if isinstance(each, Table)]

    return read


@pytest.fixture
def cells():
    """A table's cells by their labels and period, as in "Brill, Arrivals, 2019"."""

    def listed(table):
        rows = select(table, {}).collect().to_dicts()
        series = [
            Series(table, at) for at in {tuple(row[f"d{d}"] for d in range(len(table.dimensions))) for row in rows}
        ]
        return {
            ", ".join(filter(None, [*each.labels, period])): point.cells[0]
            for each in series
            for period, point in each.line.points.items()
        }

    return listed


@pytest.fixture
def values(tables, cells):
    def read(name, content=None):
        [table] = tables(name, content)
        return {key: cell.value for key, cell in cells(table).items()}

    return read
