"""What people's answers and code's sums establish. Where that settles the claim, nothing is left to weigh."""

from collections.abc import Sequence

from dubito.check.decision import FOLDED
from dubito.check.parts import Part, central, cover
from dubito.check.reason import facts, missing
from dubito.lexicon import say
from dubito.models.encoders import Entailer
from dubito.records import Claim, Finding, Label, Paragraph, Question, Span, Verdict
from dubito.records.results import Chance
from dubito.text.passages import Passage

DESK = "verified by the desk"
"""The source of the lines that hold established facts."""

_MOSTLY = 0.7
# No verdict from evidence is certain.
SUREST = 0.99


def established(questions: Sequence[Question]) -> list[Part]:
    """The questions to which a person or arithmetic gave a yes or a no."""
    return [part for part in map(Part, questions) if part.certain and part.state != "open"]


def established_lines(questions: Sequence[Question], language: str) -> list[Passage]:
    """For the end of the brief."""
    known = [part.found for part in established(questions) if part.found]
    return [
        Passage(Paragraph(source=DESK, paragraph=at, text=text), Span(start=0, end=len(text)), language)
        for at, text in enumerate(known)
    ]


def undoing(questions: Sequence[Question]) -> list[Part]:
    """The established answers that go against the claim's impression, though not against its words."""
    implied = [Part(question) for question in questions if question.weight and not question.central]
    return [part for part in implied if part.certain and part.state == "fails"]


def settled(claim: Claim, questions: Sequence[Question], entailer: Entailer) -> Verdict | None:
    """The verdict that follows by logic. None where the evidence still has to be weighed."""
    parts, language = central(questions), claim.language
    holding, failing = ([part for part in parts if part.state == state] for state in ("holds", "fails"))
    if sure := [part for part in failing if part.certain]:
        if not holding:
            label = Label.FALSE if len(failing) == len(parts) else Label.MOSTLY_FALSE
            return _verdict("refuted", label, sure, language)
        share = len(holding) / len(parts)
        label = (
            Label.MOSTLY_TRUE if share >= _MOSTLY else Label.HALF_TRUE if share > 1 - _MOSTLY else Label.MOSTLY_FALSE
        )
        return _verdict("partly-supported", label, [holding[0], sure[0]], language)
    if disputed := [part.question for part in parts if part.question.working and part.question.standing == "disputed"]:
        reason = f"{say('verdict', language, 'conflicting')} {missing(disputed, language)}"
        return Verdict(finding="conflicting", reason=reason, chances=_chances("conflicting", 1.0))
    if any(part.certain and part.state == "open" for part in parts):
        reason = f"{say('verdict', language, 'left_open')} {missing(questions, language)}"
        return Verdict(finding="not-enough-evidence", reason=reason, chances=_chances("not-enough-evidence", 1.0))
    if not (all(part.certain for part in parts) and cover(claim, parts, entailer)):
        return None
    if against := undoing(questions):
        return _verdict("misleading", Label.HALF_TRUE, [parts[0], against[0]], language)
    return _verdict("supported", Label.TRUE, parts, language)


def _verdict(finding: Finding, label: Label, parts: Sequence[Part], language: str) -> Verdict:
    confidence = min([SUREST, *(part.question.confidence for part in parts)])
    said = {"reason": facts(parts, language), "chances": _chances(finding, confidence)}
    return Verdict(finding=finding, label=label, basis="evidence", confidence=confidence, **said)


def _chances(finding: Finding, confidence: float) -> dict[Chance, float]:
    chances = dict.fromkeys(FOLDED.values(), 0.0)
    chances["not-enough-evidence"] = round(1 - confidence, 4)
    return chances | {FOLDED[finding]: confidence}
