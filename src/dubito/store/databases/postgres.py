"""A store in a PostgreSQL database with pgvector."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from dubito.errors import ArchiveError
from dubito.models.protocols import Floats
from dubito.store import migrations
from dubito.store.batching import BATCH
from dubito.store.databases.columns import Vector, pgvector_bytes
from dubito.store.databases.database import Database
from dubito.store.databases.sqlite import Sqlite
from dubito.store.schema import IndexTables, State

GRAPH_FROM = 20_000  # Fewer vectors are scanned, which is exact and quick enough.
_GRAPH_MAX_DIMENSIONS = 4000
_GRAPH_BREADTH = 300
_ANALYSE_FROM = 1000
_WRITE_LOCK = int.from_bytes(b"dubito")
_OLDEST_PGVECTOR = [0, 8]


class Postgres(Database):
    """Vectors are searched through an HNSW graph over half-precision copies."""

    def __init__(self, location: str) -> None:
        self.location = location
        self._url = url = _parse(location)
        super().__init__(str(sa.URL.create("postgresql", url.username, None, url.host, url.port, url.database)))

    def append(self, connection: sa.Connection, table: sa.Table, rows: Iterable[Sequence[Any]]) -> None:
        """A binary COPY."""
        import psycopg

        types = [{"INTEGER": "int4", "TEXT": "text"}.get(str(column.type), "bytea") for column in table.c]
        if types[-1] == "bytea":
            rows = ((*row[:-1], pgvector_bytes(row[-1])) for row in rows)
        driver: Any = connection.connection.driver_connection
        try:
            with driver.cursor() as cursor, cursor.copy(f"COPY {table.name} FROM STDIN (FORMAT BINARY)") as copy:
                copy.set_types(types)
                for row in rows:
                    copy.write_row(row)
        except psycopg.Error as error:
            raise self._explain(error) from None

    def nearest(self, connection: sa.Connection, items: sa.Table, state: State, vector: Floats, k: int) -> list[int]:
        """Twice `k` items, since half precision can swap close neighbours."""
        kind = "vector"
        if _wants_graph(state):
            kind = f"halfvec({state.dimensions})"
            # Without an iterative scan, removed rows and a large k would leave the answer short.
            connection.exec_driver_sql(
                f"SET LOCAL hnsw.ef_search = {_GRAPH_BREADTH}; SET LOCAL hnsw.iterative_scan = relaxed_order; "
                "SET LOCAL enable_seqscan = off"  # The planner does not know what converting every vector costs.
            )
        query = f"SELECT number FROM {items.name} ORDER BY vector::{kind} <#> CAST(:vector AS {kind}) LIMIT :limit"
        return list(connection.scalars(sa.text(query), {"vector": str(vector.tolist()), "limit": 2 * k}))

    def tune(self, connection: sa.Connection, tables: IndexTables, state: State, written: int) -> None:
        """Build the graph once it pays, after the rows are in: that is several times faster than row by row."""
        items = tables.items.name
        if _wants_graph(state):
            if connection.scalar(sa.select(sa.func.to_regclass(f"{items}_graph"))) is None:
                connection.exec_driver_sql(
                    f"CREATE INDEX {items}_graph ON {items} "
                    f"USING hnsw ((vector::halfvec({state.dimensions})) halfvec_ip_ops)"
                )
        elif not state.size:
            connection.exec_driver_sql(f"DROP INDEX IF EXISTS {items}_graph")  # The next vectors may be longer.
        if written >= _ANALYSE_FROM:
            connection.exec_driver_sql(f"ANALYZE {', '.join(table.name for table in tables.all)}")

    def last_issued(self, connection: sa.Connection, table: sa.Table) -> int:
        """From the table's sequence."""
        return connection.scalar(sa.select(sa.func.pg_sequence_last_value(_sequence(table)))) or 0

    def skip_to(self, connection: sa.Connection, table: sa.Table, issued: int) -> None:
        """In the table's sequence."""
        if issued:
            connection.execute(sa.select(sa.func.setval(_sequence(table), issued)))

    def scrub(self, tables: Sequence[sa.Table]) -> None:
        """The server's own log and its backups are out of reach."""
        with self._explaining(), self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql(f"VACUUM FULL {', '.join(table.name for table in tables)}")

    def _copy(self, connection: sa.Connection, path: Path) -> Database:
        copy, old = Sqlite(path), sa.MetaData()
        with copy._explaining(), copy.engine.begin() as writing:
            migrations.upgrade(writing, migrations.version(connection))
            old.reflect(writing, only=lambda name, _: name != migrations.VERSION_TABLE)
            for table in old.sorted_tables:
                if table.name.endswith("_items"):
                    table.c.vector.type = Vector
                for batch in connection.execute(sa.select(table).execution_options(yield_per=BATCH)).partitions():
                    writing.execute(table.insert(), [row._asdict() for row in batch])
                if table.autoincrement_column is not None and (issued := self.last_issued(connection, table)):
                    copy.skip_to(writing, table, issued)
        return copy

    def _make_engine(self) -> sa.Engine:
        try:
            return sa.create_engine(
                self._url,
                pool_pre_ping=True,
                max_overflow=20,
                pool_timeout=300,
                # A plan made once for any words would be wrong for most: some are a thousand times commoner.
                connect_args={"prepare_threshold": None, "client_encoding": "utf8"},
            )
        except ImportError:
            raise ArchiveError(
                "PostgreSQL needs an extra. In Dubito's folder, run: pip install '.[postgres]'."
            ) from None

    def _absent(self) -> bool:
        return False

    def _prepare(self) -> None:
        with self.engine.connect() as connection:
            self._begin_writing(connection)
            if connection.scalar(sa.text("SHOW server_encoding")) != "UTF8":
                raise ArchiveError(
                    f"{self.name} is not in UTF-8. Make a database with `createdb -E UTF8 -T template0`."
                )
            try:
                connection.exec_driver_sql("CREATE EXTENSION IF NOT EXISTS vector")
            except sa.exc.DBAPIError as error:
                raise ArchiveError(
                    f"Cannot turn on pgvector in {self.name} ({_cause(error.orig or error)}). Install it on the "
                    "server, and have an administrator run CREATE EXTENSION vector in this database."
                ) from None
            version = str(connection.scalar(sa.text("SELECT extversion FROM pg_extension WHERE extname = 'vector'")))
            if [int(part) for part in version.split(".")[:2]] < _OLDEST_PGVECTOR:
                raise ArchiveError(f"{self.name} has pgvector {version}. Upgrade it to 0.8 or later.")
            connection.commit()

    def _begin_reading(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off")

    def _begin_writing(self, connection: sa.Connection) -> None:
        # At a stricter level, the snapshot would date from before the wait for the lock.
        connection.exec_driver_sql(
            f"SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
        )

    def _foreign(self) -> ArchiveError:
        return ArchiveError(f"{self.name} holds another program's tables. Give Dubito an empty database of its own.")

    def _explain(self, error: BaseException) -> ArchiveError:
        return ArchiveError(
            f"Cannot use the archive {self.name} ({_cause(error)}). Check that the server is running, "
            "that the database exists, and the user's name, password and rights."
        )


def _cause(error: BaseException) -> str:
    return " ".join(str(error).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").split())


def _wants_graph(state: State) -> bool:
    return state.size >= GRAPH_FROM and state.dimensions <= _GRAPH_MAX_DIMENSIONS


def _sequence(table: sa.Table) -> sa.ColumnElement[str]:
    return sa.func.pg_get_serial_sequence(table.name, table.primary_key.columns[0].name)


def _parse(location: str) -> sa.URL:
    try:
        url = sa.make_url(location)
        # An unescaped @ or / would put part of the password where a host or database name is shown.
        if "@" not in f"{url.host}{url.database}":
            return url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query})
    except (sa.exc.ArgumentError, ValueError):
        pass
    raise ArchiveError(
        "The PostgreSQL URL cannot be read. Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "with %40 for an @ and %2F for a / in the password."
    )
