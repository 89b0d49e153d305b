import datetime as dt
from contextlib import closing

import pytest
import sqlalchemy as sa

from dubito.errors import ArchiveError
from dubito.records import Entry, Paragraph
from dubito.store import Store
from dubito.store.databases import snapshot
from dubito.store.move import copy_store
from dubito.store.schema import cases, metadata
from dubito.store.users import Users

SAMPLE = {int: 1, float: 1700000000.123456, str: "è", bool: True, bytes: b"\0\xff"}


def open_case(store):
    row = {column.name: SAMPLE[column.type.python_type] for column in cases.c if column.name != "id"}
    with store.database.write() as connection:
        return connection.execute(cases.insert(), row).inserted_primary_key[0]


def dump(store):
    with store.database.read() as connection:
        rows = {table.name: connection.execute(sa.select(table)).all() for table in metadata.sorted_tables}
    return {
        name: sorted([v.tolist() if hasattr(v, "tolist") else v for v in row] for row in rows[name]) for name in rows
    }


@pytest.fixture
def source(tmp_path, embedder):
    with closing(Store(tmp_path / "source.db", embedder)) as source:
        source.archive.add([Entry(claim="Snow is warm.", claim_date=dt.date(2020, 1, 2)), Entry(claim="Cats bark.")])
        source.library.add("a", "1", lambda: [Paragraph(source="a", paragraph=0, text="Snow is cold.")])
        source.library.change_roots(add=["a"])
        Users(source).add("night-editor", "a long password")
        open_case(source)
        removed = open_case(source)
        with source.database.write() as connection:
            connection.execute(cases.delete().where(cases.c.id == removed))
        yield source


def test_every_table_moves_there_and_back_and_work_goes_on(source, store, embedder, tmp_path):
    before, vector = dump(source), embedder.embed(["Snow"])[0]
    assert copy_store(source.database, store.database)["entries"] == 2
    back = Store(tmp_path / "back.db", embedder)
    copy_store(store.database, back.database)
    assert dump(store) == dump(back) == dump(source) == before
    assert store.archive.search("snow", vector, 1) == source.archive.search("snow", vector, 1)
    assert open_case(store) == open_case(back) == 3
    assert store.archive.add([Entry(claim="Rain is dry.")]).added == 1


def test_a_move_needs_a_source_and_an_empty_target(source, store):
    with pytest.raises(ArchiveError, match="no archive"):
        copy_store(store.database, source.database)
    store.archive.add([Entry(claim="Rain is dry.")])
    for target in (store, source):
        with pytest.raises(ArchiveError, match="in use already"):
            copy_store(source.database, target.database)
    assert store.archive.count() == 1


def test_a_snapshot_searches_alike_and_holds_no_users(source, embedder):
    image, vector = snapshot.portable(source.database), embedder.embed(["Snow"])[0]
    copy = Store(snapshot.Snapshot(image), embedder)
    assert copy.archive.search("snow", vector, 2) == source.archive.search("snow", vector, 2)
    assert copy.library.search("snow", vector, 1) == source.library.paragraphs("a")
    assert b"night-editor" not in image


def test_a_store_too_large_to_send_points_to_postgres(source, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_SNAPSHOT_BYTES", 1000)
    with pytest.raises(ArchiveError, match="archive move"):
        snapshot.portable(source.database)
