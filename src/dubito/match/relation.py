"""Whether an earlier check is of the same claim, the opposite one, or only a related one."""

from dataclasses import dataclass, field

from dubito.match import figures, naming, phrasing
from dubito.match.cues import classes
from dubito.match.differences import difference
from dubito.match.gate import ONE_STATEMENT, Inference, Pairing, gate_features
from dubito.match.similarity import coverage
from dubito.match.wording import Wording
from dubito.models import Models
from dubito.models.linear import Features, Linear, sigmoid
from dubito.models.protocols import CONTRADICTION, ENTAILMENT
from dubito.records import Difference, Label, Relation

_SHORT_POST = 400
_NOT_ENTAILED, _SURELY = 0.15, 0.9
_CONTRARY_KINDS = {"direction", "comparison", "roles", "wording", "quantifier"}


@dataclass(frozen=True)
class Comparison:
    """The relation that holds if the confidence is high enough. `features` are what the gate saw, if it was asked."""

    relation: Relation = "related"
    confidence: float = 0.0
    differences: list[Difference] = field(default_factory=list)
    features: Features | None = None


class Comparer:
    """Compares two claims. A named difference rules out `same`; short of one, the gate weighs the evidence."""

    def __init__(self, models: Models, gate: Linear) -> None:
        self._models, self._gate = models, gate

    def __call__(self, claim: Wording, checked: Wording, label: Label | None, likeness: Features) -> Comparison:
        """`likeness` holds the ranking's scores for this pair."""
        core, their_core = self._core(claim, checked), self._core(checked, claim)
        if plain := plain_differences(_post(claim, core), checked, core):
            return Comparison(differences=plain)
        if disputed := list(phrasing.debunking(claim, checked)):
            return Comparison(differences=disputed)
        flipped = claim.denied != checked.denied
        direct = self._sameness(Pairing(claim, core, checked, their_core), label if not flipped else None, likeness)
        if direct.confidence >= 0.5:
            return self._denial(claim, checked, direct) if flipped else direct
        if bool(core.says("negation")) != bool(their_core.says("negation")):
            mine, theirs = core.affirmed(), checked.affirmed()
            affirmed = self._sameness(Pairing(mine, mine, theirs, their_core.affirmed()), None, likeness)
            # "All did not" and "some did not" leave room between them and the checked claim.
            scoped = classes("quantifier", core.text, core.language).keys() - {"none"} and not _opens_negated(core)
            if affirmed.confidence >= 0.5 and not scoped and self._infer(core, checked).mutual_clash >= 0.5:
                return Comparison("same", affirmed.confidence) if flipped else self._denial(claim, checked, affirmed)
        return direct if flipped else self._contrary(core, their_core, direct, likeness)

    def _core(self, text: Wording, other: Wording) -> Wording:
        """The sentence of `text` that is closest to `other`."""
        if len(text.sentences) == 1:
            return text.sentences[0]
        target, *vectors = self._models.embedder.embed([other.text, *(part.text for part in text.sentences)])
        scores = [
            vector @ target + coverage(other.stems[:60], part.stems)
            for vector, part in zip(vectors, text.sentences, strict=True)
        ]
        # "Something different!" can be near a headline, but a cry of two words is seldom the claim.
        scores = [score - (len(part.stems) < 3) / 2 for score, part in zip(scores, text.sentences, strict=True)]
        return text.sentences[scores.index(max(scores))]

    def _infer(self, claim: Wording, checked: Wording) -> Inference:
        forward, backward = self._models.entailer.entail([(checked.text, claim.text), (claim.text, checked.text)])
        clashes = float(forward[CONTRADICTION]), float(backward[CONTRADICTION])
        return Inference(float(forward[ENTAILMENT]), float(backward[ENTAILMENT]), clashes[0], min(clashes))

    def _sameness(self, pair: Pairing, label: Label | None, likeness: Features) -> Comparison:
        inferred = self._infer(pair.core, pair.checked)
        found = [*_reworded(pair, inferred), *_uneven(pair, inferred, label), *_qualified(pair, inferred)]
        negated = bool(pair.core.says("negation")) != bool(pair.their_core.says("negation"))
        # Among the many sentences of a long text, one is likely to share the check's words by chance.
        unrelated = (pair.plain or len(pair.claim.text) > _SHORT_POST) and max(
            inferred.forward, inferred.backward
        ) < _NOT_ENTAILED
        if found or unrelated or inferred.mutual_clash >= 0.9 or (negated and inferred.clash >= 0.5):
            return Comparison(differences=found)
        features = gate_features(pair, inferred, likeness)
        return Comparison("same", sigmoid(self._gate(features)), features=features)

    @staticmethod
    def _denial(claim: Wording, checked: Wording, same: Comparison) -> Comparison:
        words = claim.says("negation") or "", checked.says("negation") or ""
        return Comparison(
            "opposite", same.confidence, [difference("negation", claim, words[0], checked, words[1], "negation")]
        )

    def _contrary(self, core: Wording, their_core: Wording, direct: Comparison, likeness: Features) -> Comparison:
        """The two cannot both hold: they speak of the same thing, and part in one direction word or role."""
        kinds = {found.kind for found in direct.differences}
        if not kinds & {"direction", "comparison", "roles"} or not kinds <= _CONTRARY_KINDS:
            return direct
        if core.language == their_core.language:
            # The word of direction may differ, and no other: "prices rose" does not contradict "wages fell".
            same_subject = all(
                coverage(_subject(a), b.stems) >= 0.99 for a, b in ((core, their_core), (their_core, core))
            )
        else:
            same_subject = likeness["cosine"] >= 0.75
        clash = self._infer(core, their_core).mutual_clash
        if same_subject and "roles" in kinds and classes("comparison", core.text, core.language):
            clash = max(clash, 0.9)  # No comparison holds both ways round, whatever the model makes of it.
        return Comparison("opposite", clash, direct.differences) if same_subject and clash >= 0.5 else direct


