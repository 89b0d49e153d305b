import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dubito.errors import ArchiveError
from dubito.records import Paragraph
from dubito.store.library.windows import windows

FILLER = " ".join(f"Item {n} of the council's agenda was the parking plan, and it was put off." for n in range(30))
LONG = f"{FILLER} Wolves killed ninety sheep in the valley."


def document(source, *texts):
    return [Paragraph(source=source, paragraph=n, text=text) for n, text in enumerate(texts)]


@given(st.lists(st.sampled_from(["word ", "Fine. ", "3.5", "疫苗。", "\n", "x" * 50, "टीका "]), max_size=300))
def test_windows_lose_nothing(pieces):
    text = "".join(pieces)
    assert "".join("".join(windows(text)).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "text",
    [LONG, "La disoccupazione giovanile è scesa dell'1,3%. " * 40, "12,5 | 7.031 | 88% " * 90, "这种疫苗不安全" * 90],
    ids=["English", "Italian", "table", "Chinese"],
)
def test_the_embedder_reads_every_window_to_its_end(models, text):
    tokenizer = models.embedder.network.model.tokenizer
    assert max(len(tokenizer.encode(part)) for part in windows(text)) < tokenizer.truncation["max_length"]


def test_windows_end_with_sentences():
    assert {part[-1] for part in windows(LONG)} == {"."}


def test_the_end_of_a_long_paragraph_is_found_from_another_language(store, embedder):
    whole = Paragraph(source="a.pdf", paragraph=7, text=LONG, page=3, date=dt.date(2020, 1, 2))
    store.library.add("a.pdf", "1", lambda: [whole])
    store.library.add("b.txt", "1", lambda: document("b.txt", "The bakery opens at six.", "Trains were late."))
    query = "I lupi hanno ucciso novanta pecore."
    assert store.library.search(query, embedder.embed([query])[0], 1) == [whole]


def test_one_paragraphs_windows_do_not_crowd_out_the_others(store, embedder):
    store.library.add("a", "1", lambda: document("a", LONG, "The bakery opens at six.", "Trains were late."))
    assert len(store.library.search("parking plan", embedder.embed(["parking plan"])[0], 3)) == 3


def test_a_document_is_read_once_and_only_its_changes_are_embedded(store, embedder):
    library = store.library
    assert library.add("a", "1", lambda: document("a", LONG, "Trains were late."))
    assert not library.add("a", "1", lambda: pytest.fail("read again"))
    embedder.texts.clear()
    revised = document("a", "Buses were early.", LONG)
    assert library.add("a", "2", lambda: revised)
    assert embedder.texts == ["Buses were early."]
    assert (library.paragraphs("a"), library.sources()) == (revised, {"a": 2})
    assert set(library.search("Trains were late.", embedder.embed(["Trains"])[0], 5)) == set(revised)
    assert (library.remove("a"), library.remove("a"), library.empty) == (True, False, True)


def test_another_embedding_model_is_refused_until_the_library_is_emptied(store, embedder):
    store.library.add("a", "1", lambda: document("a", "Trains were late."))
    embedder.name = "another/model"
    with pytest.raises(ArchiveError, match="library remove"):
        store.library.add("b", "1", lambda: document("b", "Buses were early."))
    store.library.remove("a")
    assert store.library.add("b", "1", lambda: document("b", "Buses were early."))
