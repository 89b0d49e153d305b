"""The stages, wired together."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self, get_args

from pydantic import ValidationError

from dubito.decompose import Decomposer, build_decomposer, from_texts
from dubito.errors import ArchiveError, InputError
from dubito.evidence import Reader
from dubito.ingest.documents import read_evidence
from dubito.ingest.outside import Outside
from dubito.lexicon import say
from dubito.match import Matcher, after_evidence, lend, paper
from dubito.models import Models
from dubito.records import (
    Ambiguity,
    Claim,
    ClaimInput,
    Evidence,
    Failure,
    Hit,
    Match,
    Method,
    Paragraph,
    Question,
    Result,
    Verdict,
    explain,
)
from dubito.records.evidence import GIVEN
from dubito.settings import Settings, load_settings
from dubito.store import Store
from dubito.text.dates import parse_date
from dubito.text.language import detect
from dubito.triage import triage
from dubito.verdict import aggregate, weigh

_CANDIDATES = 20
_CONTEXT = 3

Given = str | Mapping[str, Any] | ClaimInput
Warn = Callable[[Iterable[str]], object]


def _unheard(warnings: Iterable[str]) -> None:
    """For callers of a single step who do not collect warnings."""


class Checker:
    """Checks claims. `check`, `match`, `triage` and `decompose` are the public interface.

    Each takes the claim's text with the other input fields as keywords, or a whole input record as a dict.
    """

    def __init__(
        self,
        archive: str | Path | None = None,
        *,
        evidence: str | Path | Sequence[str | Path] = (),
        method: Method = "default",
        top_k: int = 5,
        settings: Settings | None = None,
        models: Models | None = None,
        store: Store | None = None,
    ) -> None:
        if method not in get_args(Method):
            raise InputError(f"There is no method {method!r}. Use 'default' or 'paper'.")
        if top_k < 1:
            raise InputError(f"top_k is {top_k}. Give 1 or more.")
        self.method, self.top_k = method, top_k
        self.settings = settings or load_settings()
        self.models = models or Models(self.settings.models)
        self.store = store or Store(archive or self.settings.archive, self.models.embedder)
        self.documents, self.skipped = read_evidence([evidence] if isinstance(evidence, str | Path) else evidence)
        self._outside = Outside(self.settings.sources, self.settings.desk)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    def check(self, claim: Given, **fields: Any) -> Result:
        """The whole pipeline: a verdict from an earlier check or from evidence, or the reason for none."""
        given, prepared, result = self._start(claim, fields)
        warnings: list[str] = []
        ambiguity = self.ambiguity(prepared)
        result = result.model_copy(update={"ambiguity": ambiguity})
        if not ambiguity.checkable and not given.questions:
            reason = say("checker", prepared.language, "nothing_to_check", why=" ".join(ambiguity.reasons))
            return result.model_copy(update={"verdict": Verdict(reason=reason)})
        matches = self.matches(prepared, warnings.extend)
        outcome = lent = self.lend(prepared, matches)
        questions: list[Question] = []
        quotes: list[Evidence] = []
        if lent.label is None or given.questions:
            questions, quotes = self._investigate(given, prepared, warnings.extend)
        if lent.label is None:
            outcome = after_evidence(lent, matches, self.conclude(prepared, questions))
        found = {"matches": matches[: self.top_k], "questions": questions, "evidence": quotes, "verdict": outcome}
        return result.model_copy(update=found | {"warnings": list(dict.fromkeys(warnings))})

    def match(self, claim: Given, **fields: Any) -> Result:
        """Earlier checks of the claim, and their rating if it can be lent."""
        _, prepared, result = self._start(claim, fields)
        warnings: list[str] = []
        matches = self.matches(prepared, warnings.extend)
        found = {"matches": matches[: self.top_k], "verdict": self.lend(prepared, matches), "warnings": warnings}
        return result.model_copy(update=found)

    def triage(self, claim: Given, **fields: Any) -> Result:
        """Whether the claim can be checked as worded."""
        _, prepared, result = self._start(claim, fields)
        return result.model_copy(update={"ambiguity": self.ambiguity(prepared)})

    def decompose(self, claim: Given, **fields: Any) -> Result:
        """The yes/no questions that would settle the claim."""
        given, prepared, result = self._start(claim, fields)
        warnings: list[str] = []
        questions = self.questions(prepared, given.questions, self._paragraphs(given), warnings.extend)
        return result.model_copy(update={"questions": questions, "warnings": warnings})

    # The rest serves the batch runner, the workbench and the benchmarks.

    def run(self, verb: str, inputs: Sequence[ClaimInput]) -> list[Result | Failure]:
        """One verb over a chunk. A bad row fails alone; a fault of the archive or a model stops them all."""
        if verb in {"check", "match"} and self.store.exists:
            self.models.embedder.embed([query for given in inputs for query in self._queries_ahead(given)])
        results: list[Result | Failure] = []
        for given in inputs:
            try:
                results.append(getattr(self, verb)(given))
            except ArchiveError:
                raise
            except InputError as error:
                results.append(Failure(id=given.id, error=str(error)))
        return results

    def prepare(self, given: ClaimInput) -> Claim:
        """Settle the language and read the date."""
        language = (given.language or "").strip().lower().replace("_", "-").partition("-")[0] or detect(given.claim)
        date = parse_date(given.date) if given.date and given.date.strip() else None
        return Claim(
            text=given.claim, language=language, speaker=given.speaker, date=date, venue=given.venue, count=given.count
        )

    def ambiguity(self, claim: Claim) -> Ambiguity:
        """Triage."""
        return triage(claim)

    def hits(self, claim: Claim) -> list[Hit]:
        """The archive's candidates for a claim, before any is compared with it."""
        if not self.store.exists:
            return []
        archive, embed, k = self.store.archive, self.models.embedder.embed, max(self.top_k, _CANDIDATES)
        if self.method == "paper":
            return archive.nearest(embed([claim.text])[0], max(self.top_k, self.settings.match.paper_n))
        queries = self._matcher.queries(claim)
        return [
            hit for text, vector in zip(queries, embed(queries), strict=True) for hit in archive.search(text, vector, k)
        ]

    def matches(self, claim: Claim, warn: Warn = _unheard) -> list[Match]:
        """Earlier checks, best first: at least `top_k`, and all that bear on the verdict."""
        hits = self.hits(claim)
        if not hits:
            warn([say("checker", claim.language, "empty_archive" if self.store.exists else "no_archive")])
        elif self.method != "paper":
            warn(filter(None, [self._matcher.warning(claim)]))
        entries, warnings = self._outside.checks(claim)
        warn(warnings)
        if entries:
            vectors = self.models.embedder.embed([claim.text, *(entry.claim for entry in entries)])
            hits += [Hit(entry=e, cosine=float(v @ vectors[0])) for e, v in zip(entries, vectors[1:], strict=True)]
        return self.compare(claim, hits)

    def compare(self, claim: Claim, hits: Sequence[Hit]) -> list[Match]:
        """Rank candidates and say how each relates to the claim."""
        if self.method == "paper":
            return paper.matches(hits, self.settings.match.paper_n, self.settings.match.paper_tau)
        return self._matcher.match(claim, hits, self.top_k)

    def lend(self, claim: Claim, matches: Sequence[Match]) -> Verdict:
        """The verdict that the matches allow."""
        return (paper.vote if self.method == "paper" else lend)(claim, matches)

    def questions(
        self, claim: Claim, texts: Sequence[str] = (), paragraphs: Sequence[Paragraph] = (), warn: Warn = _unheard
    ) -> list[Question]:
        """The user's own questions if there are any, else the decomposer's."""
        if texts:
            return from_texts(claim, texts)
        warn(filter(None, [self._decomposer.warning(claim)]))
        context: Sequence[str] = ()
        if self._decomposer.needs_context:
            context = self._reader.context(claim, self._gather(claim, [], paragraphs, warn), _CONTEXT)
        return self._decomposer.decompose(claim, context)

    def answer(
        self, claim: Claim, questions: Sequence[Question], paragraphs: Sequence[Paragraph], warn: Warn = _unheard
    ) -> tuple[list[Question], list[Evidence]]:
        """Answer from `paragraphs`, the evidence files, the library and any outside sources."""
        gathered = self._gather(claim, questions, paragraphs, warn)
        if gathered and self.method != "paper":
            questions = weigh(claim, questions, self.models)
        return self._reader.read(claim, questions, gathered, self.top_k)

    def follow_up(self, claim: Claim, questions: Sequence[Question], quotes: Sequence[Evidence]) -> list[Question]:
        """Further questions that the best evidence suggests."""
        return self._decomposer.follow_up(claim, questions, [quote.text for quote in quotes[:_CONTEXT]])

    def conclude(self, claim: Claim, questions: Sequence[Question]) -> Verdict:
        """The verdict that the answers allow."""
        return aggregate(claim, questions, self.models, self.method)

    def _start(self, claim: Given, fields: Mapping[str, Any]) -> tuple[ClaimInput, Claim, Result]:
        if unknown := fields.keys() - ClaimInput.model_fields.keys():
            raise TypeError(f"Unknown input field: {', '.join(sorted(unknown))}")
        try:
            record = dict(claim) if isinstance(claim, Mapping | ClaimInput) else {"claim": claim}
            given = ClaimInput.model_validate(record | dict(fields))
        except ValidationError as error:
            raise InputError(explain(error)) from None
        prepared = self.prepare(given)
        return given, prepared, Result(id=given.id, claim=given.claim, language=prepared.language)

    def _queries_ahead(self, given: ClaimInput) -> list[str]:
        """What `hits` will embed, so that a chunk's claims share batches."""
        if self.method == "paper":
            return [given.claim]
        return self._matcher.queries(self.prepare(given.model_copy(update={"date": None})))

    def _investigate(self, given: ClaimInput, claim: Claim, warn: Warn) -> tuple[list[Question], list[Evidence]]:
        own = self._paragraphs(given)
        questions, quotes = self.answer(claim, self.questions(claim, given.questions, own, warn), own, warn)
        fixed = given.questions or given.count or self.method == "paper"
        for _ in range(0 if fixed else self.settings.evidence.rounds):
            if not (more := self.follow_up(claim, questions, quotes)):
                break
            questions, quotes = self.answer(claim, [*questions, *more], own, warn)
        return questions, quotes

    @staticmethod
    def _paragraphs(given: ClaimInput) -> list[Paragraph]:
        return [Paragraph(source=GIVEN, paragraph=place, text=text) for place, text in enumerate(given.evidence)]

    def _gather(
        self, claim: Claim, questions: Sequence[Question], own: Sequence[Paragraph], warn: Warn
    ) -> list[Paragraph]:
        outside, warnings = self._outside.paragraphs(claim, questions)
        warn([*self.skipped, *warnings])
        found = [*own, *self.documents, *outside]
        if not self.store.library.empty:
            queries = [claim.text, *(question.statement for question in questions)]
            for text, vector in zip(queries, self.models.embedder.embed(queries), strict=True):
                found += self.store.library.search(text, vector, _CANDIDATES // 2)
        return list(dict.fromkeys(found))

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.models, self.settings.match, triage)

    @cached_property
    def _decomposer(self) -> Decomposer:
        return build_decomposer(self.settings, self.models, self.method)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.models, self.settings.evidence, self.method)
