"""The quick profile's reader."""

from collections.abc import Sequence

from dubito.check.reading.protocol import Material
from dubito.check.reading.quick.answers import Leaning, answer, leaning
from dubito.check.reading.quick.findings import Weighed
from dubito.check.reading.quick.second_reading import read_again
from dubito.check.reading.quick.selection import findings
from dubito.lexicon import say
from dubito.models import Models
from dubito.models.linear import Linear, load_fitted
from dubito.records import Claim, Question
from dubito.settings.evidence import EvidenceSettings
from dubito.text.numbers.statement import Statement

# With fewer passages than this, each is read alone and that is all.
_STORY = 8


class QuickReader:
    """Answers yes/no questions by entailment."""

    def __init__(self, models: Models, settings: EvidenceSettings) -> None:
        self._models, self._settings = models, settings

    def read(self, claim: Claim, questions: Sequence[Question], material: Material) -> list[Question]:
        """The questions with their answers."""
        weights = load_fitted(Linear, __package__, "answers", self._settings.answer_weights)
        return [
            answer(each, *self.weigh(claim, each, material), weights, self._settings.min_confidence, claim.language)
            if each.statement
            else each.model_copy(update={"note": say("evidence", claim.language, "yes_no_only")})
            for each in questions
        ]

    def weigh(self, claim: Claim, question: Question, material: Material) -> tuple[list[Weighed], Leaning | None]:
        """What each passage says, and the side that they take, before any confidence is put on it."""
        statement = Statement(question.statement, claim.language, claim.date, question.negation)
        found, nearest = findings(claim, question.text, statement, material.search(statement.text), self._models)
        again, pool = None, len(material.passages)
        if nearest and pool >= _STORY:
            again = read_again(claim, question.text, statement, nearest, self._models, self._settings.ask_generator)
        return found, leaning(statement, found, pool, again)
