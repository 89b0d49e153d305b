"""Fetching what the stages read: earlier checks, evidence, and a desk's own lists of questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from dubito.check.retrieval.sources import is_listed
from dubito.ingest.research.inquiry import Inquiry
from dubito.ingest.sources.outside import Outside
from dubito.lexicon import say
from dubito.models.protocols import Embedder
from dubito.pipeline import Warn
from dubito.profiles import Matching
from dubito.records import Claim, Hit, Match, Paragraph, Question
from dubito.records.research import Spread
from dubito.records.tables import Table
from dubito.settings import Settings
from dubito.store import Store

Collection = Literal["archive", "library"]

_CANDIDATES, _PARAGRAPHS, _TABLES = 20, 10, 6


@dataclass(frozen=True)
class DeskLookup:
    """The store, the evidence files and any outside sources. `skipped` names the files that could not be read."""

    store: Store
    embedder: Embedder
    matcher: Matching
    settings: Settings
    documents: Sequence[Paragraph]
    skipped: Sequence[str]
    outside: Outside
    top_k: int
    closed: Sequence[Collection] = ()

    def hits(self, claim: Claim) -> list[Hit]:
        """The archive's candidates for a claim, before any is compared with it."""
        if not self.store.exists:
            return []
        archive, queries = self.store.archive, self.matcher.queries(claim)
        k = max(self.top_k, _CANDIDATES, self.settings.match.paper_n)
        return [
            hit
            for text, vector in zip(queries, self.embedder.embed(queries), strict=True)
            for hit in (archive.search(text, vector, k) if self.matcher.by_words else archive.nearest(vector, k))
        ]

    def matches(self, claim: Claim, warn: Warn) -> list[Match]:
        """Earlier checks, best first: at least `top_k`, and all that bear on the verdict."""
        self.outside.forget(claim)  # Every check begins here.
        if "archive" in self.closed:
            return []
        if hits := self.hits(claim):
            warn(filter(None, [self.matcher.warning(claim)]))
        else:
            warn([say("checker", claim.language, "empty_archive" if self.store.exists else "no_archive")])
        entries, warnings = self.outside.checks(claim)
        warn(warnings)
        if entries:
            vectors = self.embedder.embed([claim.text, *(entry.claim for entry in entries)])
            hits += [Hit(entry=e, cosine=float(v @ vectors[0])) for e, v in zip(entries, vectors[1:], strict=True)]
        return self.matcher.match(claim, hits, self.top_k)

    def paragraphs(self, claim: Claim, questions: Sequence[Question], warn: Warn) -> list[Paragraph]:
        """The evidence files, and what outside sources and the library have on the claim and its questions."""
        inquiry = self._inquiry(claim)
        found = [*self.documents, *inquiry.paragraphs(questions)]
        warn([*self.skipped, *inquiry.warnings])
        if "library" not in self.closed and not self.store.library.empty:
            queries = [claim.text, *(question.statement or question.text for question in questions)]
            for text, vector in zip(queries, self.embedder.embed(queries), strict=True):
                found += self.store.library.search(text, vector, _PARAGRAPHS, self._is_excluded)
        return found

    def tables(self, claim: Claim, warn: Warn) -> list[Table]:
        """Those of the evidence files, and the nearest that the library and the outside sources have."""
        inquiry, (outside, warnings) = self._inquiry(claim), self.outside.tables(claim, self.embedder)
        outside += inquiry.tables()
        warn([*self.skipped, *warnings, *inquiry.warnings])
        found = [paragraph for paragraph in self.documents if isinstance(paragraph, Table)]
        if "library" not in self.closed and self.store.library.has_tables:
            found += self.store.library.tables(
                claim.text, self.embedder.embed([claim.text])[0], _TABLES, self._is_excluded
            )
        return [*found, *outside]

    def spread(self, claim: Claim) -> list[Spread]:
        """Where the searches so far have found the claim itself, its origin first."""
        return sorted(self._inquiry(claim).spread, key=lambda each: each.kind != "origin")

    def _inquiry(self, claim: Claim) -> Inquiry:
        return self.outside.inquiry(claim, [] if "library" in self.closed else self.store.library.zims())

    def _is_excluded(self, source: str) -> bool:
        return is_listed(source, self.settings.evidence.excluded)
