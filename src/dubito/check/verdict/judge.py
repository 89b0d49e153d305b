"""From the answers to a finding and its label, or an abstention."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from dubito.check.verdict.confidence import Confidence
from dubito.check.verdict.context import ContextCheck, QuickContext
from dubito.check.verdict.parts import Part, central, cover
from dubito.check.verdict.reasons import facts, missing
from dubito.lexicon import say
from dubito.models.linear import Features
from dubito.models.protocols import Entailer
from dubito.records import Claim, Finding, Label, Question, Verdict
from dubito.text.passages import Passage

Passages = Callable[[], Sequence[Passage]]

_MOSTLY = 0.7
_LIKELY, _CLEARLY = 0.5, 0.7
# No verdict from evidence is certain.
_SUREST = 0.99
# That the context misleads is a small model's opinion, which no quote can verify.
_SUREST_OPINION = 0.75
# Among more sentences than this, the entailment model finds some contradiction by chance.
_FEW_PASSAGES = 4


class Judge(Protocol):
    """Draws a verdict from answered questions."""

    def needs_whole(self, claim: Claim, questions: Sequence[Question]) -> bool:
        """Whether the questions leave part of the claim out, so that the claim itself must be read too."""

    def judge(self, claim: Claim, questions: Sequence[Question], passages: Passages) -> Verdict:
        """`passages` gives what was read for the answers."""


@dataclass(frozen=True)
class Draft:
    """A finding before its confidence is known. `features` is None where people or arithmetic decided it all.

    `context` is how sure the second step was.
    """

    finding: Finding
    label: Label | None
    reason: str
    features: Features | None = None
    context: float = 1.0


class TwoStepJudge:
    """Evidence never gives pants-on-fire, which judges the speaker."""

    def __init__(self, entailer: Entailer, context: ContextCheck, confidence: Confidence, max_risk: float) -> None:
        self._entailer, self._context, self._confidence, self._max_risk = entailer, context, confidence, max_risk

    def needs_whole(self, claim: Claim, questions: Sequence[Question]) -> bool:
        """A part that fails settles a claim, and one that is open holds it up, whatever else it says."""
        parts = central(questions)
        holding = bool(questions) and all(part.state == "holds" for part in parts)
        return holding and not cover(claim, parts, self._entailer)

    def judge(self, claim: Claim, questions: Sequence[Question], passages: Passages) -> Verdict:
        """The draft, unless it is likelier to be wrong than the desk allows."""
        draft = self.draft(claim, questions, passages)
        if draft.label is None:
            return Verdict(finding=draft.finding, reason=draft.reason)
        surest = _SUREST_OPINION if draft.finding == "misleading" else _SUREST
        surest = min(surest, draft.context) if draft.finding == "supported" else surest
        confidence = min(self._confidence(draft.features), surest) if draft.features else _SUREST
        # The sums are sure, but not the choice of cells.
        confidence = min([confidence, *(each.confidence for each in questions if each.central and each.computed)])
        if 1 - confidence > self._max_risk:
            found = draft.reason.removeprefix(say("verdict", claim.language, "misleading")).strip()
            return Verdict(finding="not-enough-evidence", reason=say("verdict", claim.language, "unsure", reason=found))
        said = {"finding": draft.finding, "label": draft.label, "reason": draft.reason}
        return Verdict(**said, basis="evidence", confidence=round(confidence, 3))

    def draft(self, claim: Claim, questions: Sequence[Question], passages: Passages) -> Draft:
        """The first step: is the claim accurate as worded?"""
        parts, language = central(questions), claim.language
        holding, failing = ([part for part in parts if part.state == state] for state in ("holds", "fails"))
        unread = isinstance(self._context, QuickContext)
        if failing and unread and all(part.is_loose(language) for part in failing) and len(passages()) > _FEW_PASSAGES:
            return _withheld(say("verdict", language, "unsure", reason=facts(failing, language)))
        if failing and holding:
            share = len(holding) / len(parts)
            label = (
                Label.MOSTLY_TRUE
                if share >= _MOSTLY
                else Label.HALF_TRUE
                if share > 1 - _MOSTLY
                else Label.MOSTLY_FALSE
            )
            return self._drafted(
                claim, "partly-supported", label, facts([holding[0], failing[0]], language), holding + failing
            )
        if failing:
            label = Label.FALSE if len(failing) == len(parts) else Label.MOSTLY_FALSE
            return self._drafted(claim, "refuted", label, facts(failing, language), failing)
        if not parts or len(holding) < len(parts):
            disputed = any(part.question.standing == "disputed" for part in parts)
            return Draft("conflicting" if disputed else "not-enough-evidence", None, missing(parts, language))
        return self._in_context(claim, parts, questions, passages)

    def _in_context(self, claim: Claim, parts: list[Part], questions: Sequence[Question], passages: Passages) -> Draft:
        """The second step. A person's or a computed answer to an implied question is not weighed again."""
        language, accurate = claim.language, facts(parts, claim.language)
        implied = [Part(question) for question in questions if question.weight and not question.central]
        if against := [part for part in implied if part.certain and part.state == "fails"]:
            reason = f"{facts(parts[:1], language)} {facts(against[:1], language)}"
            return self._drafted(claim, "misleading", Label.HALF_TRUE, reason, parts)
        if all(part.certain for part in parts):
            return Draft("supported", Label.TRUE, accurate)
        heard = passages()
        backing = [passage for passage in heard if any(part.rests_on(passage) for part in parts)]
        rest = [passage for passage in heard if passage not in backing]
        impression = self._context.impression(claim, [part.needed for part in parts], backing, rest)
        if impression is None:
            return _withheld(say("verdict", language, "unweighed", reason=accurate))
        effect, chance, left_out = impression.effect, impression.chance, impression.left_out
        both = f"{accurate} {left_out or ''}".strip()
        if effect == "unproven" and chance >= _LIKELY:
            return _withheld(f"{say('verdict', language, 'alleged')} {both}")
        # A caveat that swayed the reader is never passed as fair, nor is a correction faulted for what it replaced.
        doubted = {"fair": "qualified", "misleading": "corrected"}.get(effect)
        standings = [part.question.standing for part in parts if part.question.standing]
        if chance < (_CLEARLY if effect == "fair" else _LIKELY) or doubted in standings:
            return _withheld(say("verdict", language, "unsure", reason=both))
        if effect == "fair":
            return self._drafted(claim, "supported", Label.TRUE, accurate, parts, chance)
        if effect == "superseded" and left_out:
            return self._drafted(claim, "refuted", Label.MOSTLY_FALSE, left_out, parts, chance)
        why = left_out or facts([part for part in implied if part.state != "open"][:1], language)
        reason = f"{say('verdict', language, 'misleading')} {why}".strip()
        return self._drafted(claim, "misleading", Label.HALF_TRUE, reason, parts, chance)

    def _drafted(
        self, claim: Claim, finding: Finding, label: Label, reason: str, parts: Sequence[Part], context: float = 1.0
    ) -> Draft:
        if all(part.certain for part in parts):
            return Draft(finding, label, reason)
        return Draft(finding, label, reason, self._confidence.features(claim, finding, parts), context)


def _withheld(reason: str) -> Draft:
    return Draft("not-enough-evidence", None, reason)
