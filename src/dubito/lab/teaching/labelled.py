"""Cases in the two forms that a desk writes: a claim with its expected finding, and a question with its answer."""

from pathlib import Path
from typing import Literal

from dubito.check.decision import FOLDED
from dubito.lab.teaching.families import Lesson
from dubito.lab.training.lines import read_lines
from dubito.records import Answer, Claim, ClaimInput, Paragraph, Record
from dubito.records.claims import ClaimText
from dubito.records.evidence import given_paragraphs
from dubito.records.results import Chance, Conclusion
from dubito.text.language import detect
from dubito.text.statements import to_statement

Truth = Literal["true", "false", "misleading", "cannot-tell"]

CLAIMS, ANSWERS = (Path(__file__).with_name(f"{name}.jsonl") for name in ("claims", "answers"))

CONCLUSION_OF: dict[Truth | Answer, Conclusion] = {
    "true": "supported",
    "yes": "supported",
    "false": "refuted",
    "no": "refuted",
    "misleading": "misleading",
    "cannot-tell": "not-enough-evidence",
    "unknown": "not-enough-evidence",
}
_TRUTHS: dict[Chance, Truth] = {
    "supported": "true",
    "refuted": "false",
    "misleading": "misleading",
    "not-enough-evidence": "cannot-tell",
}


def truth(conclusion: Conclusion | None) -> Truth:
    """A finding in the words of the cases."""
    return _TRUTHS[FOLDED[conclusion]] if conclusion else "cannot-tell"


def paragraphs(texts: list[str]) -> tuple[Paragraph, ...]:
    """A lesson's evidence."""
    return tuple(given_paragraphs(texts))


class KnownClaim(ClaimInput):
    """A claim with its evidence, and what a fact-checker would make of them."""

    expected: Truth

    @property
    def given(self) -> ClaimInput:
        """The input, without the answer."""
        return ClaimInput(**self.model_dump(exclude={"expected"}))

    def lesson(self, claim: Claim) -> Lesson:
        """`claim` is the input as a checker prepares it."""
        return Lesson(claim, paragraphs(self.evidence), CONCLUSION_OF[self.expected], "claims", self.claim)


class KnownAnswer(Record):
    """A question, the paragraphs to answer it from, and the right answer. Without `about` it is its own claim."""

    question: ClaimText
    evidence: list[str]
    answer: Answer
    kind: str | None = None
    about: ClaimInput | None = None

    @property
    def group(self) -> str:
        """Cases about one claim share an article."""
        return self.about.claim if self.about else self.question

    def lesson(self) -> Lesson:
        """Its statement as a claim."""
        language = detect(self.question)
        claim = Claim(text=to_statement(self.question, language)[0], language=language)
        return Lesson(claim, paragraphs(self.evidence), CONCLUSION_OF[self.answer], "questions", self.group)


def known_answers(path: Path = ANSWERS) -> list[KnownAnswer]:
    """By default Dubito's own."""
    return read_lines(path, KnownAnswer)
