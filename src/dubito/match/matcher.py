"""From an archive's candidates to matches: rank, then judge the few that could be the claim."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import fmean

from dubito.lexicon import say
from dubito.match import lending, ranking
from dubito.match.parts import as_parts, may_hold, parts, says_more
from dubito.match.ranking import RankedEntry
from dubito.match.relation import Comparer, Comparison
from dubito.match.second_look import is_unsure, second_look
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
# The models are spent on candidates within _REACH of the best logit; entailment, only on those above _PLAUSIBLE too.
_REACH, _PLAUSIBLE = 3.0, -3.0
# The logit of a typical bystander, which stands in for those that a small archive lacks.
_BYSTANDER = -6.0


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
        language: LanguageModel | None = None,
    ) -> None:
        self._language = language
        self._models, self._settings, self._triage = models, settings, triage
        self.weights = weights or load_weights(settings.calibration)
        self._judge = Comparer(models, self.weights.gate)

    @cached_property
    def threshold(self) -> float:
        """The confidence from which a relation is `same` or `opposite`."""
        return self.weights.threshold(self._settings.max_error)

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
        settled = [candidate.entry for candidate, judgement in judged if self._is_settled(judgement)]
        whole = any(not says_more(wording, Wording.of_entry(entry)) for entry in settled)
        if not whole and (of_parts := self._by_parts(wording, [each for each, _ in judged[:_PART_CANDIDATES]])):
            taken = {match.id for match in of_parts}
            return [*of_parts, *self._records(wording, [pair for pair in judged if pair[0].entry.id not in taken])]
        return self._records(wording, judged if settled else self._looked_at_again(wording, judged))

    def _is_settled(self, judgement: Comparison) -> bool:
        return judgement.relation != "related" and judgement.confidence >= self.threshold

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

    def _looked_at_again(
        self, claim: Wording, judged: list[tuple[RankedEntry, Comparison]]
    ) -> list[tuple[RankedEntry, Comparison]]:
        """Only the best candidate, since a look takes seconds."""
        if not (self._language and judged and is_unsure(judged[0][1], self.threshold)):
            return judged
        (best, first), *rest = judged
        return [(best, second_look(self._language, claim, Wording.of_entry(best.entry), first, self.threshold)), *rest]

    def rank(self, claim: Wording, hits: Sequence[Hit], at_least: int = 0) -> list[RankedEntry]:
        """The shortlist in its final order. Only candidates that could still come first are reranked."""
        found = ranking.order(ranking.candidates(claim, hits), self.weights)[: max(_SHORTLIST, at_least)]
        close = [c for c in found[:_SHORTLIST] if c.logit >= found[0].logit - _REACH or _translated(claim, c)]
        ranking.read_closely(claim, close, self._models)
        return ranking.order(found, self.weights)

    def judge(self, claim: Wording, ranked: Sequence[RankedEntry]) -> list[tuple[RankedEntry, Comparison]]:
        """Each candidate with its relation to the claim."""
        # The top three may all be checks of this claim, so the margin is taken over those that follow.
        crowd = max(_BYSTANDER, fmean([*(c.logit for c in ranked[3:6]), *[_BYSTANDER] * 3][:3]))
        judged = []
        for place, candidate in enumerate(ranked):
            plausible = candidate.logit >= max(_PLAUSIBLE, ranked[0].logit - _REACH)
            if candidate.reranked and (plausible or (place < 5 and _translated(claim, candidate))):
                likeness = candidate.features | {
                    "margin": min(candidate.logit - crowd, 8),
                    "lead": 0
                    if place
                    else min(candidate.logit - max([_BYSTANDER, *(c.logit for c in ranked[1:2])]), 4),
                    "rank": candidate.logit,
                    "behind_best": ranked[0].logit - candidate.logit,
                }
                judged.append(
                    (candidate, self._judge(claim, Wording.of_entry(candidate.entry), candidate.entry.label, likeness))
                )
            else:
                judged.append((candidate, Comparison()))
        return judged

    def _record(self, claim: Wording, candidate: RankedEntry, judgement: Comparison) -> Match:
        entry = candidate.entry
        relation = judgement.relation if judgement.confidence >= self.threshold else "related"
        settled = relation != "related"
        return Match(
            **entry.model_dump(exclude={"language"}),
            score=round((settled + sigmoid(candidate.logit / 2)) / 2, 4),
            relation=relation,
            confidence=round(judgement.confidence if settled or judgement.relation == "same" else 0.0, 4),
            differences=judgement.differences,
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
