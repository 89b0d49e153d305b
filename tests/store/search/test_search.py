import math
import random
from collections import Counter

import numpy as np
import pytest
import sqlalchemy as sa

from dubito.records import Entry
from dubito.store.databases import postgres
from dubito.store.search import words
from dubito.store.search.index import Item
from dubito.store.search.words import terms

TRAPS = {
    "covid-19": "Masks stop COVID-19.",
    "don't": "They don’t vote.",
    "3.5%": "Growth was 3.5% then.",
    "perche citta": "Perché la città cresce",
    "vaccinazioni": "Un vaccino per tutti",
    'NEAR("tariff" OR x*) AND -y ^z: {': "A tariff on steel",
    "'; DROP TABLE entries; -- \0 wheat \ud83d": "Wheat is dear",
    "टीका": "यह टीका सुरक्षित है",
    "疫苗": "这种疫苗不安全",
    "วัคซีน": "การฉีดวัคซีนอันตราย",
    "".join(chr(0x8C00 + i % 3000) + " " for i in range(9995)) + "glacier": "The glacier melts",
}


def by_words(store, text, k):
    index = store.archive.index
    with store.database.read() as connection:
        return words.best(connection, index.tables, index.state(), text, k)


def fill(store, texts, vectors):
    index = store.archive.index
    with store.database.write() as connection, index.writing(connection) as writer:
        index.claim_for_embedder(writer.state)
        writer.put([Item(writer.take_numbers(), text, vector) for text, vector in zip(texts, vectors, strict=True)])


def unit_vectors(count):
    vectors = np.random.default_rng(0).normal(size=(count, 16)).astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def test_word_search_survives_what_people_type(store):
    store.archive.add(Entry(claim=claim) for claim in TRAPS.values())
    assert [by_words(store, query, 1) for query in TRAPS] == [[number] for number in range(1, len(TRAPS) + 1)]
    assert by_words(store, '"*-', 5) == by_words(store, "x" * 20_000, 5) == []


def test_stored_terms_are_as_in_every_release():
    text = "L’Università di Forlì: COVID-19 vaccinations, 3.5% टीका 疫苗 Вакцина วัคซี"
    assert " ".join(terms(text)) == "l univer di forli covid 19 vaccin 3 5 टीका 疫 苗 вакцин วัค ัคซ คซี"


def test_search_joins_words_and_meaning_and_gives_every_cosine(store, embedder):
    claims = ["I gatti possono diffondere l'influenza.", "The budget passed.", "Rain fell in June."]
    store.archive.add(Entry(claim=claim, title="Felines" if "budget" in claim else None) for claim in claims)
    query = "Felines transmit flu."
    vector, *stored = embedder.embed([query, *claims])
    hits = store.archive.search(query, vector, 1)
    assert [hit.entry.claim for hit in hits] == claims[:2]
    assert [hit.cosine for hit in hits] == pytest.approx([v @ vector for v in stored[:2]], abs=1e-6)
    assert store.archive.nearest(vector, 1) == hits[:1]
    assert len(store.archive.nearest(vector, 10**20)) == 3


@pytest.mark.parametrize("budget", [words.POSTINGS_BUDGET, 300])
def test_ranking_is_bm25_also_after_removals_and_when_common_terms_only_rescore(store, monkeypatch, budget):
    monkeypatch.setattr(words, "POSTINGS_BUDGET", budget)
    rng, vocabulary = random.Random(0), [f"w{rank}" for rank in range(300)]
    weights = [1 / rank for rank in range(1, 301)]
    texts = {number: rng.choices(vocabulary, weights, k=rng.randint(3, 20)) for number in range(1, 701)}
    fill(store, map(" ".join, texts.values()), unit_vectors(700))
    with store.database.write() as connection, store.archive.index.writing(connection) as writer:
        writer.drop(range(601, 701))
    kept = {number: Counter(texts[number]) for number in range(1, 601)}
    holders = Counter(term for text in kept.values() for term in text)
    mean = sum(text.total() for text in kept.values()) / 600

    def score(text, query):
        idf = {term: math.log(1 + (600 - holders[term] + 0.5) / (holders[term] + 0.5)) for term in query}
        return sum(idf[t] * text[t] * 2.2 / (text[t] + 1.2 * (0.25 + 0.75 * text.total() / mean)) for t in idf)

    for query in list(texts.values())[590:610]:
        expected = sorted((score(text, query) for text in kept.values()), reverse=True)[:3]
        assert [score(kept[n], query) for n in by_words(store, " ".join(query), 3)] == pytest.approx(expected)


def test_vector_search_is_whole_across_blocks_the_graph_and_removals(store, monkeypatch):
    monkeypatch.setattr(postgres, "GRAPH_FROM", 100)
    monkeypatch.setattr("dubito.store.search.matrix._BLOCK_ROWS", 256)
    vectors, index = unit_vectors(1500), store.archive.index

    def nearest(vector, k):
        with store.database.read() as connection:
            if connection.dialect.name == "postgresql":
                assert connection.scalar(sa.text("SELECT to_regclass('archive_items_graph')"))
            return [number - 1 for number in index.search(connection, "", vector, k)]

    for start, end in ((0, 1000), (1000, 1500)):
        fill(store, [""] * (end - start), vectors[start:end])
        assert nearest(vectors[end - 1], 10) == np.argsort(-vectors[:end] @ vectors[end - 1])[:10].tolist()
    ranking = np.argsort(-vectors @ vectors[0]).tolist()
    with store.database.write() as connection, index.writing(connection) as writer:
        writer.drop(place + 1 for place in ranking[:400])
    assert nearest(vectors[0], 10) == ranking[400:410]
