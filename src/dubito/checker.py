"""The public face: four verbs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self, get_args

from dubito import profiles
from dubito.case_result import as_result
from dubito.check.questions.examples import Example, parse_examples
from dubito.errors import ArchiveError, InputError, ReplyError
from dubito.ingest.documents.evidence import read_evidence
from dubito.ingest.files import decode, read_bytes
from dubito.ingest.sources.outside import Outside
from dubito.lexicon import say
from dubito.lookup import Collection, DeskLookup
from dubito.models import Models
from dubito.pipeline import Pipeline
from dubito.records import Claim, ClaimInput, Entry, Failure, Hit, Method, ProfileName, Result, Verdict
from dubito.records.cases import Case, Decision, Suggestion
from dubito.records.evidence import given_paragraphs
from dubito.settings import Settings, load_settings
from dubito.store import Store
from dubito.store.cases.editing import Cases
from dubito.text.dates import parse_date
from dubito.text.language import detect
from dubito.triage import triage

Given = str | Mapping[str, Any] | ClaimInput


def read_examples(path: Path) -> list[Example]:
    """The claims and questions in a JSON Lines file."""
    return parse_examples(decode(read_bytes(path), str(path)), str(path))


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
        profile: ProfileName | None = None,
        settings: Settings | None = None,
        models: Models | None = None,
        store: Store | None = None,
        title: str | Sequence[str] = (),
        first_reading: Callable[[Result], object] | None = None,
    ) -> None:
        if method not in get_args(Method):
            raise InputError(f"There is no method {method!r}. Use 'default' or 'paper'.")
        if profile not in (None, *get_args(ProfileName)):
            raise InputError(f"There is no profile {profile!r}. Use 'careful' or 'quick'.")
        if top_k < 1:
            raise InputError(f"top_k is {top_k}. Give 1 or more.")
        self.method, self.top_k = method, top_k
        self.settings = (settings or load_settings()).model_copy(update={"profile": profile} if profile else {})
        self.models = models or Models(self.settings.models)
        self.store = store or Store(archive or self.settings.archive, self.models.embedder)
        self.documents, self.skipped = read_evidence(
            [evidence] if isinstance(evidence, str | Path) else evidence, [title] if isinstance(title, str) else title
        )
        self.fixed_examples: list[Example] | None = None
        self.outside = Outside(self.settings)
        self.closed: Sequence[Collection] = ()
        self.first_reading = first_reading

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    def check(self, claim: Given, **fields: Any) -> Result:
        """The whole pipeline: a verdict from an earlier check or from evidence, or the reason for none."""
        given, prepared, bare = self._start(claim, fields)
        told = self.first_reading
        for case in self._stages(given, prepared):
            if told and case.working and case.suggestion.from_evidence:
                told(bare.model_copy(update={"verdict": case.suggestion.from_evidence}))
                told = None
        result = as_result(case)
        warnings = list(result.warnings)
        if case.suggestion.status == "checked" and not case.asked and (self.documents or given.evidence):
            warnings.append(say("checker", prepared.language, "evidence_unread"))
        shown = {"matches": result.matches[: self.top_k], "warnings": warnings}
        return result.model_copy(update=_passed_on(given) | shown)

    def match(self, claim: Given, **fields: Any) -> Result:
        """Earlier checks of the claim, and their rating if it can be lent."""
        _, prepared, result = self._start(claim, fields)
        warnings: list[str] = []
        matches = self.lookup.matches(prepared, warnings.extend)
        verdict = self.profile.matcher.lend(prepared, matches)
        return result.model_copy(update={"matches": matches[: self.top_k], "verdict": verdict, "warnings": warnings})

    def triage(self, claim: Given, **fields: Any) -> Result:
        """Whether the claim can be checked as worded. It is rewritten to stand alone only if a profile was named."""
        _, prepared, result = self._start(claim, fields, rewrite="profile" in self.settings.model_fields_set)
        return result.model_copy(update={"ambiguity": triage(prepared, self.models.spotting)})

    def decompose(self, claim: Given, **fields: Any) -> Result:
        """The yes/no questions that would settle the claim."""
        given, prepared, result = self._start(claim, fields)
        questions, warnings = self.pipeline.questions(_case(given, prepared), lambda: given_paragraphs(given.evidence))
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
            except (InputError, ReplyError) as error:
                results.append(Failure(id=given.id, error=str(error)))
        return results

    def reconfigure(self, settings: Settings) -> None:
        """Use other sources and another language model from the next stage on."""
        if settings.models != self.settings.models:
            self.models = Models(settings.models)
        self.settings, self.outside = settings, Outside(settings)
        for built in ("profile", "quick"):
            vars(self).pop(built, None)

    def first_verdict(self, claim: ClaimInput) -> Verdict | None:
        """The verdict as soon as there is one. The language model has written no question or reason for it."""
        given, prepared, _ = self._start(claim, {})
        stages = self._stages(given, prepared)
        return next(case.suggestion.verdict for case in stages if case.suggestion.from_evidence or not case.working)

    def repeated(self, claim: Claim, near: Sequence[tuple[Claim, float]]) -> int | None:
        """Which of some claims, each with its cosine, this one repeats. It must pass the archive's test of a match."""
        hits = [
            Hit(entry=Entry(id=str(at), claim=each.text, speaker=each.speaker, claim_date=each.date), cosine=cosine)
            for at, (each, cosine) in enumerate(near)
        ]
        matches = self.quick.matcher.match(claim, hits) if hits else []
        return next((int(each.id) for each in matches if each.id and each.relation == "same" and not each.part), None)

    def prepare(self, given: ClaimInput) -> Claim:
        """Settle the language and read the date."""
        language = (given.language or "").strip().lower().replace("_", "-").partition("-")[0] or detect(given.claim)
        date = parse_date(given.date) if given.date and given.date.strip() else None
        about = given.model_dump(include={"speaker", "venue", "count", "context", "worth"})
        return Claim(text=given.claim, language=language, date=date, **about)

    @cached_property
    def profile(self) -> profiles.Profile:
        """The stages."""
        return profiles.build(self.settings, self.models, self.method, self.examples)

    @property
    def lookup(self) -> DeskLookup:
        """What the stages read from."""
        held = self.documents, self.skipped, self.outside, self.top_k, self.closed
        return DeskLookup(self.store, self.models.embedder, self.profile.matcher, self.settings, *held)

    @property
    def pipeline(self) -> Pipeline:
        """What the command, Python, the API, the pages and Ray all call."""
        return Pipeline(self.profile, self.lookup, self.models, self.settings, self.top_k)

    @cached_property
    def quick(self) -> profiles.Profile:
        """The stages that need no language model."""
        quick = self.settings.model_copy(update={"profile": "quick"})
        return profiles.build(quick, self.models, self.method, self.examples)

    def examples(self) -> list[Example]:
        """The lists of questions that people at the desk wrote or corrected, and those of the setting `examples`."""
        if self.fixed_examples is not None:
            return self.fixed_examples
        file, decided = self.settings.questions.examples, Cases(self.store).decided()
        own = [Example(claim, decision.questions) for _, claim, decision in decided if decision.questions]
        return own + (read_examples(file) if file else [])

    def _stages(self, given: ClaimInput, claim: Claim) -> Iterator[Case]:
        return self.pipeline.stages(_case(given, claim), lambda: given_paragraphs(given.evidence))

    def _start(
        self, claim: Given, fields: Mapping[str, Any], *, rewrite: bool = True
    ) -> tuple[ClaimInput, Claim, Result]:
        if unknown := fields.keys() - ClaimInput.model_fields.keys():
            raise TypeError(f"Unknown input field: {', '.join(sorted(unknown))}")
        record = dict(claim) if isinstance(claim, Mapping | ClaimInput) else {"claim": claim}
        given = ClaimInput.from_user(record | dict(fields))
        prepared = self.prepare(given)
        if prepared.context:
            prepared = self.pipeline.alone(prepared) if rewrite else prepared.model_copy(update={"context": None})
        about = prepared.model_dump(include={"speaker", "date", "language", "original"})
        return given, prepared, Result(claim=prepared.text, **_passed_on(given), **about)

    def _queries_ahead(self, given: ClaimInput) -> list[str]:
        """What the archive's search will embed, so that a chunk's claims share batches."""
        return self.profile.matcher.queries(self.prepare(given.model_copy(update={"date": None})))


def _passed_on(given: ClaimInput) -> dict[str, Any]:
    return {name: getattr(given, name) for name in ("id", "worth", "repeats", "recognised")}


def _case(given: ClaimInput, claim: Claim) -> Case:
    """A case that is never stored."""
    asked = [text.strip() for text in given.questions]
    decision = Decision(questions=asked or None, go_on=bool(asked))
    return Case(
        id=0, version=1, status="waiting", working=True, claim=claim, suggestion=Suggestion(), decision=decision
    )
