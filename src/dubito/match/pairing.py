"""A claim beside a checked one, and all that the small models and code make of the two."""

import math
from dataclasses import dataclass
from functools import cached_property

from dubito.match import figures, naming
from dubito.match.differences import own_words
from dubito.match.lending import FALSE
from dubito.match.similarity import coverage
from dubito.match.wording import Wording
from dubito.models import Models
from dubito.models.linear import Features
from dubito.models.protocols import CONTRADICTION, ENTAILMENT
from dubito.records import Difference, Label
from dubito.text.numbers.change import direction
from dubito.text.words import stems, words

# In characters.
_ONE_STATEMENT, _SHORT_POST, _MOST_READ = 140, 400, 1500


@dataclass(frozen=True)
class Inference:
    """Entailment from the checked claim to the new one and back, and the lesser chance of contradiction."""

    forward: float
    backward: float
    clash: float

    @property
    def mutual(self) -> float:
        """How surely each entails the other."""
        return min(self.forward, self.backward)


@dataclass(frozen=True)
class Pairing:
    """`label` is the check's, and `likeness` holds the ranking's scores. A model runs only when it is needed."""

    claim: Wording
    checked: Wording
    label: Label | None
    likeness: Features
    models: Models

    @property
    def long(self) -> bool:
        """Whether the claim stands in a text that is too long to be compared whole."""
        return len(self.claim.text) > _SHORT_POST

    @cached_property
    def post(self) -> Wording:
        """All of a short post bears on its claim. Of a long one, the sentence that is closest to the check does."""
        if not self.long:
            return self.claim
        sentences = self.claim.sentences
        target, *vectors = self.models.embedder.embed([self.checked.text, *(each.text for each in sentences)])
        # "Something different!" can be near a headline, but a cry of two words is seldom the claim.
        scores = [
            vector @ target + coverage(self.checked.stems[:60], each.stems) - (len(each.stems) < 3) / 2
            for vector, each in zip(vectors, sentences, strict=True)
        ]
        return sentences[scores.index(max(scores))]

    @property
    def given(self) -> dict[str, str]:
        """What the language model reads. Of a long post, that is the claim's sentence and those on either side."""
        new = self.claim.prose
        if self.long:
            at = self.claim.sentences.index(self.post)
            new = " ".join(each.text for each in self.claim.sentences[max(0, at - 1) : at + 2])
        return {"Checked": self.checked.prose[:_MOST_READ], "New": new[:_MOST_READ]}

    @cached_property
    def vetoes(self) -> list[Difference]:
        """Another figure, time or speaker, which no model may overrule. A false claim stays so with a figure added."""
        post, checked = self.post, self.checked
        added = [] if self.label in FALSE else figures.added_numbers(post, checked)
        found = [*figures.numbers(post, checked), *figures.times(post, checked), *added]
        return list(dict.fromkeys([*found, *naming.speakers(post, checked)]))

    @cached_property
    def named(self) -> list[Difference]:
        """The people and places in which the two part."""
        return list(dict.fromkeys(naming.named(self.post, self.checked)))

    @property
    def disputed(self) -> str | None:
        """The words by which the text may be disputing the claim that it repeats."""
        return None if self.checked.says("debunking") else self.claim.says("debunking")

    @cached_property
    def inferred(self) -> Inference:
        """Of the two as typed. Where one opens with "It is not true that", entailment and contradiction swap."""
        post, checked = self.post, self.checked
        found = self._infer(post, checked)
        if post.denied == checked.denied:
            return found
        doubly = min(found.clash, self._affirmed) if post.negative == checked.negative else 0.0
        return Inference(doubly, doubly, found.mutual)

    @property
    def entailed(self) -> bool:
        """Whether each entails the other."""
        return self.inferred.mutual >= 1 / 2

    @cached_property
    def denies(self) -> float:
        """How surely they are one statement but for a negation. "Some did not" denies nothing, nor "A and not B"."""
        post, checked = self.post, self.checked
        scoped = post.denied == checked.denied and (post.says("scope") or checked.says("scope"))
        if post.negative == checked.negative or scoped or self.inferred.clash < 1 / 2:
            return 0.0
        return self._affirmed

    @cached_property
    def turned(self) -> bool:
        """Whether one says that a thing rose and the other that it fell, in words that are otherwise the same."""
        post, checked = self.post, self.checked
        opposed = direction(post.text, post.language) * direction(checked.text, checked.language) < 0
        own = [
            sum(not coverage([stem], other.stems) for stem in one.stems)
            for one, other in ((post, checked), (checked, post))
        ]
        return opposed and own == [1, 1] and post.negative == checked.negative

    @cached_property
    def signals(self) -> Features:
        """Two short statements that differ at all differ on purpose. A retelling of a long quotation is looser."""
        post, checked, inferred = self.post, self.checked, self.inferred
        foreign, short = post.language != checked.language, len(checked.text) <= _ONE_STATEMENT
        each_way = {
            "forward": _logit(inferred.forward),
            "backward": _logit(inferred.backward),
            "both_ways": _logit(inferred.mutual),
            "words_covered": 0.0 if foreign else coverage(post.stems, checked.stems),
            "words_kept": 0.0 if foreign else coverage(checked.stems[:60], post.stems),
            "words_added": min(len(stems(own_words(post, checked), post.language)), 4),
            "words_dropped": min(len(stems(own_words(checked, post), checked.language)), 4),
            "points_dropped": bool(checked.says("beside") and not post.says("beside")),
            "figures_dropped": min(len(checked.quantities) - len(figures.retold(checked, post)), 2),
            "longer": math.log(len(post.text) / len(checked.text)),
        }
        return {
            **{name: self.likeness[name] for name in ("cosine", "reranker", "figures_shared", "rank", "behind_best")},
            **each_way,
            **{f"short_{name}": short * value for name, value in each_way.items()},
            "short": short,
            "foreign": foreign,
            "asked": "?" in checked.typed,
            "entailed": self.entailed,
            "clash": _logit(inferred.clash),
            "negated": post.negative != checked.negative,
            "denies": self.denies,
            "turned": self.turned,
            "disputed": bool(self.disputed),
            "other_name": any(each.here and each.there for each in self.named),
            "one_has_place": any(not (each.here and each.there) for each in self.named),
        }

    @property
    def _affirmed(self) -> float:
        return self._infer(self.post.affirmed(), self.checked.affirmed()).mutual

    def _infer(self, claim: Wording, checked: Wording) -> Inference:
        """The entailer is often unsure that a sentence follows from itself, so it is not asked."""
        if words(claim.text) == words(checked.text):
            return Inference(1.0, 1.0, 0.0)
        forward, backward = self.models.entailer.entail([(checked.text, claim.text), (claim.text, checked.text)])
        clash = min(forward[CONTRADICTION], backward[CONTRADICTION])
        return Inference(float(forward[ENTAILMENT]), float(backward[ENTAILMENT]), float(clash))


def _logit(chance: float) -> float:
    return math.log((chance + 0.003) / (1.003 - chance))
