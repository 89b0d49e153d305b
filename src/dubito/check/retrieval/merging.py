"""The result's own list of evidence: the ranking against the claim, with what decided its questions."""

from collections.abc import Sequence

from dubito.records import Evidence, Question, Stance

_TURNED: dict[Stance, Stance] = {"supports": "refutes", "refutes": "supports", "context": "context"}
# About this share of the paragraphs that decide a question are ones that a fact-checker would mark.
_DECIDING = 0.6
_SIDED = 0.5


def merge(ranked: Sequence[Evidence], questions: Sequence[Question], top_k: int) -> list[Evidence]:
    """Each paragraph once, best first. What decided a central question scores as high as that answer is sure.

    A stance here is towards the claim, whichever way a question was put.
    """
    merged = {(each.source, each.paragraph): each for each in ranked}
    for question in sorted(questions, key=lambda each: abs(each.weight or 0)):
        for each in question.evidence:
            if each.stance != "context":
                known = merged.get((each.source, each.paragraph))
                leads = each is question.evidence[0] and abs(question.weight or 0) >= _SIDED
                own = max(_DECIDING * each.score, question.confidence if leads else 0.0)
                score = round(max(own, known.score if known else 0.0), 4)
                stance = _towards_claim(each.stance, question)
                merged[each.source, each.paragraph] = each.model_copy(update={"score": score, "stance": stance})
    return sorted(merged.values(), key=lambda each: -each.score)[:top_k]


def led_by(cited: Sequence[Evidence], ranked: Sequence[Evidence]) -> list[Evidence]:
    """The verdict's own quotes first. None scores less than those after it."""
    places, best = {(each.source, each.paragraph) for each in cited}, max((each.score for each in ranked), default=0)
    leading = [each.model_copy(update={"score": max(each.score, best)}) for each in cited]
    return [*leading, *(each for each in ranked if (each.source, each.paragraph) not in places)]


def _towards_claim(stance: Stance, question: Question) -> Stance:
    weight = question.weight or 0.0
    return "context" if abs(weight) < _SIDED else stance if weight > 0 else _TURNED[stance]
