"""Matching as in Valer, Ramponi and Tonelli 2023: the majority of the n nearest claims with cosine above τ."""

from collections import Counter
from collections.abc import Sequence

from dubito.lexicon import say
from dubito.records import Claim, Hit, Label, Match, Verdict
from dubito.settings.matching import MatchSettings


def fold(label: Label) -> Label:
    """The paper's two classes."""
    return Label.TRUE if label in (Label.TRUE, Label.MOSTLY_TRUE) else Label.FALSE


def matches(hits: Sequence[Hit], n: int, tau: float) -> list[Match]:
    """The hits by cosine. Those that the method keeps are marked `same`."""
    return [
        Match(
            **hit.entry.model_dump(exclude={"language"}),
            score=round(hit.cosine, 4),
            relation="same" if place < n and hit.cosine > tau else "related",
        )
        for place, hit in enumerate(sorted(hits, key=lambda hit: -hit.cosine))
    ]


def vote(claim: Claim, found: Sequence[Match]) -> Verdict:
    """The majority label; in a tie, the nearest check's. The confidence is that check's cosine, uncalibrated."""
    voters = [(fold(match.label), match.score) for match in found if match.relation == "same" and match.label]
    if not voters:
        return Verdict(reason=say("match", claim.language, "paper_none"))
    label, votes = Counter(label for label, _ in voters).most_common(1)[0]
    reason = say("match", claim.language, "paper", votes=votes, count=len(voters))
    return Verdict(
        label=label, basis="archive", confidence=max(s for voted, s in voters if voted is label), reason=reason
    )


class PaperMatcher:
    """The method as a stage."""

    by_words = False
    lend = staticmethod(vote)

    def __init__(self, settings: MatchSettings) -> None:
        self._settings = settings

    def queries(self, claim: Claim) -> list[str]:
        """The claim as typed."""
        return [claim.text]

    def match(self, claim: Claim, hits: Sequence[Hit], at_least: int = 0) -> list[Match]:
        """The nearest hits."""
        n = self._settings.paper_n
        return matches(hits, n, self._settings.paper_tau)[: max(n, at_least)]

    def warning(self, claim: Claim) -> str | None:
        """None: the method has no calibration to go out of date."""
        return None
