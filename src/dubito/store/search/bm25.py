"""Okapi BM25 (Robertson and Zaragoza 2009) over plain tables, so that both databases rank alike.

PostgreSQL's own text search is not BM25, and FTS5 scores every row that holds "the". Here the rarest
terms pick the candidates and all the terms rank them.
"""

import math
from collections import Counter
from typing import Any

import numpy as np
import sqlalchemy as sa

from dubito.records import MAX_CLAIM_LENGTH
from dubito.store.pages import pages
from dubito.store.schema import LENGTH_LIMIT, IndexTables
from dubito.store.search.ranking import top
from dubito.store.search.terms import topic_terms
from dubito.store.state import State

K1, B = 1.2, 0.75
POSTINGS_BUDGET = 60_000
_MOST_LEADING_TERMS = 64
_CANDIDATES = 300


def _idf(holders: int, size: int) -> float:
    return math.log(1 + (size - holders + 0.5) / (holders + 0.5))


def _saturation(repeats: Any, length: Any, state: State) -> Any:
    """Takes numbers or arrays."""
    return repeats * (K1 + 1) / (repeats + K1 * (1 - B) + length * (K1 * B * state.size / state.total_length))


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
        weights.append(idf[row.term] * _saturation(repeats, length, state))
    distinct, places = np.unique(np.concatenate(numbers), return_inverse=True)
    return list(distinct[top(np.bincount(places, np.concatenate(weights)), count)].tolist())


def best(connection: sa.Connection, tables: IndexTables, state: State, text: str, k: int) -> list[int]:
    """The numbers of the `k` items that score highest for `text`, best first."""
    asked = topic_terms(text[:MAX_CLAIM_LENGTH])
    known = connection.execute(sa.select(tables.terms).where(tables.terms.c.term.in_(asked)))
    holders = {row.term: row.holders for row in known}
    if not holders:
        return []
    idf = {term: _idf(count, state.size) for term, count in holders.items()}
    leading = {term: idf[term] for term in _leading(holders, k)}
    if len(leading) == len(idf):
        return _candidates(connection, tables, state, idf, k)
    item = tables.items.c
    scores = {}
    for page in pages(_candidates(connection, tables, state, leading, _CANDIDATES + k)):
        for row in connection.execute(sa.select(item.number, item.terms).where(item.number.in_(page))):
            held = row.terms.split()
            shared = Counter(filter(idf.__contains__, held))
            scores[row.number] = math.fsum(idf[term] * _saturation(n, len(held), state) for term, n in shared.items())
    return sorted(scores, key=lambda number: (-scores[number], number))[:k]
