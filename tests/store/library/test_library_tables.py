import pytest

from dubito import Checker
from dubito.errors import InputError
from dubito.ingest.documents.evidence import find_files, read_document
from dubito.records import Paragraph
from dubito.store.library.folders import Folders

CLAIM = "Italy had 1,200 sheep in 2020."


@pytest.fixture
def coded(tmp_path):
    (tmp_path / "tag17.tsv").write_text("geo\\time\t2019\t2020\nIT\t1000\t1200\nFR\t5\t6\n")
    return tmp_path / "tag17.tsv"


def test_a_table_is_found_behind_prose_and_keeps_its_title_through_a_refresh(store, models, coded):
    folders, checker = Folders(store.library, find_files, read_document), Checker(models=models, store=store)
    talk = [Paragraph(source="talk", paragraph=at, text=f"Shepherd {at} spoke of sheep in Italy.") for at in range(30)]
    store.library.add("talk", "1", lambda: talk)
    assert folders.add([coded], "Sheep").added == 1
    assert checker.check(CLAIM).verdict.label == "true"
    coded.write_text(coded.read_text().replace("1200", "900"))
    assert folders.refresh().updated == 1
    assert checker.check(CLAIM).verdict.label == "false"
    assert folders.remove([coded]) == 1
    assert not store.library.has_tables


def test_a_table_comes_back_whole_and_never_as_prose(store, embedder, coded):
    Folders(store.library, find_files, read_document).add([coded])
    vector = embedder.embed([CLAIM])[0]
    assert store.library.tables(CLAIM, vector, 3) == read_document(coded)
    assert store.library.tables(CLAIM, vector, 3, lambda _: True) == store.library.search(CLAIM, vector, 3) == []


def test_a_new_title_is_a_change_and_a_folder_takes_none(store, coded):
    folders = Folders(store.library, find_files, read_document)
    assert (folders.add([coded]).added, folders.add([coded], "Sheep").updated, folders.add([coded]).unchanged) == (
        1,
        1,
        1,
    )
    with pytest.raises(InputError, match="one file"):
        folders.add([coded.parent], "Sheep")
