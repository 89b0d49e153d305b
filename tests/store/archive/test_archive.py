import datetime as dt

import pytest
from pydantic import ValidationError

from dubito.errors import ArchiveError, InputError
from dubito.records import Entry, Label
from dubito.store import ImportCounts, Store

BRIDGE = Entry(
    id="bridge",
    claim="The harbour bridge cost 40 million euros.",
    rating="Falso",
    title="No, the viaduct was cheaper",
    url="https://example.org/bridge",
    publisher="Desk",
    speaker="The mayor",
    claim_date=dt.date(2021, 3, 4),
    review_date=dt.date(2021, 3, 9),
    language="en",
    label=Label.FALSE,
)
CATS = Entry(id="cats", claim="Cats can spread influenza.", rating="Satire", publisher="Desk")
JOBS = Entry(id="jobs", claim="La disoccupazione è scesa.", rating="Vero", label=Label.TRUE, language="it")


def changed(entry, **fields):
    return entry.model_copy(update=fields)


def ids(entries):
    return [entry.id for entry in entries]


def test_a_store_that_does_not_exist_reads_as_empty_and_is_not_created(store, embedder, tmp_path):
    archive, vector = store.archive, embedder.embed(["x"])[0]
    assert archive.count() == archive.stats()["entries"] == 0
    assert list(archive.entries()) == archive.browse("x") == archive.search("x", vector, 3) == []
    assert list(store.library.sources()) == store.library.search("x", vector, 3) == []
    assert archive.get("x") is None
    assert not archive.remove("x")
    assert archive.add([BRIDGE], dry_run=True) == ImportCounts(added=1)
    assert not store.exists
    assert not list(tmp_path.iterdir())


def test_entries_come_back_as_they_went_in(store, location, embedder):
    assert store.archive.add(iter([JOBS, BRIDGE, CATS])) == ImportCounts(added=3)
    store.close()
    again = Store(location, embedder).archive
    assert list(again.entries()) == [JOBS, BRIDGE, CATS]
    assert again.get("bridge") == BRIDGE


def test_only_new_wording_is_embedded(store, embedder):
    store.archive.add([BRIDGE, CATS, JOBS])
    embedder.texts.clear()
    assert store.archive.add([BRIDGE, CATS, JOBS]) == ImportCounts(unchanged=3)
    corrections = [changed(BRIDGE, rating="Vero"), changed(CATS, title="Felines"), changed(JOBS, claim="Piove.")]
    assert store.archive.add(corrections, dry_run=True) == ImportCounts(updated=3)
    assert (embedder.texts, store.archive.get("bridge")) == ([], BRIDGE)
    assert store.archive.add(corrections) == ImportCounts(updated=3)
    assert embedder.texts == ["Piove."]
    assert list(store.archive.entries()) == corrections


def test_search_follows_corrections_and_removals_made_by_another_process(store, location, embedder):
    def nearest(text):
        hit = store.archive.nearest(embedder.embed([text])[0], 1)[0]
        return hit.entry.id, round(hit.cosine, 4)

    other = Store(location, embedder).archive
    other.add([BRIDGE, CATS])
    assert nearest(CATS.claim) == ("cats", 1)
    other.add([JOBS])
    assert nearest(JOBS.claim) == ("jobs", 1)
    other.add([changed(CATS, claim="Snow is warm."), changed(BRIDGE, title="Overpass")])
    assert (nearest("Snow is warm."), nearest(BRIDGE.claim)) == (("cats", 1), ("bridge", 1))
    assert ids(store.archive.browse("overpass")) == ["bridge"]
    assert store.archive.browse("influenza") == store.archive.browse("viaduct") == []
    assert other.remove("cats")
    assert nearest("Snow is warm.")[0] != "cats"
    assert store.archive.count() == 2


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ({"id": "1"}, {"id": "1", "claim": "Reworded.", "url": "https://example.org/b"}, True),
        ({"id": "1"}, {"id": "2"}, False),
        ({"url": "u", "publisher": "A"}, {"url": "u", "publisher": "B"}, True),
        ({"url": "u"}, {"url": "u", "claim": "Another claim on the page."}, False),
        ({"url": "u", "claim": "È  vero"}, {"url": "u", "claim": "E\u0300 vero "}, True),
        ({"publisher": "A"}, {"publisher": "B"}, False),
        ({"speaker": "A"}, {"speaker": "B"}, False),
        ({"claim_date": "2020-01-01"}, {"claim_date": "2020-01-01", "review_date": "2020-02-02"}, True),
        ({"review_date": "2020-01-01"}, {"review_date": "2023-01-01"}, False),
    ],
)
def test_identity(first, second, same):
    one, other = Entry(**{"claim": "A claim.", "rating": "True"} | first), Entry(**{"claim": "A claim."} | second)
    assert (one.identity == other.identity) is same


