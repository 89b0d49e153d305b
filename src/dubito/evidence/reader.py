"""The evidence stage: paragraphs and questions in, answers and a ranking out."""

from collections.abc import Sequence

from dubito.evidence import paper
from dubito.evidence.answers import answer
from dubito.evidence.findings import Finding, Judge
from dubito.evidence.hearsay import voice
from dubito.evidence.passages import Passage, passages
from dubito.evidence.search import relevance, search
from dubito.evidence.sources import admitted
from dubito.evidence.statement import Statement
from dubito.models import Models
from dubito.records import Claim, Evidence, Method, Paragraph, Question
from dubito.settings.evidence import EvidenceSettings

_RERANKED, _WEIGHED = 8, 4
_RELEVANT = -4.0


class Reader:
    """Answers a claim's questions from the paragraphs at hand."""

    def __init__(self, models: Models, settings: EvidenceSettings, method: Method = "default") -> None:
        self._models, self._settings, self._method = models, settings, method

    def read(
        self, claim: Claim, questions: Sequence[Question], paragraphs: Sequence[Paragraph], top_k: int = 5
    ) -> tuple[list[Question], list[Evidence]]:
        """The questions with their answers, and the `top_k` paragraphs that bear most on the claim."""
        if self._method == "paper":
            return paper.read(questions, admitted(paragraphs, self._settings), self._models.entailer, top_k)
        pool = self.passages(paragraphs)
        answered = [answer(q, self.findings(claim, q, pool), self._settings, claim.language) for q in questions]
        found = {(e.source, e.paragraph): e for q in answered for e in q.evidence}
        return answered, sorted(found.values(), key=lambda evidence: -evidence.score)[:top_k]

    def context(self, claim: Claim, paragraphs: Sequence[Paragraph], k: int) -> list[str]:
        """The `k` passages nearest the claim that do not merely repeat it. No NLI runs."""
        nearest = search(claim.text, claim.language, self.passages(paragraphs), self._models)
        return [each.passage.premise for each in nearest if voice(each.passage, claim).kind != "passed-on"][:k]

    def passages(self, paragraphs: Sequence[Paragraph]) -> list[Passage]:
        """All that may be read, copies once."""
        return [passage for paragraph in admitted(paragraphs, self._settings) for passage in passages(paragraph)]

    def findings(self, claim: Claim, question: Question, pool: Sequence[Passage]) -> list[Finding]:
        """What the most relevant passages say of a question, most relevant first."""
        judge = Judge(Statement(question.statement, claim.language, claim.date), claim, self._models.entailer)
        nearest = search(question.statement, claim.language, pool, self._models)[:_RERANKED]
        found = list(map(Finding, nearest, relevance(question.text, nearest, self._models)))
        found = sorted((each for each in found if each.relevance > _RELEVANT), key=lambda each: -each.relevance)
        found = [judge.screen(each) for each in found]
        changes = {each.passage: each for each in judge.changes([each for each in found if each.usable])}
        chosen = [each for each in found if each.usable][:_WEIGHED]
        return [changes.get(each.passage) or (judge.weigh(each) if each in chosen else each) for each in found]
