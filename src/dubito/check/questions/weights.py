"""Whether a question's yes speaks for or against the claim, and how central the question is."""

from collections.abc import Sequence

from dubito.models import Models
from dubito.records import Claim, Question
from dubito.records.questions import CENTRAL, IMPLIED
from dubito.text.statements import to_statement
from dubito.text.words import stems, words

_CLEAR, _NO_OBJECTION, _OWN_WORDS = 0.5, 0.3, 0.85
_PREMISE = 1200


def asserted(claim: Claim) -> str:
    """What the verdict is about. For a question, that is the statement which a yes would make."""
    text = claim.text.strip()
    return to_statement(text, claim.language)[0] if text.endswith("?") else text


def weigh(claim: Claim, questions: Sequence[Question], models: Models) -> list[Question]:
    """The questions with `weight` filled in. One that has a weight already keeps it."""
    return [
        question
        if question.weight is not None
        else question.model_copy(update={"weight": round(_weight(claim, question, models), 2)})
        for question in questions
    ]


def with_its_side(claim: Claim, question: Question, models: Models) -> Question:
    """A literal question may ask the opposite of the claim: "Does he qualify?" for "He does not even qualify"."""
    opposite = question.kind == "literal" and question.weight and _weight(claim, question, models) <= -CENTRAL
    return question.model_copy(update={"weight": -1.0}) if opposite else question


def _weight(claim: Claim, question: Question, models: Models) -> float:
    """The claim takes a side on a question if it entails the statement, or the negation."""
    text = asserted(claim)
    if words(question.text) == words(claim.text) or words(question.statement) == words(text):
        return 1.0
    if len(text) > _PREMISE and question.span:
        text = claim.text[max(0, question.span.start - 200) :][:_PREMISE]
    entailed, _, contradicted = models.entailer.entail([(text, question.statement)])[0].tolist()
    objection = contradicted
    if contradicted > _CLEAR:
        # NLI calls a mere change of subject a contradiction, but does not find the negation entailed then.
        contradicted = min(contradicted, float(models.entailer.entail([(text, question.negation)])[0, 0]))
    side = float(entailed - contradicted)
    if abs(side) > _CLEAR:
        return (1.0 if question.kind == "literal" else CENTRAL) * (1 if side > 0 else -1)
    # NLI is unsure of "Says that..." and of an "I" replaced by a name, though the words are the claim's own.
    return 1.0 if objection < _NO_OBJECTION and _in_its_own_words(claim, question) else IMPLIED * side


def _in_its_own_words(claim: Claim, question: Question) -> bool:
    if question.kind != "literal" or question.span is None:
        return False
    asked = set(stems(question.statement, claim.language))
    known = set(stems(f"{claim.text} {claim.speaker or ''}", claim.language))
    return bool(asked) and len(asked & known) >= _OWN_WORDS * len(asked)