def test_made_ids_never_change():
    assert Entry(claim="covid-19 don't").identity == "ee1ab5956b9458447631"


def test_an_id_too_long_to_index_is_refused():
    with pytest.raises(ValidationError, match="Shorten it"):
        Entry(id="é" * 1001, claim="A claim.")


def test_an_export_with_made_ids_and_its_source_are_the_same_entries(store):
    source = [changed(BRIDGE, id=None), changed(CATS, id=None)]
    store.archive.add(source)
    assert store.archive.add(list(store.archive.entries())) == store.archive.add(source) == ImportCounts(unchanged=2)


def test_of_an_entry_given_twice_the_last_is_kept_every_time(store):
    twice = [BRIDGE, changed(BRIDGE, rating="Vero")]
    assert store.archive.add(twice) == ImportCounts(added=1, unchanged=1, repeated=1)
    assert store.archive.add(twice) == ImportCounts(unchanged=2, repeated=1)
    assert store.archive.get("bridge").rating == "Vero"


def test_input_that_fails_half_way_changes_and_embeds_nothing(store, embedder):
    def entries():
        yield BRIDGE
        raise InputError("cut short")

    with pytest.raises(InputError, match="cut short"):
        store.archive.add(entries())
    assert (store.exists, embedder.texts) == (False, [])


def test_nul_is_stored_alike_on_both_databases(store):
    entry = Entry(id="a\0", claim="Before\0after")
    store.archive.add([entry])
    assert store.archive.get("a\0").claim == "Before\ufffdafter"
    assert store.archive.add([entry]) == ImportCounts(unchanged=1)


def test_browse(store):
    store.archive.add([BRIDGE, CATS, JOBS])
    assert ids(store.archive.browse()) == ["jobs", "cats", "bridge"]
    assert ids(store.archive.browse("", 1, 1)) == ["cats"]
    assert ids(store.archive.browse("HARB viaduct")) == ["bridge"]
    assert store.archive.browse("harbour cats") == store.archive.browse("", 10**30, 10**30) == []


def test_stats(store, embedder):
    store.archive.add([BRIDGE, CATS, JOBS])
    assert store.archive.stats() == {
        "entries": 3,
        "embedder": embedder.name,
        "labels": {"false": 1, "true": 1},
        "unmapped_ratings": {"Satire": 1},
        "publishers": {"Desk": 2},
        "languages": {"en": 1, "it": 1},
    }


def test_another_embedding_model_is_refused_and_the_remedy_works(store, embedder, tmp_path):
    store.archive.add([BRIDGE])
    vector, original, embedder.name = embedder.embed(["x"])[0], embedder.name, "another/model"
    for use in (lambda: store.archive.add([CATS]), lambda: store.archive.search("x", vector, 1)):
        with pytest.raises(ArchiveError, match=f"{original}, not another/model.*archive export"):
            use()
    assert store.archive.stats()["embedder"] == original
    fresh = Store(tmp_path / "fresh.db", embedder).archive
    assert fresh.add(store.archive.entries()) == ImportCounts(added=1)
