"""The evidence stage: paragraphs and questions in, answers and a ranking out."""

from collections.abc import Sequence

from dubito.evidence import paper
from dubito.evidence.answers import Leaning, answer, leaning
from dubito.evidence.findings import Finding
from dubito.evidence.hearsay import voice
from dubito.evidence.merging import merge
from dubito.evidence.passages import Passage, passages
from dubito.evidence.ranking import rank
from dubito.evidence.search import search
from dubito.evidence.second_reading import read_again
from dubito.evidence.selection import findings
from dubito.evidence.sources import admitted
from dubito.evidence.statement import Statement
from dubito.evidence.weights import answer_weights, ranking_weights
from dubito.models import Models
from dubito.records import Claim, Evidence, Method, Paragraph, Question
from dubito.settings.evidence import EvidenceSettings

# With fewer passages than this, each is read alone and that is all.
_STORY = 8


class Reader:
    """Answers a claim's questions from the paragraphs at hand."""

    def __init__(self, models: Models, settings: EvidenceSettings, method: Method = "default") -> None:
        self._models, self._settings, self._method = models, settings, method

    def read(
        self, claim: Claim, questions: Sequence[Question], paragraphs: Sequence[Paragraph], top_k: int = 5
    ) -> tuple[list[Question], list[Evidence]]:
        """The questions with their answers, and the `top_k` paragraphs that bear most on the claim."""
        if self._method == "paper":
            answered, ranked = paper.read(questions, admitted(paragraphs, self._settings), self._models.entailer, top_k)
        else:
            pool = self.passages(paragraphs)
            answered = [self._answer(claim, question, pool) for question in questions]
            weights = ranking_weights(self._settings.ranking_weights)
            ranked = merge(rank(claim, pool, weights, self._models, top_k), answered, top_k) if top_k else []
        marked = [each.model_copy(update={"evidence": _dated(claim, each.evidence)}) for each in answered]
        return marked, _dated(claim, ranked)

    def context(self, claim: Claim, paragraphs: Sequence[Paragraph], k: int) -> list[str]:
        """The `k` passages nearest the claim that do not merely repeat it. No NLI runs."""
        nearest = search(claim.text, claim.language, self.passages(paragraphs), self._models)
        return [each.passage.premise for each in nearest if voice(each.passage, claim).kind != "passed-on"][:k]

    def passages(self, paragraphs: Sequence[Paragraph]) -> list[Passage]:
        """All that may be read, copies once."""
        return [passage for paragraph in admitted(paragraphs, self._settings) for passage in passages(paragraph)]

    def leaning(self, claim: Claim, question: Question, paragraphs: Sequence[Paragraph]) -> Leaning | None:
        """The side that the evidence takes, before any confidence is put on it."""
        return self._weigh(claim, question, self.passages(paragraphs))[1]

    def _weigh(self, claim: Claim, question: Question, pool: Sequence[Passage]) -> tuple[list[Finding], Leaning | None]:
        statement = Statement(question.statement, claim.language, claim.date, question.negation)
        found, nearest = findings(claim, question.text, statement, pool, self._models, self._settings.trusted)
        again = None
        if nearest and len(pool) >= _STORY:
            again = read_again(claim, question.text, statement, nearest, self._models, self._settings.ask_generator)
        return found, leaning(statement, found, len(pool), again)

    def _answer(self, claim: Claim, question: Question, pool: Sequence[Passage]) -> Question:
        weights = answer_weights(self._settings.answer_weights)
        found, lean = self._weigh(claim, question, pool)
        return answer(question, found, lean, weights, self._settings.min_confidence, claim.language)


def _dated(claim: Claim, found: Sequence[Evidence]) -> list[Evidence]:
    return [
        each.model_copy(update={"after_claim": True}) if claim.date and each.date and each.date > claim.date else each
        for each in found
    ]
