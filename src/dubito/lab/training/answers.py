"""Fitting the confidence of answers to questions whose answers are known."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from dubito.check.questions.wording import from_text
from dubito.check.reading import QuickReader
from dubito.check.reading.quick.answers import Leaning
from dubito.check.retrieval import Dossier
from dubito.checker import Checker
from dubito.errors import InputError
from dubito.ingest.files import decode, opened
from dubito.lab.training.logistic import fit_logistic
from dubito.models.linear import Linear
from dubito.progress import track
from dubito.records import Answer, Claim, ClaimInput, Paragraph, Question, Record, explain
from dubito.records.claims import ClaimText
from dubito.records.evidence import GIVEN

Line = TypeVar("Line", bound=Record)

WRITTEN = Path(__file__).with_name("answer_cases.jsonl")
"""Short cases in English and Italian: invented, model-written and model-labelled."""


class Case(Record):
    """A question, the paragraphs to answer it from, and the right answer. Without `about` it is its own claim."""

    question: ClaimText
    evidence: list[str]
    answer: Answer
    kind: str | None = None
    about: ClaimInput | None = None

    def posed(self, checker: Checker) -> tuple[Claim, Question, Dossier]:
        """The case as the evidence stage gets it."""
        claim = checker.prepare(self.about or ClaimInput(claim=self.question))
        paragraphs = [Paragraph(source=GIVEN, paragraph=at, text=text) for at, text in enumerate(self.evidence)]
        question = from_text(claim, self.question)
        return claim, question, checker.pipeline.dossier(claim, [question], paragraphs)

    @property
    def group(self) -> str:
        """Cases about one claim share an article, so they stay in one fold."""
        return self.about.claim if self.about else self.question


@dataclass(frozen=True)
class Leant:
    """A case, and the side that its evidence takes."""

    case: Case
    leaning: Leaning | None


def read_cases(path: Path) -> list[Case]:
    """The cases of a JSON Lines file."""
    return read_lines(path, Case)


def read_lines(path: Path, kind: type[Line]) -> list[Line]:
    """A JSON Lines file of cases of any kind."""
    with opened(path) as file:
        lines = decode(file.read(), str(path)).split("\n")
    required = [repr(name) for name, field in kind.model_fields.items() if field.is_required()]
    remedy = f"Each line is JSON with {', '.join(required)}."
    cases = []
    for number, line in enumerate(lines, 1):
        try:
            cases += [kind.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise InputError(f"{path}, line {number}: {explain(error)}. {remedy}") from None
    if not cases:
        raise InputError(f"{path} holds no cases. {remedy}")
    return cases


def lean(checker: Checker, cases: Sequence[Case]) -> list[Leant]:
    """Read each case's evidence."""
    reader = QuickReader(checker.models, checker.settings.evidence)
    return [Leant(case, reader.weigh(*case.posed(checker))[1]) for case in track(cases, "Reading")]


def fit(read: Iterable[Leant]) -> Linear:
    """The chance that a side is right, from the cases in which the evidence takes one."""
    sided = [(each.leaning, each.case) for each in read if each.leaning and not each.leaning.conflict]
    return fit_logistic([(leaning.features, leaning.answer == case.answer) for leaning, case in sided])
