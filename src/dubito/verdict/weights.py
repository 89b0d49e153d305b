"""Whether a question's yes speaks for or against the claim, and how central the question is."""

from collections.abc import Sequence

from dubito.models import Models
from dubito.records import Claim, Question
from dubito.text.statements import to_statement
from dubito.text.words import words


def asserted(claim: Claim) -> str:
    """What the verdict is about. For a question, that is the statement which a yes would make."""
    text = claim.text.strip()
    return to_statement(text, claim.language)[0] if text.endswith("?") else text


def weigh(claim: Claim, questions: Sequence[Question], models: Models) -> list[Question]:
    """The questions with `weight` filled in. One that has a weight already keeps it."""
    text = asserted(claim)
    return [
        question
        if question.weight is not None
        else question.model_copy(update={"weight": _weight(text, question, models)})
        for question in questions
    ]


def _weight(claim: str, question: Question, models: Models) -> float:
    if words(claim) == words(question.statement):
        return 1.0
    entailed, _, contradicted = models.entailer.entail([(claim, question.statement)])[0].tolist()
    return round(float(entailed - contradicted), 2)
