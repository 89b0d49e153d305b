"""Picks each stage's implementation, once: careful, quick or the papers'."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol, get_args

from dubito.check.answers import Answerer
from dubito.check.judge import FittedJudge, Judge
from dubito.check.questions import ModelWriter, PlainWriter, QuestionWriter
from dubito.check.questions.examples import Example
from dubito.check.reading import Reader
from dubito.check.retrieval import Dossier, merge
from dubito.match import Matcher
from dubito.models import Models
from dubito.models.language import LanguageModel
from dubito.models.language.adapter import Adapter
from dubito.papers.evidence import PaperReader
from dubito.papers.generators import GeneratorWriter
from dubito.papers.matching import PaperMatcher
from dubito.papers.verdict import PaperJudge
from dubito.records import Claim, Evidence, Hit, Match, Method, Question, Verdict
from dubito.settings import Settings
from dubito.settings.questions import Variant
from dubito.tables.answering import TableReader
from dubito.triage import triage

Examples = Callable[[], Sequence[Example]]

# At these, about one teaching case in twenty gets a verdict on the wrong side in cross-validation. The small models
# cannot see what a context means, so their less sure verdicts fail on just the claims that mislead.
_MAX_RISK = {"careful": 0.3, "quick": 0.25}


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


class Answering(Protocol):
    """Answers questions."""

    def read(self, claim: Claim, questions: Sequence[Question], dossier: Dossier) -> list[Question]:
        """The questions, each with its answer and the paragraphs that it rests on."""


@dataclass(frozen=True)
class Profile:
    """The stages. `ranking` gives a result's own list of evidence, and `rounds` counts those of further questions."""

    matcher: Matching
    writer: QuestionWriter
    reader: Answering
    ranking: Callable[[Dossier, Sequence[Question], int], list[Evidence]]
    judge: Judge
    rounds: int
    tables: TableReader | None = None
    model: LanguageModel | None = None


def build(settings: Settings, models: Models, method: Method, examples: Examples) -> Profile:
    """No model is loaded before a stage needs it."""
    careful, evidence = settings.profile == "careful", settings.evidence
    if method == "paper":
        reader, own = PaperReader(models.entailer), settings.questions
        named = settings if own.decomposer != "default" else with_decomposer(settings, "multiple")
        return Profile(
            PaperMatcher(settings.match), writer(named, models, examples), reader, reader.rank, PaperJudge(), 0
        )
    chosen, model = writer(settings, models, examples), models.language if careful else None
    reading = Reader(models, model, evidence.verdict_weights)
    return Profile(
        Matcher(models, settings.match, partial(triage, embedder=models.spotting), model=model),
        chosen,
        Answerer(reading, evidence),
        lambda dossier, questions, top_k: merge(dossier.quotes(top_k), questions, top_k),
        FittedJudge(reading, evidence.max_risk or _MAX_RISK[settings.profile]),
        evidence.rounds,
        TableReader(model, models.embedder),
        model,
    )


def with_decomposer(settings: Settings, name: str) -> Settings:
    """The same settings, with another writer of questions."""
    return settings.model_copy(update={"questions": settings.questions.model_copy(update={"decomposer": name})})


def writer(settings: Settings, models: Models, examples: Examples) -> QuestionWriter:
    """The writer that the settings name."""
    own = settings.questions
    t5 = None if own.adapter and Adapter(own.adapter).path.exists() else own.adapter
    if own.decomposer in get_args(Variant):
        return GeneratorWriter(models.generator(t5), own.decomposer)  # type: ignore[arg-type]
    if t5:
        generator = models.generator(t5)
        return GeneratorWriter(generator, generator.recipe.variants[0])
    return ModelWriter(models, own, examples) if settings.profile == "careful" else PlainWriter()
