import os
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from dubito.errors import ArchiveError
from dubito.records import Entry
from dubito.store import Store, migrations
from dubito.store.move import copy_store
from dubito.store.schema import metadata

ENTRY = Entry(id="1", claim="Snow is warm.")


def refusal(location, embedder):
    """The one message that reading and writing both give."""
    messages = set()
    for use in (lambda store: store.archive.count(), lambda store: store.archive.add([ENTRY])):
        with pytest.raises(ArchiveError) as caught, closing(Store(location, embedder)) as store:
            use(store)
        messages.add(str(caught.value))
    (message,) = messages
    assert "\n" not in message
    return message


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("data", [b"\n", b"claim,rating\n", b"claim,rating\n" * 500])
def test_a_text_file_is_no_archive(tmp_path, embedder, data):
    (tmp_path / "checks.csv").write_bytes(data)
    assert "not a Dubito archive" in refusal(tmp_path / "checks.csv", embedder)
    assert contents(tmp_path) == {tmp_path / "checks.csv": data}


@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_another_programs_database_is_left_alone(tmp_path, embedder, mode):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.executescript(f"PRAGMA journal_mode={mode}; CREATE TABLE alembic_version (version_num)")
    before = contents(tmp_path)
    assert "not a Dubito archive" in refusal(tmp_path / "other.db", embedder)
    assert contents(tmp_path) == before


def test_paths_that_cannot_hold_an_archive(tmp_path, embedder):
    (tmp_path / "file").touch()
    assert "is a folder" in refusal(tmp_path, embedder)
    assert "Not a directory" in refusal(tmp_path / "file" / "a.db", embedder)
    assert "cannot be a mysql:// address" in refusal("mysql://me:hush@localhost/x", embedder)


def test_an_empty_file_is_an_empty_archive(tmp_path, embedder):
    (tmp_path / "a.db").touch()
    store = Store(tmp_path / "a.db", embedder)
    assert not store.exists
    assert store.archive.add([ENTRY]).added == 1


def test_a_file_cut_short_is_reported(tmp_path, embedder):
    with closing(Store(tmp_path / "a.db", embedder)) as store:
        store.archive.add([ENTRY])
    os.truncate(tmp_path / "a.db", 5000)
    assert "backup" in refusal(tmp_path / "a.db", embedder)


def test_a_newer_schema_is_refused(store, location, embedder):
    with store.database.write() as connection:
        connection.exec_driver_sql("UPDATE dubito_version SET version_num = '9999'")
    assert "newer Dubito" in refusal(location, embedder)


@pytest.mark.filterwarnings("ignore:Did not recognize type .vector.")
def test_the_migrations_build_the_tables_that_the_code_uses(store):
    store.database.create()
    with store.database.engine.connect() as connection:
        options = {"version_table": migrations.VERSION_TABLE, "compare_type": connection.dialect.name == "sqlite"}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []


def test_a_store_of_the_first_schema_is_migrated_with_its_entries(location, embedder, monkeypatch):
    with monkeypatch.context() as first_release, closing(Store(location, embedder)) as old:
        upgrade = migrations.upgrade
        first_release.setattr(migrations, "upgrade", lambda connection: upgrade(connection, "0001"))
        with old.database.write() as connection:
            connection.execute(metadata.tables["entries"].insert(), ENTRY.model_dump() | {"number": 1})
    with closing(Store(location, embedder)) as store:
        assert list(store.archive.entries()) == [ENTRY]
        with store.database.read() as connection:
            assert {table.name for table in metadata.sorted_tables} <= set(sa.inspect(connection).get_table_names())


def test_an_earlier_store_is_read_as_it_is_and_migrated_by_the_first_write(location, embedder, monkeypatch, tmp_path):
    def version(store):
        with store.database.engine.connect() as connection:
            return migrations.version(connection)

    with monkeypatch.context() as earlier, closing(Store(location, embedder)) as old:
        upgrade = migrations.upgrade
        earlier.setattr(migrations, "upgrade", lambda connection: upgrade(connection, "0004"))
        old.archive.add([ENTRY])
    with closing(Store(location, embedder)) as reader, closing(Store(location, embedder)) as writer:
        assert [hit.entry for hit in reader.archive.search("snow", embedder.embed(["Snow"])[0], 1)] == [ENTRY]
        assert copy_store(reader.database, Store(tmp_path / "moved.db", embedder).database)["entries"] == 1
        with pytest.raises(ArchiveError, match="in use already"):
            copy_store(Store(tmp_path / "moved.db", embedder).database, writer.database)
        assert version(reader) == "0004"
        writer.archive.add([Entry(claim="Rain is dry.")])
        assert (version(reader), reader.archive.count()) == (migrations.versions()[-1], 2)


def test_a_current_store_opens_without_alembic(tmp_path, embedder):
    Store(tmp_path / "a.db", embedder).archive.add([ENTRY])
    script = (
        "import sys, dubito.store as s; print(s.Store(sys.argv[1], None).archive.count(), 'alembic' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.db"], text=True) == "1 False\n"


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://me:hush@127.0.0.1:{port}/desk", "server is running"),
        ("postgres://me@127.0.0.1:{port}/desk?password=hush", "server is running"),
        ("postgresql://me:a@hush@127.0.0.1:{port}/desk", "%40"),
        ("postgresql://me:hush/desk", "%40"),
        ("postgresql:/me:hush@127.0.0.1:{port}/desk", "postgresql://USER"),
    ],
)
def test_a_server_that_is_down_or_a_bad_url_never_shows_the_password(embedder, url, cause):
    pytest.importorskip("psycopg")
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        message = refusal(url.format(port=unanswered.getsockname()[1]), embedder)
    assert cause in message
    assert "hush" not in message


def test_the_missing_extra_is_named(embedder, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "[postgres]" in refusal("postgresql://127.0.0.1:1/desk", embedder)


def test_what_the_server_refuses(postgres, embedder):
    url = sa.make_url(postgres)
    assert "authentication failed" in refusal(url.set(password="hush").render_as_string(False), embedder)
    assert "does not exist" in refusal(url.set(database="absent").render_as_string(False), embedder)
    with closing(Store(postgres, embedder)) as store, store.database.engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE invoices (id int)")
    message = refusal(postgres, embedder)
    assert "another program's tables" in message
    assert url.password not in message
