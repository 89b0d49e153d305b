"""Claims with the questions that people asked of them: ClaimDecomp's rows, or a desk's own."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel, Field, ValidationError

from dubito.check.questions.wording import from_text
from dubito.errors import InputError
from dubito.records import Claim, Question, explain
from dubito.records.claims import ClaimText
from dubito.text.dates import parse_date
from dubito.text.language import detect

_RULING = re.compile(r"\b(?:[Ww]e rate|[Ww]e rule|[Oo]ur ruling|Pants on Fire)\b")
_JOINED = re.compile(r"\s,\s(?=(?:Did|Does|Do|Is|Are|Was|Were|Has|Have|Will|Would|Can)\b)")
_STATED = re.compile(r"stated on (\w+ \d+, \d{4})")


@dataclass(frozen=True)
class Example:
    """A claim, its questions, and what the fact-checker found, less the ruling. Some have the `evidence` at hand."""

    claim: Claim
    questions: Sequence[str]
    justification: Sequence[str] = ()
    evidence: Sequence[str] = ()
    whole: Sequence[Question] = ()
    moves: Mapping[str, str] = field(default_factory=dict)
    """The fact-checker's move that each implied question makes, such as "Trend", by the question's text."""

    def records(self) -> list[Question]:
        """The questions with their kinds and statements, as the file gave them `whole` or else as code makes them."""
        known = {each.text: each for each in self.whole}
        return [known.get(text) or from_text(self.claim, text) for text in self.questions]


class _Annotation(BaseModel):
    questions: list[str]


class _Asked(Question):
    move: str | None = Field(default=None, pattern=r"^\w+$")


class _Row(BaseModel):
    claim: ClaimText
    speaker: str | None = None
    person: str | None = None
    date: str | None = None
    venue: str | None = None
    language: str | None = None
    evidence: list[str] = []
    questions: list[str | _Asked] = []
    annotations: list[_Annotation] = []
    justification: list[str] | str | None = None


def _tidy(question: str) -> list[str]:
    """ClaimDecomp's training lists have stray quotes, and two questions joined by a comma."""
    texts = [" ".join(part.lstrip('", ').rstrip("? ").split()) for part in _JOINED.split(question)]
    return [f"{text[0].upper()}{text[1:]}?" for text in texts if text]


def without_ruling(paragraphs: Iterable[str]) -> list[str]:
    """A justification without the sentences that give the rating."""
    split = [re.split(r"(?<=[.!?])\s+", paragraph) for paragraph in paragraphs]
    return [text for parts in split if (text := " ".join(part for part in parts if not _RULING.search(part)))]


def _example(row: _Row) -> Example:
    stated = _STATED.search(row.venue or "")
    day = row.date or (stated[1] if stated else None)
    about = {"speaker": row.speaker or row.person, "date": parse_date(day) if day else None}
    claim = Claim(text=row.claim, language=row.language or detect(row.claim), **about)
    asked = row.questions or [text for annotation in row.annotations for text in annotation.questions]
    questions = [
        text for question in asked for text in (_tidy(question) if isinstance(question, str) else [question.text])
    ]
    if not questions:
        raise InputError("it has no questions")
    findings = [row.justification] if isinstance(row.justification, str) else row.justification or []
    asked_whole = [each for each in row.questions if isinstance(each, _Asked)]
    whole = [Question(**each.model_dump(exclude={"move"})) for each in asked_whole]
    moves = {each.text: each.move for each in asked_whole if each.move}
    return Example(claim, questions, without_ruling(findings), row.evidence, whole, moves)


def parse_examples(text: str, source: str) -> list[Example]:
    """The examples in JSON Lines. `source` names the file in messages."""
    examples = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            examples += [_example(_Row.model_validate_json(line))] if line.strip() else []
        except (ValidationError, InputError) as error:
            fault = explain(error) if isinstance(error, ValidationError) else str(error)
            raise InputError(
                f"Line {number} of {source} is no example ({fault}). "
                'Write one object a line, such as {"claim": "...", "questions": ["...?"]}.'
            ) from error
    if not examples:
        raise InputError(f"{source} has no examples. Give a JSON Lines file of claims with their questions.")
    return examples
