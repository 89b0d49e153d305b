"""Evidence retrieval as Chen, Sriram, Choi and Durrett 2022 published it.

Only the chance of entailment is used, so a two-class NLI model serves as well as a three-class one.
"""

from collections.abc import Sequence

import numpy as np

from dubito.check.retrieval import Dossier
from dubito.models.encoders import Entailer
from dubito.models.protocols import ENTAILMENT, Floats
from dubito.records import Answer, Claim, Evidence, Paragraph, Question, Stance
from dubito.text.passages import passages

_PREMISE_TOKENS = 400
_SHOWN = 3


def entailment(paragraphs: Sequence[Paragraph], hypotheses: Sequence[str], entailer: Entailer) -> Floats:
    """One row a paragraph, one column a hypothesis. A paragraph too long for the model scores as its best passage."""
    rows = []
    for paragraph in paragraphs:
        whole = entailer.count_tokens(paragraph.text) <= _PREMISE_TOKENS
        premises = [paragraph.text] if whole else [passage.premise for passage in passages(paragraph)]
        chances = entailer.entail([(premise, hypothesis) for premise in premises for hypothesis in hypotheses])
        rows.append(chances[:, ENTAILMENT].reshape(len(premises), len(hypotheses)).max(axis=0))
    return np.array(rows, np.float32).reshape(len(paragraphs), len(hypotheses))


def merge(paragraphs: Sequence[Paragraph], support: Floats, refute: Floats, top_k: int) -> list[Evidence]:
    """The supporting and the refuting ranking as one, each paragraph once, at its higher score."""
    merged = []
    for at in np.argsort(-np.maximum(support, refute), kind="stable")[:top_k].tolist():
        stance: Stance = "supports" if support[at] >= refute[at] else "refutes"
        score = round(float(max(support[at], refute[at])), 4)
        merged.append(Evidence(**paragraphs[at].model_dump(), score=score, stance=stance))
    return merged


class PaperReader:
    """Scores each paragraph by its highest entailment over the statements, and over the negations."""

    def __init__(self, entailer: Entailer) -> None:
        self._entailer = entailer

    def rank(self, dossier: Dossier, questions: Sequence[Question], top_k: int) -> list[Evidence]:
        """The paper's merged ranking."""
        asked, paragraphs = [question for question in questions if question.statement], dossier.paragraphs
        if not asked or not paragraphs:
            return []
        support = entailment(paragraphs, [question.statement for question in asked], self._entailer)
        refute = entailment(paragraphs, [question.negation for question in asked], self._entailer)
        return merge(paragraphs, support.max(axis=1), refute.max(axis=1), top_k)

    def read(self, claim: Claim, questions: Sequence[Question], dossier: Dossier) -> list[Question]:
        """The paper stops at the ranking. So that its verdict probe can run, a question's best paragraph answers it."""
        answered = []
        for question in questions:
            best = self.rank(dossier, [question], _SHOWN)
            answer: Answer = "yes" if best and best[0].stance == "supports" else "no"
            found = {"answer": answer, "confidence": best[0].score, "evidence": best} if best else {}
            answered.append(question.model_copy(update=found))
        return answered
