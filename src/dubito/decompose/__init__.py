"""From a claim to the yes/no questions that settle it."""

from collections.abc import Sequence

from dubito.decompose.literal import from_texts, literal_questions
from dubito.models import Models
from dubito.records import Claim, Method, Question
from dubito.settings import Settings

__all__ = ["Decomposer", "build_decomposer", "from_texts"]


class Decomposer:
    """Literal questions by rule."""

    needs_context = False

    def decompose(self, claim: Claim, context: Sequence[str] = ()) -> list[Question]:
        """The claim's questions."""
        return literal_questions(claim)[: claim.count or 6]

    def follow_up(self, claim: Claim, asked: Sequence[Question], context: Sequence[str]) -> list[Question]:
        """The literal questions not yet asked."""
        return [q for q in literal_questions(claim) if q.text not in {a.text for a in asked}][:2]

    def warning(self, claim: Claim) -> str | None:
        """What the user should know about the questions."""
        return None


def build_decomposer(settings: Settings, models: Models, method: Method = "default") -> Decomposer:
    """The decomposer that the settings name."""
    return Decomposer()
