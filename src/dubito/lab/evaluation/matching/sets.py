"""The public sets for matching, and a desk's own."""

import csv
import datetime as dt
import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from dubito.checker import Checker
from dubito.errors import InputError
from dubito.ingest.lists.claims import read_claims
from dubito.ingest.lists.ratings import to_label
from dubito.lab.datasets import locate, x_fact_rows
from dubito.lab.training.matcher import Search, searches
from dubito.lab.training.pairs import TEACHING
from dubito.lab.training.queries import Query, scratch_checker
from dubito.records import ClaimInput, Entry, Failure
from dubito.store.archive.entries import Archive

DOMAINS = {"id": "in_domain.tsv", "ood": "out_of_domain.tsv"}
GENRES = ("news", "social")
# X-Fact has some claims twice, as a quotation and as a headline. For fitting, either row is the right one.
_TWINS = TEACHING / "x-fact-twins.json"
_REWRITES = TEACHING / "x-fact-retellings.jsonl"


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def _day(stamp: str) -> dt.date | None:
    return dt.date.fromisoformat(stamp[:10]) if stamp[:4].isdigit() else None


def italian_archive(folder: Path, domain: str | None) -> list[Entry]:
    """X-Fact's Italian checks: with a domain's test checks (controlled), or for None without (non-controlled)."""
    rows = x_fact_rows(folder / (f"train_dev_{domain}.tsv" if domain else "train_dev.tsv"))
    return [
        Entry(
            id=str(number),
            claim=row["claim"],
            rating=row["label"],
            label=to_label(row["label"]),
            publisher=row["site"],
            speaker=row["claimant"],
            claim_date=_day(row["claimDate"]),
            review_date=_day(row["reviewDate"]),
            language="it",
        )
        for number, row in enumerate(rows)
    ]


def italian_queries(folder: Path, domain: str, genre: str) -> list[Query]:
    """Valer et al.'s rewrites, each dated as its original. The archive ends with their checks, in order."""
    rows = [row for row in x_fact_rows(folder / DOMAINS[domain]) if "complicated" not in row["label"].lower()]
    checks = italian_archive(folder, domain)[-len(rows) :]
    return [
        Query(
            ClaimInput(claim=text, date=str(check.review_date or check.claim_date or "")),
            frozenset([str(check.id)]),
            check.label,
        )
        for row, check in zip(rows, checks, strict=True)
        if (text := (row[f"{genre}-like"] or "").strip())
    ]


def written_queries(folder: Path) -> list[Query]:
    """Model-written retellings of X-Fact's training claims, each named by its row."""
    checks = italian_archive(folder, None)
    rows = [json.loads(line) for line in _REWRITES.read_text(encoding="utf-8").splitlines()]
    return [
        Query(ClaimInput(claim=row[genre], date=str(check.review_date)), frozenset([str(check.id)]), check.label)
        for row in rows
        for check in [checks[row["row"]]]
        for genre in GENRES
    ]


def checkthat_archive(folder: Path) -> list[Entry]:
    """CheckThat! 2020's verified claims. They have titles and no ratings."""
    rows = _rows(folder / "verified_claims.docs.tsv")
    return [Entry(id=row[""], claim=row["vclaim"], title=row["title"], language="en") for row in rows]


def checkthat_queries(folder: Path, split: str) -> list[Query]:
    """The tweets of `train`, `dev` or `test` that repeat a verified claim."""
    expected = defaultdict(set)
    for line in (folder / split / "tweet-vclaim-pairs.qrels").read_text(encoding="utf-8").splitlines():
        tweet, _, claim, _ = line.split()
        expected[tweet].add(claim)
    rows = _rows(folder / split / "tweets.queries.tsv")
    return [
        Query(ClaimInput(claim=row["tweet_content"]), frozenset(expected[row[""]]))
        for row in rows
        if row[""] in expected
    ]


def own_queries(path: Path, archive: Archive) -> list[Query]:
    """A claim file with a column `expected`: the id of the entry that checks the claim, or nothing if none does."""
    queries = []
    for row in read_claims(path, {"id": "expected"}):
        if isinstance(row, Failure):
            raise InputError(f"{path}: {row.error}")
        check = None if row.id is None else archive.get(str(row.id))
        if row.id is not None and check is None:
            raise InputError(f"{path} expects the entry {row.id}, which the archive lacks. Import it, or leave it out.")
        queries.append(Query(row, frozenset([str(row.id)] if check else []), check.label if check else None))
    return queries


def _with_twins(queries: list[Query]) -> list[Query]:
    twins = json.loads(_TWINS.read_bytes())
    return [replace(q, expected=q.expected.union(map(str, twins.get(min(q.expected), [])))) for q in queries]


def italian_searches(checker: Checker, data: Path | None) -> list[Search]:
    """Valer et al.'s rewrites in domain, and the model-written ones. They teach the ranking and the decisions."""
    x_fact = locate("x-fact-it", data)
    queries = [*(query for genre in GENRES for query in italian_queries(x_fact, "id", genre)), *written_queries(x_fact)]
    with scratch_checker(italian_archive(x_fact, "id"), checker.settings, checker.models) as scratch:
        return searches(scratch, _with_twins(queries))


def tweet_searches(checker: Checker, data: Path | None) -> list[Search]:
    """Those that teach the ranking only. A CheckThat! tweet is about its claim, but may mock or deny it."""
    checkthat = locate("checkthat2020", data)
    with scratch_checker(checkthat_archive(checkthat), checker.settings, checker.models) as scratch:
        return searches(scratch, checkthat_queries(checkthat, "train")[::4] + checkthat_queries(checkthat, "dev"))


def unseen_searches(checker: Checker, data: Path | None) -> list[Search]:
    """Searches that no matcher is fitted on: the Italian rewrites out of domain, with and without their checks."""
    x_fact = locate("x-fact-it", data)
    with scratch_checker(italian_archive(x_fact, "ood"), checker.settings, checker.models) as scratch:
        found = searches(scratch, [query for genre in GENRES for query in italian_queries(x_fact, "ood", genre)])
    return [*found, *(search.without_check() for search in found)]
