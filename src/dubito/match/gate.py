"""What the gate sees of two claims in which no difference was found."""

import math
from dataclasses import dataclass
from difflib import SequenceMatcher

from dubito.match import figures
from dubito.match.similarity import coverage
from dubito.match.wording import Wording
from dubito.models.linear import Features

ONE_STATEMENT = 140


@dataclass(frozen=True)
class Inference:
    """Entailment from the checked claim to the new one and back, and contradiction either way."""

    forward: float
    backward: float
    clash: float
    mutual_clash: float


@dataclass(frozen=True)
class Pairing:
    """A claim and a checked one, each with its sentence that is closest to the other."""

    claim: Wording
    core: Wording
    checked: Wording
    their_core: Wording

    @property
    def tight(self) -> bool:
        """Two short statements that differ at all differ on purpose. A retelling of a long quotation is looser."""
        return len(self.checked.text) <= ONE_STATEMENT and len(self.core.text) <= ONE_STATEMENT

    @property
    def framed(self) -> bool:
        """Whether the claim keeps most of the checked claim's words."""
        return coverage(self.their_core.stems, self.core.stems) >= 0.6

    @property
    def bare(self) -> bool:
        """Whether the claim is one short sentence."""
        return self.tight and len(self.claim.sentences) == 1

    @property
    def plain(self) -> bool:
        """Whether it is not a "Title: comment" headline either, so that no comment can hide an entailment."""
        return self.bare and ":" not in self.core.text


def _logit(chance: float) -> float:
    return math.log((chance + 0.003) / (1.003 - chance))


def gate_features(pair: Pairing, inferred: Inference, likeness: Features) -> Features:
    """`likeness` holds the ranking's scores. The nearer the wording, the more entailment counts against them."""
    forward, backward = _logit(inferred.forward), _logit(inferred.backward)
    foreign = pair.claim.language != pair.checked.language
    frame = SequenceMatcher(None, pair.core.stems[:60], pair.their_core.stems[:60]).ratio()
    near = pair.tight * min(max((frame - 0.3) / 0.4, 0), 1)
    return {
        **likeness,
        "forward": forward,
        "backward": backward,
        "both_ways": min(forward, backward),
        "clash": _logit(inferred.clash),
        "foreign": foreign,
        "foreign_forward": foreign * forward,
        "tight": pair.tight,
        "tight_forward": pair.tight * forward,
        "tight_backward": pair.tight * backward,
        "framed": pair.tight * pair.framed,
        "bare": pair.bare,
        "bare_forward": pair.bare * forward,
        "bare_backward": pair.bare * backward,
        "plain": pair.plain,
        "plain_forward": pair.plain * forward,
        "near": near,
        "near_backward": near * backward,
        "rank": likeness["rank"] * (1 - near),
        "lead": likeness["lead"] * (not pair.bare),
        "words_covered": 0.0 if foreign else coverage(pair.core.stems, pair.checked.stems),
        "words_kept": 0.0 if foreign else coverage(pair.their_core.stems[:60], pair.claim.stems),
        "figures_left": min(len(pair.checked.quantities) - len(figures.retold(pair.checked, pair.claim)), 2),
    }
