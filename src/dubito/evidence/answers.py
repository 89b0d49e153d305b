"""From what the passages say to yes, no or unknown."""

from collections.abc import Sequence
from pathlib import PurePath

from dubito.evidence.findings import Finding
from dubito.evidence.head import Features, load_head
from dubito.evidence.sources import is_listed
from dubito.lexicon import say
from dubito.records import Answer, Evidence, Question, Stance
from dubito.settings.evidence import EvidenceSettings

_STANCE = 0.5
_SHOWN = 3


def features(findings: Sequence[Finding]) -> Features:
    """What the head sees of a question."""
    return {
        "support": max((finding.support for finding in findings), default=0.0),
        "refute": max((finding.refute for finding in findings), default=0.0),
    }


def stance(finding: Finding) -> Stance:
    """Whether the passage takes a side."""
    return "supports" if finding.support > _STANCE else "refutes" if finding.refute > _STANCE else "context"


def answer(question: Question, findings: Sequence[Finding], settings: EvidenceSettings, language: str) -> Question:
    """The question with its answer."""
    yes = load_head("answers", settings.answer_weights).chance(features(findings))
    sure = max(yes, 1 - yes)
    given: Answer = "unknown" if sure < settings.min_confidence else "yes" if yes > 0.5 else "no"
    ordered = sorted(findings, key=lambda f: -max(f.support, f.refute))[:_SHOWN]
    evidence = [f.passage.quoted(max(f.support, f.refute), stance(f)) for f in ordered]
    return question.model_copy(update={"answer": given, "confidence": sure, "evidence": evidence})
