"""Whether an earlier check is of the same claim, the opposite one, or only a related one."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import cast

from dubito.errors import ReplyError
from dubito.match.decision import KINDS, Chances, Kind, PairDecision, same_logit
from dubito.match.differences import difference, own_words
from dubito.match.pairing import Pairing
from dubito.match.weights import Weights
from dubito.models.language import LanguageModel, Prompt
from dubito.models.language.adapter import Adapter
from dubito.models.language.model import Request
from dubito.models.protocols import Floats
from dubito.records import Difference, Relation
from dubito.text.words import words

ADAPTER = Adapter(Path(__file__).with_name("adapter"))

# The language model is not spent on a pair that the small models find unrelated with this chance.
_PLAINLY_UNRELATED = 0.7
_UNREAD: Chances = {kind: float(kind == "unrelated") for kind in KINDS}
_VERBATIM = 0.999
# At the first, under one in a hundred of the teaching pairs that differ gets a rating. The second lets through a
# server that reports no chances, and the small models lend little even at the third.
_TAUGHT_ERROR, _UNTAUGHT_ERROR, _QUICK_ERROR = 0.01, 0.015, 0.03


@dataclass(frozen=True)
class Comparison:
    """`confidence` is the chance of the opposite claim if that is the relation, and otherwise of the same one."""

    relation: Relation = "related"
    confidence: float = 0.0
    differences: list[Difference] = field(default_factory=list)


def request(pair: Pairing) -> Request:
    """What the adapter scores."""
    return Request.of(_prompt(), _both_ways(pair))


def scores(model: LanguageModel, pair: Pairing) -> Floats:
    """The adapter's logit for each of `KINDS`."""
    return model.scores(_prompt(), _both_ways(pair), ADAPTER)[0]


def _prompt() -> Prompt:
    return Prompt.load(__package__, "comparing")


def _both_ways(pair: Pairing) -> dict[str, str]:
    """A model sees what a text adds to the one before it, and hardly what it lacks. So the check is read twice."""
    return pair.given | {"Checked again": pair.given["Checked"]}


def worth_reading(pair: Pairing, quick: PairDecision) -> bool:
    """Whether the language model is asked. Nothing is lent to a pair that is not."""
    return quick.chances(pair.signals)["unrelated"] < _PLAINLY_UNRELATED


class Comparer:
    """Code vetoes another figure or time. All else is weighed by the language `model`, if there is one."""

    def __init__(self, model: LanguageModel | None, weights: Weights, max_error: float | None) -> None:
        self._model, self._quick = model, weights.quick
        self.decision = weights.careful if model else weights.quick
        self._max_error = max_error

    @cached_property
    def max_error(self) -> float:
        """The desk's own, or else the default for whatever reads the pair."""
        if self._max_error or self._model is None:
            return self._max_error or _QUICK_ERROR
        return _TAUGHT_ERROR if self._model.fingerprint == self.decision.model else _UNTAUGHT_ERROR

    @cached_property
    def threshold(self) -> float:
        """The confidence from which a relation is `same` or `opposite`."""
        return self.decision.threshold(self.max_error)

    def __call__(self, pair: Pairing) -> Comparison:
        """The relation of the claim to the check."""
        if pair.vetoes:
            return Comparison(differences=[*pair.vetoes, *pair.named])
        if words(pair.claim.prose) == words(pair.checked.prose):
            return Comparison("same", _VERBATIM)
        chances = self.chances(pair)
        same, allowed = self.decision.confidence(same_logit(chances, pair.label)), self._allowed(pair)
        if same >= self.threshold and "same" in allowed:
            return Comparison("same", same)
        opposite = chances["denial"] + chances["incompatible"]
        if opposite >= self.threshold and allowed & {"denial", "incompatible"}:
            # Only a plain denial makes a false claim's opposite true, so it must be as sure by itself.
            plain = "denial" in allowed and chances["denial"] >= self.threshold
            return Comparison("opposite", opposite, [_negation(pair)] if plain else _told(pair, "incompatible"))
        likeliest = max(KINDS[1:], key=chances.__getitem__)
        return Comparison("related", same, _told(pair, likeliest) if same < 1 / 2 or pair.disputed else [])

    def chances(self, pair: Pairing) -> Chances:
        """By the decision that is fitted on the model. A model that has none gives its own judgement."""
        model = self._model
        if model is None:
            return self._quick.chances(pair.signals)
        if not worth_reading(pair, self._quick):
            return _UNREAD
        if model.fingerprint == self.decision.model:
            return self.decision.chances(pair.signals, scores(model, pair))
        prompt = Prompt.load(__package__, "sameness")
        try:
            return cast(Chances, model.ask(prompt, pair.given, task=prompt.tasks["judge"]).chances["relation"])
        except ReplyError:
            return _UNREAD

    def _allowed(self, pair: Pairing) -> set[Kind]:
        """The small models cannot tell a comment from a motive, so alone they settle only what entailment shows.

        The language model reads little of a long post, and the rest may dispute the claim.
        """
        if self._model:
            return {"denial", "incompatible"} if pair.long and pair.disputed else set(KINDS)
        shown: dict[Kind, bool] = {
            "same": pair.entailed and not pair.disputed,
            "denial": pair.denies >= 1 / 2,
            "incompatible": pair.turned and pair.inferred.clash >= 1 / 2,
        }
        return {kind for kind, holds in shown.items() if holds}


def _negation(pair: Pairing) -> Difference:
    mine, theirs = (side.says("negation") or "" for side in (pair.post, pair.checked))
    return difference("negation", pair.post, mine, pair.checked, theirs, "negation")


def _told(pair: Pairing, kind: Kind) -> list[Difference]:
    """The words that show a kind of difference. They explain a decision, and take no part in it."""
    here, there = pair.post, pair.checked
    if pair.disputed:
        return [difference("debunking", here, pair.disputed, there, "", "debunking")]
    if pair.named or kind in ("unrelated", "denial"):
        return pair.named
    mine, theirs = own_words(here, there), own_words(there, here)
    if mine and (kind == "extended" or not theirs):
        return [difference("addition", here, mine, there, "", "addition")]
    if theirs and (kind in ("part", "broader") or not mine):
        dropped = "part" if kind == "part" else "limit"
        return [difference(dropped, here, "", there, theirs, dropped)]
    return [difference("wording", here, mine, there, theirs)] if mine else []