def plain_differences(claim: Wording, checked: Wording, core: Wording | None = None) -> list[Difference]:
    """The differences that need no model."""
    found = [*figures.numbers(claim, checked), *figures.times(claim, checked)]
    return list(dict.fromkeys([*found, *naming.named(claim, core or claim, checked), *naming.speakers(claim, checked)]))


def _reworded(pair: Pairing, inferred: Inference) -> list[Difference]:
    """Small words that change the point. Each counts only where entailment leaves room for it."""
    core, theirs = pair.core, pair.their_core
    found = list(phrasing.roles(core, theirs))
    if min(inferred.forward, inferred.backward) < 0.9:
        found += phrasing.contrast("quantifier", core, theirs)
        found += phrasing.contrast("direction", core, theirs)
        if (pair.tight and pair.framed) or len(pair.claim.text) + len(pair.checked.text) <= ONE_STATEMENT:
            found += phrasing.contrast("modality", core, theirs, one_sided=True, unless=_future_goes_unsaid(pair))
    if inferred.forward < 0.5:
        found += phrasing.contrast("comparison", core, theirs)
        if pair.tight and pair.framed and not found and (inferred.backward < 0.5 or pair.plain):
            found += phrasing.substitutions(core, theirs)
    return found


def _future_goes_unsaid(pair: Pairing) -> tuple[str, ...]:
    """Where both give the date, one of them needs no "will"."""
    dated = all(any(not period.relative for period in text.periods) for text in (pair.claim, pair.checked))
    return ("future",) if dated and not pair.bare else ()


def _uneven(pair: Pairing, inferred: Inference, label: Label | None) -> list[Difference]:
    """Points that only one of the two makes. Less of a true claim is true, and more than a false claim is false."""
    found = _dropped(pair.claim, pair.checked) if label is not Label.TRUE and inferred.backward < 0.5 else []
    if label in (Label.FALSE, Label.PANTS_ON_FIRE):
        return [*found, *(figures.added_numbers(pair.core, pair.checked) if inferred.backward < 0.5 else ())]
    if inferred.forward < 0.5:
        found += _added(pair.core, pair.checked)
    return [*found, *figures.added_numbers(_post(pair.claim, pair.core), pair.checked)]


def _qualified(pair: Pairing, inferred: Inference) -> list[Difference]:
    """A motive or cause that the claim adds, or a limit that it drops. No rating survives either."""
    core, theirs, found = pair.core, pair.their_core, []
    if inferred.forward < _SURELY and (reason := phrasing.beyond(core, theirs, "reason")):
        found.append(difference("addition", core, reason, theirs, "", "addition"))
    if pair.tight and inferred.backward < _SURELY and (limit := phrasing.beyond(theirs, pair.claim, "limit")):
        found.append(difference("limit", core, "", theirs, limit, "limit"))
    return found


def _post(claim: Wording, core: Wording) -> Wording:
    """All of a short post bears on its claim. Of a long one, only the sentence that holds it does."""
    return claim if len(claim.text) <= _SHORT_POST else core


def _opens_negated(text: Wording) -> bool:
    word = text.says("negation")
    return bool(word and text.text.startswith(word))


def _subject(text: Wording) -> list[str]:
    words = text.text
    for table in ("direction", "comparison"):
        for cue in classes(table, words, text.language).values():
            words = words.replace(cue, " ")
    return text.part(words).stems


def _figure(text: Wording) -> str | None:
    return next((figure.text for figure in text.quantities if figure.unit != "ordinal"), None)


def _measure(text: Wording) -> str | None:
    """The words that say how much: a figure, or else a comparison."""
    compared = [*classes("comparison", text.text, text.language).values(), *(figure.text for figure in text.quantities)]
    return _figure(text) or next(iter(compared), None)


def _dropped(claim: Wording, checked: Wording) -> list[Difference]:
    """What the claim leaves out that a rating short of true may have been about."""
    short = len(checked.text) <= ONE_STATEMENT
    if short and (measure := _measure(checked)) and not (claim.quantities if _figure(checked) else _measure(claim)):
        return [difference("part", claim, "", checked, measure)]
    # In a long quotation, a clause without a figure is mostly rhetoric.
    missing = [p for p in phrasing.unsaid(checked, claim) if (short or _figure(p)) and not figures.retold(p, claim)]
    return [difference("part", claim, "", checked, point.text, "part") for point in missing[:1]]


def _added(core: Wording, checked: Wording) -> list[Difference]:
    """A further point, beside one that repeats the checked claim. The check says nothing of it."""
    if core.language == checked.language and coverage(checked.stems, core.stems) < 0.6:
        return []
    extra = [point for point in phrasing.unsaid(core, checked) if len(point.stems) >= 2]
    return [difference("addition", core, point.text, checked, "", "addition") for point in extra[:1]]
