"""The verdict probe of Chen, Sriram, Choi and Durrett 2022."""

from collections.abc import Sequence
from statistics import fmean

from dubito.check.judge import Judged
from dubito.check.retrieval import Dossier
from dubito.lexicon import say
from dubito.records import Claim, Finding, Label, Question, Verdict

_FINDINGS: list[Finding] = ["refuted", "refuted", "refuted", "partly-supported", "supported", "supported"]


class PaperJudge:
    """The share of answered questions that got a yes, cut into six equal bands."""

    def judge(self, claim: Claim, questions: Sequence[Question], dossier: Dossier, *, worded: bool = True) -> Judged:
        """No verdict if no question is answered."""
        answered = [question for question in questions if question.answer != "unknown"]
        if not answered:
            return Verdict(finding="not-enough-evidence", reason=say("verdict", claim.language, "no_evidence")), []
        yes = sum(question.answer == "yes" for question in answered)
        label = list(Label)[min(len(Label) * yes // len(answered), len(Label) - 1)]
        return Verdict(
            label=label,
            finding=_FINDINGS[label.step],
            basis="evidence",
            confidence=round(fmean(question.confidence for question in answered), 3),
            reason=say("verdict", claim.language, "share", yes=yes, total=len(answered)),
        ), []
