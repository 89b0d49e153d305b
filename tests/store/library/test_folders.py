import shutil

import pytest

from dubito.errors import InputError
from dubito.ingest.documents.evidence import find_files, read_document
from dubito.store.library.folders import Changes, Folders


@pytest.fixture
def folders(store):
    return Folders(store.library, find_files, read_document)


@pytest.fixture
def desk(tmp_path):
    folder = tmp_path / "desk"
    (folder / "old").mkdir(parents=True)
    for name, text in {"a.txt": "Trains were late.", "b.md": "Buses were early.", "old/c.txt": "It rained."}.items():
        (folder / name).write_text(text)
    return folder


def names(folders):
    return [source.rpartition("/")[2] for source in folders.library.sources()]


def test_a_refresh_follows_the_folder(folders, desk, embedder):
    assert folders.add([desk]) == Changes(added=3)
    (desk / "a.txt").write_text("Trains were on time.")
    (desk / "b.md").touch()
    (desk / "d.txt").write_text("It snowed.")
    shutil.rmtree(desk / "old")
    embedder.texts.clear()
    assert folders.refresh() == Changes(added=1, updated=1, unchanged=1, removed=1)
    assert embedder.texts == ["Trains were on time.", "It snowed."]
    assert names(folders) == ["a.txt", "b.md", "d.txt"]


def test_a_file_is_one_document_however_it_is_named(folders, desk, monkeypatch):
    monkeypatch.chdir(desk / "old")
    folders.add([desk])
    assert folders.add([desk.relative_to(desk) / ".." / "a.txt", desk / "old"]) == Changes(unchanged=2)
    assert folders.refresh() == Changes(unchanged=3)


def test_an_unreadable_file_is_named_and_its_old_text_goes(folders, desk):
    folders.add([desk])
    (desk / "a.txt").write_bytes(b"")
    changes = folders.refresh()
    assert (changes.unchanged, changes.removed) == (2, 1)
    assert ["a.txt" in message for message in changes.skipped] == [True]


def test_nothing_readable_is_an_error_that_creates_nothing(folders, store, desk):
    (desk / "empty.txt").touch()
    (desk / "bare").mkdir()
    for paths in ([desk / "empty.txt"], [desk / "bare"], [desk, desk / "absent"]):
        with pytest.raises(InputError, match=paths[-1].name):
            folders.add(paths)
    assert not store.exists


def test_a_deleted_file_goes_but_a_folder_that_is_away_is_kept(folders, desk):
    folders.add([desk / "a.txt", desk / "old"])
    (desk / "a.txt").unlink()
    shutil.rmtree(desk / "old")
    changes = folders.refresh()
    assert (changes.removed, names(folders)) == (1, ["c.txt"])
    assert ["old is not there" in message for message in changes.skipped] == [True]
    assert folders.remove([desk / "old"]) == 1
    assert folders.refresh() == Changes()


def test_removing_a_folder_spares_one_whose_name_starts_alike(folders, desk):
    shutil.copytree(desk / "old", desk / "older")
    folders.add([desk / "old", desk / "older"])
    with pytest.raises(InputError, match="not in the library"):
        folders.remove([desk / "old", desk / "a.txt"])
    assert folders.remove([desk / "old"]) == 1
    assert folders.refresh() == Changes(unchanged=1)


def test_a_better_reader_reads_an_unchanged_file_again(store, tmp_path):
    (tmp_path / "a.txt").write_text("Taxes rose.")
    old, new = (Folders(store.library, find_files, read_document, version) for version in (1, 2))
    old.add([tmp_path / "a.txt"])
    assert (old.refresh().updated, new.refresh().updated, new.refresh().updated) == (0, 1, 0)
