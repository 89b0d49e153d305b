"""Picks each stage's implementation, once: careful, quick or the papers'."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol, get_args

from dubito.check.questions import ModelWriter, PlainWriter, QuestionWriter
from dubito.check.questions.examples import Example
from dubito.check.reading import CarefulReader, QuickReader, Reader
from dubito.check.retrieval import Dossier, merge
from dubito.check.verdict import CarefulContext, Judge, QuickContext, TwoStepJudge
from dubito.check.verdict.confidence import Confidence
from dubito.errors import InputError
from dubito.match import Matcher
from dubito.models import Models
from dubito.models.language import LanguageModel
from dubito.papers.evidence import PaperReader
from dubito.papers.generators import GeneratorWriter
from dubito.papers.matching import PaperMatcher
from dubito.papers.verdict import PaperJudge
from dubito.records import Claim, Evidence, Hit, Match, Method, Question, Verdict
from dubito.settings import Settings
from dubito.settings.questions import Variant
from dubito.tables.answering import TableReader
from dubito.triage import triage
from dubito.triage.spotting import worth

Examples = Callable[[], Sequence[Example]]


class Matching(Protocol):
    """Relates a claim to earlier checks."""

    @property
    def by_words(self) -> bool:
        """Whether the archive is searched by words as well as by vector."""

    def queries(self, claim: Claim) -> list[str]:
        """The texts to search the archive for."""

    def match(self, claim: Claim, hits: Sequence[Hit], at_least: int = 0) -> list[Match]:
        """The candidates, best first, each with its relation to the claim."""

    def lend(self, claim: Claim, matches: Sequence[Match]) -> Verdict:
        """The verdict that the matches allow."""

    def warning(self, claim: Claim) -> str | None:
        """What the user should know about these matches."""


@dataclass(frozen=True)
class Profile:
    """The stages. `ranking` gives a result's own list of evidence, and `rounds` counts those of implied questions."""

    matcher: Matching
    writer: QuestionWriter
    reader: Reader
    ranking: Callable[[Dossier, Sequence[Question], int], list[Evidence]]
    judge: Judge
    rounds: int
    tables: TableReader | None = None
    rewriter: LanguageModel | None = None


def build(settings: Settings, models: Models, method: Method, examples: Examples) -> Profile:
    """No model is loaded before a stage needs it."""
    careful, evidence = settings.profile == "careful", settings.evidence
    if method == "paper":
        reader, own = PaperReader(models.entailer), settings.questions
        named = settings if own.decomposer != "default" else with_decomposer(settings, "multiple")
        return Profile(
            PaperMatcher(settings.match), writer(named, models, examples), reader, reader.rank, PaperJudge(), 0
        )
    chosen, context = writer(settings, models, examples), CarefulContext(models.language)
    language = models.language if careful else None
    confidence = Confidence(models.entailer, language, evidence.verdict_weights)
    return Profile(
        Matcher(models, settings.match, triage, language=language),
        chosen,
        CarefulReader(models.language, models.entailer, context.supersedes, evidence)
        if careful
        else QuickReader(models, evidence),
        lambda dossier, questions, top_k: merge(dossier.quotes(top_k), questions, top_k),
        TwoStepJudge(models.entailer, context if careful else QuickContext(), confidence, evidence.max_risk),
        chosen.rounds * settings.questions.implied + evidence.rounds,
        TableReader(language, models.embedder),
        language,
    )


def with_decomposer(settings: Settings, name: str) -> Settings:
    """The same settings, with another writer of questions."""
    return settings.model_copy(update={"questions": settings.questions.model_copy(update={"decomposer": name})})


def writer(settings: Settings, models: Models, examples: Examples) -> QuestionWriter:
    """The writer that the settings name. `rules` is an old name for the profile's own."""
    own = settings.questions
    asking = partial(ModelWriter, embedder=models.embedder, spotter=partial(worth, models.spotting), examples=examples)
    if own.decomposer in get_args(Variant):
        return GeneratorWriter(models.generator(own.adapter), own.decomposer)  # type: ignore[arg-type]
    if own.decomposer == "chat":
        if not own.chat_url:
            raise InputError("The chat decomposer has no server. Set DUBITO_QUESTIONS__CHAT_URL or questions.chat_url.")
        return asking(models.served(own.chat_url, own.chat_model, own.chat_key))
    if own.adapter and own.decomposer == "default":
        generator = models.generator(own.adapter)
        return GeneratorWriter(generator, generator.recipe.variants[0])
    return asking(models.language) if settings.profile == "careful" else PlainWriter()
