"""Evidence retrieval as Chen, Sriram, Choi and Durrett 2022 published it.

Only the chance of entailment is used, so a two-class NLI model serves as well as a three-class one.
"""

from collections.abc import Sequence

import numpy as np

from dubito.evidence.passages import passages
from dubito.models.encoders import NliEntailer
from dubito.models.protocols import ENTAILMENT, Floats
from dubito.records import Answer, Evidence, Paragraph, Question, Stance

_PREMISE_TOKENS = 400
_SHOWN = 3


def entailment(paragraphs: Sequence[Paragraph], hypotheses: Sequence[str], entailer: NliEntailer) -> Floats:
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


def read(
    questions: Sequence[Question], paragraphs: Sequence[Paragraph], entailer: NliEntailer, top_k: int
) -> tuple[list[Question], list[Evidence]]:
    """Scores each paragraph by its highest entailment over the statements, and over the negations.

    The paper stops there. So that its verdict probe can run, a question's best paragraph also answers it.
    """
    if not questions or not paragraphs:
        return list(questions), []
    support = entailment(paragraphs, [question.statement for question in questions], entailer)
    refute = entailment(paragraphs, [question.negation for question in questions], entailer)
    answered = []
    for at, question in enumerate(questions):
        best = merge(paragraphs, support[:, at], refute[:, at], _SHOWN)
        answer: Answer = "yes" if best[0].stance == "supports" else "no"
        answered.append(question.model_copy(update={"answer": answer, "confidence": best[0].score, "evidence": best}))
    return answered, merge(paragraphs, support.max(axis=1), refute.max(axis=1), top_k)
