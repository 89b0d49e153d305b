"""Where sentences end when punctuation does not say: a logistic model over the words on both sides of each gap."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from dubito.text.grammar import italian_verbs
from dubito.text.words import fold, stop_words, word_set

Weights = Mapping[str, float]

WORD = re.compile(r"[$€£]?\w+(?:[.,:'’-]\w+)*%?")
_LONGEST_SENTENCE, _LOOK_AHEAD = 60, 9
# The likeliest path has too few ends, since each end alone is unlikely.
_BOLDNESS = 0.5


@cache
def fitted(language: str) -> Weights:
    """What `dubito train boundaries` wrote for English or Italian."""
    return dict(json.loads((files("dubito.text") / f"boundaries-{language}.json").read_bytes()))


def is_verb(word: str, language: str) -> bool:
    """A rough guess from one folded word."""
    if language == "it":
        return word == "è" or italian_verbs.is_finite([word.rpartition("'")[2]], 0)
    known = word.removesuffix("s") in word_set("predicates", "en", "verbs")
    finite = word.partition("'")[0] in word_set("predicates", "en", "finite")
    return known or finite or "'" in word or (word.endswith("ed") and len(word) > 4)


class Gaps:
    """The gaps of a run of words. Gap `at` lies before word `at`."""

    def __init__(self, typed: Sequence[str], language: str) -> None:
        self._stop = stop_words(language) | {"è"}
        plain = ["è" if word in ("è", "È") else fold(word) for word in typed]
        self.verbs = [is_verb(word, language) for word in plain]
        self._words = [self._figure(word) or word for word in plain]
        self._kinds = [self._kind(word, verb) for word, verb in zip(self._words, self.verbs, strict=True)]

    @staticmethod
    def _figure(word: str) -> str | None:
        if re.fullmatch(r"(?:19|20)\d\d", word):
            return "YEAR"
        return ("SHARE" if word.endswith("%") else "FIGURE") if word.lstrip("$€£")[:1].isdecimal() else None

    def _kind(self, word: str, verb: bool) -> str:
        head = word.partition("'")[0]
        if word.isupper() or head in self._stop:
            return head if head == word else f"{head}'"
        if verb:
            return "VERB"
        return "-" + next((ending for ending in ("ly", "ng", "re", "to", "s") if word.endswith(ending)), "")

    def around(self, at: int) -> list[str]:
        """The features that do not depend on where the sentence began."""
        a, b, c, d = (self._words[i] if 0 <= i < len(self._words) else "" for i in range(at - 2, at + 2))
        p, q, r, s, t = (self._kinds[i] if 0 <= i < len(self._kinds) else "" for i in range(at - 2, at + 3))
        ahead = self.verbs[at : at + _LOOK_AHEAD]
        verb = ahead.index(True) if any(ahead) else -1
        between = [kind for kind in self._kinds[at + 1 : at + max(verb, 0)] if kind in self._stop]
        seen = {"a": a, "b": b, "c": c, "d": d, "ab": f"{a} {b}", "cd": f"{c} {d}", "b$": b[-3:], "c$": c[-3:]}
        seen |= {"bc": f"{b} {c}", "br": f"{b} {r}", "qc": f"{q} {c}", "qrs": f"{q} {r} {s}"}
        kinds = [f"pq {p} {q}", f"qr {q} {r}", f"rs {r} {s}", f"pqr {p} {q} {r}", f"rst {r} {s} {t}"]
        verbs = [f"verb {verb}", f"verb {min(verb, 4)} {r}", f"verb {verb > 0} after {q}"]
        verbs += [f"between {kind}" for kind in between]
        return ["bias", f"ends {b[-1:]} {c[-1:]}", *(f"{key} {word}" for key, word in seen.items()), *kinds, *verbs]

    def since(self, start: int, at: int) -> list[str]:
        """The features of the sentence so far."""
        length, verbs = int(2 * math.log2(at - start)), min(sum(self.verbs[start:at]), 2)
        return [f"so far {length} {verbs}", f"has {verbs} then {any(self.verbs[at : at + 5])}"]


def _sum(weights: Weights, features: Sequence[str]) -> float:
    return sum(weights.get(name, 0.0) for name in features)


def logit(before: str, after: str, language: str) -> float:
    """How likely a sentence is to end between two texts, of which the first opens it."""
    left, right = WORD.findall(before), WORD.findall(after)
    gaps = Gaps([*left, *right], language)
    return _sum(fitted(language), [*gaps.around(len(left)), *gaps.since(0, len(left))])


def likeliest_starts(text: str, language: str, weights: Weights | None = None) -> list[int]:
    """The character at which each sentence after the first begins, on the likeliest path through all the gaps."""
    found, weights = list(WORD.finditer(text)), weights or fitted(language)
    gaps, count = Gaps([word[0] for word in found], language), len(found)
    around = [_sum(weights, gaps.around(at)) for at in range(count + 1)]
    best = [(0.0, 0), *[(-math.inf, 0)] * count]
    for start in range(count):
        score = best[start][0]
        for at in range(start + 1, min(start + _LONGEST_SENTENCE, count) + 1):
            ends = around[at] + _sum(weights, gaps.since(start, at)) + _BOLDNESS
            score -= math.log1p(math.exp(ends))
            best[at] = max(best[at], (score + ends, start))
    starts, at = [], count
    while at := best[at][1]:
        starts.append(found[at].start())
    return starts[::-1]
