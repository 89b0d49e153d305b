"""The verdict that earlier checks allow."""

from collections.abc import Sequence
from textwrap import shorten

from dubito.lexicon import say
from dubito.match.staleness import time_bound
from dubito.match.wording import Wording
from dubito.records import Claim, Label, Match, Verdict
from dubito.records.matches import WORTH_SHOWING

FALSE = (Label.FALSE, Label.PANTS_ON_FIRE)


def _denies(match: Match) -> bool:
    return any(difference.kind == "negation" for difference in match.differences)


def _implied(match: Match) -> Label | None:
    """What a match says of the new claim. "Fell 18%" being false does not make "rose 18%" true."""
    if match.caveat or match.relation == "related":
        return None
    if match.relation == "same":
        return match.label
    if match.label is Label.TRUE:
        return Label.FALSE
    return Label.TRUE if match.label in FALSE and _denies(match) else None


def disagreeing(matches: Sequence[Match]) -> list[Match]:
    """The checks of the claim, if they conflict. One that is only probably the same is enough to stop a verdict."""
    voices = [(match, label) for match in matches if (label := _implied(match))]
    if voices:
        voices += [
            (m, m.label)
            for m in matches
            if m.relation == "related" and m.confidence >= 0.5 and m.label and not m.caveat
        ]
    labels = {Label.FALSE if label in FALSE else label for _, label in voices}
    return [match for match, _ in voices] if len(labels) > 1 else []


def _cite(match: Match, language: str) -> str:
    publisher = match.publisher or say("match", language, "somebody")
    claim = shorten(match.claim.strip('«»“”" .'), 160, placeholder="…")
    cited = say("match", language, "check", publisher=publisher, claim=claim, rating=match.rating or match.label or "—")
    return cited + (say("match", language, "on", date=match.review_date) if match.review_date else "")


def lend(claim: Claim, matches: Sequence[Match]) -> Verdict:
    """A rating borrowed from the best match that may lend one, or the reason for none."""
    language = claim.language
    if conflict := disagreeing(matches):
        return Verdict(
            reason=say("match", language, "conflict", checks="; ".join(_cite(m, language) for m in conflict))
        )
    lender = min(filter(_implied, matches), key=lambda match: match.relation != "same", default=None)
    if lender is None:
        return Verdict(reason=_why_not(matches, language))
    key = "same" if lender.relation == "same" else "denial" if _denies(lender) else "contrary"
    reason = say("match", language, key, check=_cite(lender, language))
    if not (lender.review_date or lender.claim_date) and time_bound(Wording.of(claim)):
        reason += " " + say("match", language, "undated")
    return Verdict(label=_implied(lender), basis="archive", confidence=lender.confidence, reason=reason)


def _near_miss(match: Match) -> bool:
    """Whether its differences are worth telling. Between unrelated claims, everything differs."""
    return bool(match.differences) and match.score >= WORTH_SHOWING


def _why_not(matches: Sequence[Match], language: str) -> str:
    if not matches:
        return say("match", language, "nothing")
    best = matches[0]
    if best.relation != "related":
        key = "withheld" if best.caveat else "opposite"
        return say("match", language, key, check=_cite(best, language), caveat=best.caveat)
    if _near_miss(best):
        return say("match", language, "differs", differences="; ".join(found.text for found in best.differences[:3]))
    return say("match", language, "unsure")


def after_evidence(abstention: Verdict, matches: Sequence[Match], from_evidence: Verdict) -> Verdict:
    """The last word when the archive lent nothing. Evidence does not overrule fact-checkers who disagree."""
    if disagreeing(matches):
        return abstention
    if matches and (matches[0].relation != "related" or (_near_miss(matches[0]) and from_evidence.label is None)):
        return from_evidence.model_copy(update={"reason": f"{from_evidence.reason} {abstention.reason}"})
    return from_evidence
