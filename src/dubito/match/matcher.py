"""From an archive's candidates to matches: rank, then judge the few that could be the claim."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from dubito.lexicon import say
from dubito.match import lending, ranking
from dubito.match.pairing import Pairing
from dubito.match.parts import as_parts, may_hold, parts
from dubito.match.ranking import RankedEntry
from dubito.match.relation import Comparer, Comparison
from dubito.match.staleness import staleness
from dubito.match.weights import Weights, load_weights
from dubito.match.wording import Wording, as_claim
from dubito.models import Models
from dubito.models.language import LanguageModel
from dubito.models.linear import sigmoid
from dubito.records import Ambiguity, Category, Claim, Entry, Hit, Match
from dubito.settings.matching import MatchSettings

_SHORTLIST, _PART_CANDIDATES = 16, 6
_FEWEST_STEMS = 2
# The reranker is spent on candidates within _REACH of the best logit.
_REACH = 3.0
# A pair is read from the logit _LIKELY, and the first _BEST_FEW from _PLAUSIBLE.
_LIKELY, _PLAUSIBLE, _BEST_FEW = -0.5, -2.0, 2


def _translated(claim: Wording, candidate: RankedEntry) -> bool:
    """Spelling says nothing of a translation, so its cosine alone earns it a reading."""
    return candidate.features["cosine"] >= 0.65 and as_claim(candidate.entry).language != claim.language


class Matcher:
    """Relates a claim to earlier checks."""

    by_words = True
    lend = staticmethod(lending.lend)

    def __init__(
        self,
        models: Models,
        settings: MatchSettings,
        triage: Callable[[Claim], Ambiguity],
        weights: Weights | None = None,
        model: LanguageModel | None = None,
    ) -> None:
        self._models, self._settings, self._triage = models, settings, triage
        self.weights = weights or load_weights(settings.calibration)
        self.comparer = Comparer(model, self.weights, settings.max_error)

    def warning(self, claim: Claim) -> str | None:
        """Confidence belongs to the models that it was fitted with."""
        return None if self.weights.models == self._models.names else say("match", claim.language, "uncalibrated")

    def queries(self, claim: Claim) -> list[str]:
        """The texts to search the archive for."""
        return ranking.views(Wording.of(claim))

    def match(self, claim: Claim, hits: Sequence[Hit], at_least: int = 0) -> list[Match]:
        """The shortlist, or `at_least` matches if that is more, best first."""
        wording = Wording.of(claim)
        judged = self.judge(wording, self.rank(wording, hits, at_least))
        if all(comparison.relation == "related" for _, comparison in judged):
            of_parts = self._by_parts(wording, [candidate for candidate, _ in judged[:_PART_CANDIDATES]])
            taken = {match.id for match in of_parts}
            return [*of_parts, *self._records(wording, [pair for pair in judged if pair[0].entry.id not in taken])]
        return self._records(wording, judged)

    def _records(self, claim: Wording, judged: Sequence[tuple[RankedEntry, Comparison]]) -> list[Match]:
        return sorted((self._record(claim, *pair) for pair in judged), key=lambda match: -match.score)

    def _by_parts(self, claim: Wording, candidates: Sequence[RankedEntry]) -> list[Match]:
        found: list[tuple[Wording, Match | None]] = []
        for part in parts(claim):
            entries = [each.entry for each in candidates if may_hold(part, Wording.of_entry(each.entry))]
            alone, same = replace(part, typed=part.text), None
            if entries:
                own, *theirs = self._models.embedder.embed([part.text, *(entry.claim for entry in entries)])
                hits = [Hit(entry=entry, cosine=float(own @ v)) for entry, v in zip(entries, theirs, strict=True)]
                matches = self._records(alone, self.judge(alone, self.rank(alone, hits)))
                same = next((match for match in matches if match.relation == "same"), None)
            found.append((part, same))
        return list({match.id: match for match in as_parts(found)}.values())

    def rank(self, claim: Wording, hits: Sequence[Hit], at_least: int = 0) -> list[RankedEntry]:
        """The shortlist in its final order. Only candidates that could still come first are reranked."""
        found = ranking.order(ranking.candidates(claim, hits), self.weights)[: max(_SHORTLIST, at_least)]
        close = [c for c in found[:_SHORTLIST] if c.logit >= found[0].logit - _REACH or _translated(claim, c)]
        ranking.read_closely(claim, close, self._models)
        return ranking.order(found, self.weights)

    def pairings(self, claim: Wording, ranked: Sequence[RankedEntry]) -> dict[Entry, Pairing]:
        """The candidates that could be the claim's check."""
        found = {}
        for place, each in enumerate(ranked):
            floor = max(_PLAUSIBLE if place < _BEST_FEW else _LIKELY, ranked[0].logit - _REACH)
            if each.reranked and (each.logit >= floor or (place < 5 and _translated(claim, each))):
                likeness = each.features | {"rank": each.logit, "behind_best": ranked[0].logit - each.logit}
                checked = Wording.of_entry(each.entry)
                found[each.entry] = Pairing(claim, checked, each.entry.label, likeness, self._models)
        return found

    def judge(self, claim: Wording, ranked: Sequence[RankedEntry]) -> list[tuple[RankedEntry, Comparison]]:
        """Each candidate with its relation to the claim."""
        compared = {entry: self.comparer(pairing) for entry, pairing in self.pairings(claim, ranked).items()}
        return [(candidate, compared.get(candidate.entry, Comparison())) for candidate in ranked]

    def _record(self, claim: Wording, candidate: RankedEntry, comparison: Comparison) -> Match:
        entry, settled = candidate.entry, comparison.relation != "related"
        return Match(
            **entry.model_dump(exclude={"language"}),
            score=round((settled + sigmoid(candidate.logit / 2)) / 2, 4),
            relation=comparison.relation,
            confidence=round(comparison.confidence, 4),
            differences=comparison.differences,
            caveat=(self._exclamation(claim) if settled else None) or self._caveat(claim, entry),
        )

    def _exclamation(self, claim: Wording) -> str | None:
        """A cry such as "What a scandal!" is about something else each time that it is uttered."""
        bare = len(claim.stems) < _FEWEST_STEMS and not claim.quantities
        return say("match", claim.language, "exclamation") if bare else None

    def _caveat(self, claim: Wording, entry: Entry) -> str | None:
        ambiguity = self._triage(as_claim(entry))
        if ambiguity.category is Category.DISCORDANT_LABEL:
            return say("match", claim.language, "discordant")
        if ambiguity.category is Category.MISSING_INFORMATION:
            return say("match", claim.language, "uncheckable")
        if entry.label is None:
            return say("match", claim.language, "unmapped" if entry.rating else "unrated", rating=entry.rating)
        checked_on = entry.review_date or entry.claim_date
        hoax = entry.label in lending.FALSE
        return staleness(claim, Wording.of_entry(entry), checked_on, self._settings.stale_after_days, hoax)
