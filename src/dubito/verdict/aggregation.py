"""The verdict."""

from collections.abc import Sequence

from dubito.models import Models
from dubito.records import Claim, Label, Method, Question, Verdict
from dubito.verdict.weights import weigh


def aggregate(claim: Claim, questions: Sequence[Question], models: Models, method: Method = "default") -> Verdict:
    """A label from the answers, or an abstention."""
    if all(question.answer == "unknown" for question in questions):
        return Verdict(reason="No question could be answered. Look for: " + " ".join(q.text for q in questions))
    weighed = weigh(claim, questions, models)
    votes = [(q.weight or 0) * (1 if q.answer == "yes" else -1) for q in weighed if q.answer != "unknown"]
    total = sum(map(abs, votes))
    if total < 0.5:
        return Verdict(reason="The central questions are open.")
    label = list(Label)[3 + round(2 * sum(votes) / total)]
    reason = " ".join(f"{question.text} {question.answer}." for question in weighed)
    return Verdict(label=label, basis="evidence", confidence=abs(sum(votes)) / total, reason=reason)
