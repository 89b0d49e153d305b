"""Questions with no model: the claim's clauses, and the patterns that its words call for."""

from collections.abc import Sequence

from dubito.decompose.implied import implied_questions
from dubito.decompose.literal import literal_questions
from dubito.decompose.selection import choose, covering, distinct
from dubito.lexicon import LANGUAGES, say
from dubito.records import Claim, Question

FOLLOW_UPS = 2


def filled_up(claim: Claim, questions: Sequence[Question]) -> list[Question]:
    """The questions, with plainer ones added if the user has asked for more than there are."""
    missing = (claim.count or 0) - len(questions)
    if missing <= 0:
        return list(questions)
    reserve = implied_questions(claim, "reserve")
    spare = [*literal_questions(claim), *implied_questions(claim), *reserve]
    ordered = [*distinct(spare, claim.language, questions), *reserve]
    unasked = {question.text: question for question in ordered if all(question.text != q.text for q in questions)}
    return [*questions, *list(unasked.values())[:missing]]


class RuleDecomposer:
    """English and Italian by rule. In another language, each sentence becomes a question."""

    needs_context = False

    def decompose(self, claim: Claim, context: Sequence[str] = ()) -> list[Question]:
        """The claim's questions."""
        return filled_up(claim, choose(claim, covering(claim), implied_questions(claim)))

    def follow_up(self, claim: Claim, asked: Sequence[Question], context: Sequence[str]) -> list[Question]:
        """The best of the questions that there was no room for."""
        return distinct([*literal_questions(claim), *implied_questions(claim)], claim.language, asked)[:FOLLOW_UPS]

    def warning(self, claim: Claim) -> str | None:
        """Says so if the language has no rules, or if the claim gives fewer questions than were asked for."""
        if claim.language not in LANGUAGES:
            return say("questions", "en", "unsupported", language=claim.language)
        if claim.count and (found := len(self.decompose(claim))) < claim.count:
            return say("questions", claim.language, "fewer", found=found, count=claim.count)
        return None
