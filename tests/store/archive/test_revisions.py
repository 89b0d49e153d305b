"""Imports never overwrite or undo a desk's work, and can be taken back."""

import pytest

from dubito.errors import InputError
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
    assert load(NEW.replace("False", "Half true"), OLD.replace("True", "Mostly true")).updated == 2
    assert ratings(store) == ["Mostly true", "False", "Half true"]


@pytest.mark.parametrize(
    "row",
    [
        "1,Elmet council closed three schools,True,Herald,2023-01-05",
        "1,Elmet council closed three libraries,True,Herald,2024-01-05",
        "1,Elmet council closed three libraries,True,Courier,2023-01-05",
    ],
)
@pytest.mark.parametrize("overwrite", [False, True])
def test_a_check_that_is_only_like_the_one_with_its_number_is_kept_beside_it(store, load, row, overwrite):
    header = "ID,Claim,Verdict,Publisher,Published\n"
    load(f"{header}1,Elmet council closed three libraries,True,Herald,2023-01-05\n")
    first = store.archive.get("1")
    [pair] = load(f"{header}{row}\n", overwrite=overwrite).kept_both
    assert (pair.row, pair.other, list(store.archive.entries())) == ("line 2", first, [first, pair.added])


def test_an_id_that_dubito_made_lets_an_export_be_reworded(store, load):
    load("Claim,Verdict\nTaxs rose.,True\n")
    [entry] = store.archive.entries()
    assert load(f"ID,Claim,Verdict\n{entry.id},Taxes rose.,False\n").updated == 1
    assert [(each.claim, each.rating) for each in store.archive.entries()] == [("Taxes rose.", "False")]


def test_a_row_that_fits_two_entries_fills_in_neither(store, load):
    load("Claim,Verdict,Speaker\nTaxes rose.,False,Ada\nTaxes rose.,False,Bruno\n")
    [skipped] = load("Claim,Verdict,Link\nTaxes rose.,False,https://example.org/a\n").skipped
    assert "several entries" in skipped.cause
    assert [entry.url for entry in store.archive.entries()] == [None, None]


def test_a_row_that_is_in_the_archive_already_corrects_no_other_entry(store, load):
    load("ID,Claim,Verdict,Speaker\n1,Taxes rose.,True,Ada\n")
    sheet = "Claim,Verdict\nTaxes rose.,True\nTaxes rose.,False\n"
    assert (load(sheet).added, load(sheet).unchanged, ratings(store)) == (1, 2, ["True", "False"])


def test_overwriting_a_corrected_date_drops_neither_of_two_checks(store, load):
    sheet = "Claim,Published\nTaxes rose.,2023-01-05\n"
    load(sheet)
    store.archive.add([each.model_copy(update={"review_date": None}) for each in store.archive.entries()])
    load(f"{sheet}Taxes rose.,2024-01-05\n", overwrite=True)
    assert [entry.review_date.year for entry in store.archive.entries()] == [2023, 2024]


def test_rows_meet_across_the_batches_of_a_long_file(store, load, monkeypatch):
    monkeypatch.setattr("dubito.store.archive.reconciling.batched", lambda rows: ([row] for row in rows))
    summary = load("Claim,Verdict,Speaker\nTaxes rose.,False,\nTaxes rose.,False,Ada\nTaxes rose.,True,Ada\n")
    assert (summary.repeated, len(summary.conflicts), ratings(store)) == (1, 1, ["False", "True"])


def test_an_edit_made_while_an_import_embeds_is_not_overwritten(store, load, embedder, monkeypatch):
    load(OLD)
    embed, corrected = embedder.embed, store.archive.get("1").model_copy(update={"speaker": "Ada"})
    monkeypatch.setattr(embedder, "embed", lambda texts: store.archive.add([corrected]) and embed(texts))
    with pytest.raises(InputError, match="in the meantime"):
        load(OLD, NEW)
    assert (store.archive.get("1"), store.archive.count()) == (corrected, 2)


def test_a_desks_change_outlives_another_import_and_the_difference_is_told(store, load):
    load(OLD)
    store.archive.add([store.archive.get("1").model_copy(update={"rating": "False", "label": Label.FALSE})])
    store.archive.remove("2")
    corrected, removed = load(OLD).held
    assert (corrected.differences["rating"], removed.differences, ratings(store)) == (("False", "True"), {}, ["False"])
    assert (len(load(OLD.replace("True", "Half true")).held), ratings(store)) == (2, ["False"])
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
