"""Search by words, over plain tables, so that both databases rank alike.

PostgreSQL's own text search is not BM25, and FTS5 scores every row that holds "the". Here the rarest
terms pick the candidates and all the terms rank them.
"""

import math
from collections import Counter
from functools import lru_cache

import numpy as np
import regex
import sqlalchemy as sa

from dubito.lexicon import LANGUAGES
from dubito.records import MAX_CLAIM_LENGTH
from dubito.store.batching import batched
from dubito.store.schema import LENGTH_LIMIT, IndexTables, State
from dubito.store.search.matrix import top
from dubito.text.bm25 import rarity, term_score
from dubito.text.words import stop_words, words

# Cutting words short stems them nearly as well as Snowball, and needs nobody to know the language.
_STEM_LETTERS = 6
_LONGEST_TERM = 40
_UNSPACED = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
POSTINGS_BUDGET = 60_000
_MOST_LEADING_TERMS = 64
_CANDIDATES = 300


def terms(text: str) -> list[str]:
    """The terms of `text`, in order and with repeats. They are stored, so a change here needs a migration."""
    return [term for word in words(text) for term in _of_word(word)]


def _topic_terms(text: str) -> set[str]:
    """The terms to search for: without stop words, unless the text has nothing else."""
    said = set(words(text))
    topical = said.difference(*map(stop_words, LANGUAGES))
    return {term for word in topical or said for term in _of_word(word)}


@lru_cache(maxsize=50_000)
def _of_word(word: str) -> tuple[str, ...]:
    if _UNSPACED.match(word):  # A whole phrase, in these scripts.
        return tuple(word[start : start + 3] for start in range(max(len(word) - 2, 1)))
    return (word[: _STEM_LETTERS if word.isalpha() else _LONGEST_TERM],)


def _leading(holders: dict[str, int], wanted: int) -> list[str]:
    """The rarest terms whose postings fit the budget, and one more if they hold too few items."""
    chosen: list[str] = []
    postings = 0
    for term in sorted(holders, key=lambda term: (holders[term], term))[:_MOST_LEADING_TERMS]:
        if postings >= wanted and postings + holders[term] > POSTINGS_BUDGET:
            break
        chosen.append(term)
        postings += holders[term]
    return chosen


def _candidates(
    connection: sa.Connection, tables: IndexTables, state: State, idf: dict[str, float], count: int
) -> list[int]:
    """The `count` items that score highest on the terms of `idf` alone."""
    posting = tables.postings.c
    # One string of whole numbers a term: fetching rows, or summing in SQL, takes three times as long.
    packed = (sa.cast(posting.number, sa.BigInteger) * LENGTH_LIMIT + posting.repeats) * LENGTH_LIMIT + posting.length
    lists = sa.select(posting.term, sa.func.aggregate_strings(sa.cast(packed, sa.Text), " "))
    numbers, weights = [], []
    for row in connection.execute(lists.where(posting.term.in_(idf)).group_by(posting.term).order_by(posting.term)):
        rest, length = np.divmod(np.fromstring(row[1], np.int64, sep=" "), LENGTH_LIMIT)
        number, repeats = np.divmod(rest, LENGTH_LIMIT)
        numbers.append(number)
        weights.append(term_score(idf[row.term], repeats, length, state.mean_length))
    distinct, places = np.unique(np.concatenate(numbers), return_inverse=True)
    return list(distinct[top(np.bincount(places, np.concatenate(weights)), count)].tolist())


def best(connection: sa.Connection, tables: IndexTables, state: State, text: str, k: int) -> list[int]:
    """The numbers of the `k` items that score highest for `text`, best first."""
    asked = _topic_terms(text[:MAX_CLAIM_LENGTH])
    known = connection.execute(sa.select(tables.terms).where(tables.terms.c.term.in_(asked)))
    holders = {row.term: row.holders for row in known}
    if not holders:
        return []
    idf = {term: rarity(count, state.size) for term, count in holders.items()}
    leading = {term: idf[term] for term in _leading(holders, k)}
    if len(leading) == len(idf):
        return _candidates(connection, tables, state, idf, k)
    item = tables.items.c
    scores = {}
    for batch in batched(_candidates(connection, tables, state, leading, _CANDIDATES + k)):
        for row in connection.execute(sa.select(item.number, item.terms).where(item.number.in_(batch))):
            held = row.terms.split()
            shared = Counter(filter(idf.__contains__, held)).items()
            scores[row.number] = math.fsum(term_score(idf[t], n, len(held), state.mean_length) for t, n in shared)
    return sorted(scores, key=lambda number: (-scores[number], number))[:k]
