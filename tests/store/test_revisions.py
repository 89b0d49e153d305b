"""Imports never overwrite or undo a desk's work, and can be taken back."""

import pytest

from dubito.ingest.lists.entries import import_files
from dubito.records import Label

OLD = "ID,Claim,Verdict\n1,The Oakham bypass opened in 2011.,True\n2,Oakham zoo lost three penguins in 2020.,False\n"
NEW = "ID,Claim,Verdict\n1,Pinewood airport handled 4 million passengers in 2023.,False\n"


@pytest.fixture
def load(store, tmp_path):
    def run(*sheets, **options):
        for number, sheet in enumerate(sheets):
            (tmp_path / f"{number}.csv").write_text(sheet)
        return import_files(store.archive, [tmp_path / f"{n}.csv" for n in range(len(sheets))], **options)

    return run


def ratings(store):
    return [entry.rating for entry in store.archive.entries()]


@pytest.mark.parametrize("together", [True, False])
def test_the_same_id_on_another_claim_is_another_entry_and_each_can_be_corrected(store, load, together):
    for sheets in [(OLD, NEW)] if together else [(OLD,), (NEW,)]:
        load(*sheets)
    assert ratings(store) == ["True", "False", "False"]
    assert load(NEW, OLD).unchanged == 3
    assert load(NEW.replace("4 m", "5 m").replace("False", "Half true"), OLD.replace("2011", "2012")).updated == 2
    assert ratings(store) == ["True", "False", "Half true"]


def test_a_desks_change_outlives_another_import_and_the_difference_is_told(store, load):
    load(OLD)
    store.archive.add([store.archive.get("1").model_copy(update={"rating": "False", "label": Label.FALSE})])
    store.archive.remove("2")
    corrected, removed = load(OLD).held
    assert (corrected.differences["rating"], removed.differences, ratings(store)) == (("False", "True"), {}, ["False"])
    assert load(OLD.replace("True", "Half true")).updated == 1
    load(OLD, overwrite=True)
    assert ratings(store) == ["True", "False"]


def test_an_undo_restores_what_was_there_and_spares_later_changes(store, load):
    load(OLD)
    second = load(OLD.replace("True", "Half true").replace("False", "Mostly false"), NEW).revision
    store.archive.add([store.archive.get("2").model_copy(update={"title": "Penguins"})])
    assert store.archive.undo(second) == (2, ["2"])
    assert ratings(store) == ["True", "Mostly false"]
    assert load(NEW).added == 1


def test_a_row_read_with_more_columns_leaves_no_twin(store, load):
    load("Claim,Outcome given,Who\nTaxes rose.,False,Ada\n")
    summary = load("Claim,Verdict,Speaker\nTaxes rose.,False,Ada\n")
    assert (summary.added, summary.updated, ratings(store)) == (0, 1, ["False"])
    assert load("Claim,Verdict,Speaker\nTaxes rose.,False,Bruno\n").added == 1


def test_rows_that_disagree_are_both_kept_and_reported(store, load):
    sheet = "Claim,Verdict\nThe Elm tunnel is 3 km long.,True\nThe Elm tunnel is 3 km long.,False\n"
    [conflict] = load(sheet).conflicts
    assert (conflict.row, load(sheet).unchanged, ratings(store)) == ("line 3", 2, ["True", "False"])


def test_a_removal_is_all_or_nothing(store, load):
    load(OLD)
    assert (store.archive.remove("1", "none"), store.archive.count()) == (False, 2)
    assert (store.archive.remove("1", "2"), store.archive.count()) == (True, 0)
    assert store.archive.undo(store.archive.revisions.latest()) == (2, [])
