"""What the small models and code make of a statement beside a brief. These are features: none decides alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from dubito.check.figures import worked_out
from dubito.check.retrieval.search import relevance, search
from dubito.check.wording import traits
from dubito.models import Models
from dubito.models.linear import Features, sigmoid
from dubito.models.protocols import CONTRADICTION, ENTAILMENT
from dubito.text.cues import cues
from dubito.text.numbers.arithmetic import Agreement, rewording
from dubito.text.numbers.figures import figures
from dubito.text.numbers.scope import elsewhere
from dubito.text.numbers.statement import Statement
from dubito.text.numbers.vocabulary import Vocabulary
from dubito.text.passages import WINDOW, Passage
from dubito.text.words import stems, words

UNRELATED = -7.0
"""A reranker logit under which a line has nothing to do with the statement."""

_RELATED_COSINE = 0.25
_BESIDE = ("rest", "turns", "assessing", "negations", "next_related", "caveat", "other_figures")
_FEW_LINES, _CAVEAT_STEMS = 4, 8
_RERANKED, _ENTAILED, _JOINED = 4, 2, 3


@dataclass(frozen=True)
class Weighed:
    """One line beside the statement. `relevance` is the reranker's logit, and the other numbers are chances.

    `aligned` is the chance that the line's figure is of the very thing claimed, and `figure` says how the two compare.
    """

    passage: Passage
    relevance: float
    hearsay: float
    support: float
    refute: float
    aligned: float = 0.0
    figure: Agreement = "open"


@dataclass(frozen=True)
class Signals:
    """`lines` are the most relevant ones, best first, and `ratio` is code's sum."""

    lines: list[Weighed]
    ratio: Agreement
    features: Features


def signals(statement: Statement, speaker: str | None, brief: Sequence[Passage], models: Models) -> Signals:
    """The brief must have a line."""
    found = search(statement.text, statement.language, brief, models)
    near = [each.passage for each in found[:_RERANKED]]
    best = sorted(zip(near, relevance(statement.text, near, models), strict=True), key=lambda pair: -pair[1])
    lines = [_weighed(statement, passage, logit, models) for passage, logit in best[:_ENTAILED]]
    joined = " ".join(each.text for each in brief if each in dict(best[:_JOINED]))
    together = models.entailer.entail([(joined, statement.text[: 2 * WINDOW])])[0]
    ratio = worked_out(statement, brief)
    related = [each.passage for each in found if each.cosine > _RELATED_COSINE or each.overlap]
    features = {
        "nearest": max(each.cosine for each in found),
        "entailed_together": float(together[ENTAILMENT]),
        "contradicted_together": float(together[CONTRADICTION]),
        "ratio_holds": float(ratio == "holds"),
        "ratio_fails": float(ratio == "fails"),
        **_of_lines(statement, speaker, lines),
        **_of_brief(statement, related, [each.passage for each in lines]),
        "harm": traits().harm.chances([statement.text], models.spotting)[0],
        "any_hearsay": max(traits().hearsay.chances([each.premise for each in near], models.spotting)),
    }
    features["harm_by_hearsay"] = features["harm"] * features["any_hearsay"]
    # Beside a long brief, or one that argues, a line that states the claim says less.
    features |= {f"support_by_{name}": features["support"] * features[name] for name in _BESIDE}
    return Signals(lines, ratio, features)


def _weighed(statement: Statement, passage: Passage, logit: float, models: Models) -> Weighed:
    """The entailer cannot count. It is asked again with the line's figure in the statement, and code compares."""
    hearsay = traits().hearsay.chances([passage.premise], models.spotting)[0]
    reworded = rewording(statement, passage)
    texts = [statement.text, *([reworded.text] if reworded else [])]
    chances = models.entailer.entail([(passage.premise, text[: 2 * WINDOW]) for text in texts])
    support, refute = float(chances[0, ENTAILMENT]), float(chances[0, CONTRADICTION])
    if reworded is None:
        return Weighed(passage, logit, hearsay, support, refute)
    aligned, opposed = float(chances[1, ENTAILMENT]), float(chances[1, CONTRADICTION])
    sides = {"holds": (max(support, aligned), opposed), "fails": (0.0, max(refute, aligned)), "open": (0.0, opposed)}
    return Weighed(passage, logit, hearsay, *sides[reworded.outcome], aligned, reworded.outcome)


def _of_lines(statement: Statement, speaker: str | None, lines: Sequence[Weighed]) -> Features:
    surname, said = set(words(speaker or "")[-1:]), set(stems(statement.text, statement.language))
    rows = []
    for line in lines:
        own, astray = 1 - line.hearsay, float(elsewhere(statement, line.passage))
        shared = len(said & set(line.passage.stems)) / max(len(said), 1)
        rows.append(
            {
                "relevance": line.relevance,
                "hearsay": line.hearsay * sigmoid(line.relevance),
                "support": line.support * own * (1 - astray),
                "support_passed_on": line.support * line.hearsay,
                "support_by_speaker": line.support * bool(surname & set(words(line.passage.paragraph.text))),
                "support_in_own_words": line.support * own * shared,
                "refute": line.refute * (1 - astray) * sigmoid(line.relevance),
                "refute_passed_on": line.refute * line.hearsay,
                "refute_in_own_words": line.refute * (1 - astray) * shared,
                "elsewhere": astray * max(line.support, line.refute),
                "figure_holds": line.aligned * (line.figure == "holds"),
                "figure_fails": line.aligned * (line.figure == "fails"),
            }
        )
    most = {name: max(row[name] for row in rows) for name in rows[0]}
    second = lines[1].relevance if len(lines) > 1 else UNRELATED
    stated = max(line.support for line in lines)
    return most | {
        "both_sides": min(most["support"], most["refute_in_own_words"]),
        "disagreement": min(stated, max(line.refute * (1 - line.hearsay) for line in lines)) * sigmoid(second),
        "next_relevance": max(second, UNRELATED),
        "next_related": sigmoid(second / 2),
    }


def _of_brief(statement: Statement, brief: Sequence[Passage], best: Sequence[Passage]) -> Features:
    said, read = set(stems(statement.text, statement.language)), {stem for each in brief for stem in each.stems}
    known = Vocabulary(" ".join(each.text for each in brief), statement.language)
    return {
        "covered": len(said & read) / max(len(said), 1),
        "covered_by_best": len(said & {stem for each in best for stem in each.stems}) / max(len(said), 1),
        "rest": math.log(1 + len(read - said)),
        # A few sentences around the one that states a claim are mostly there to qualify it. Many are search results.
        "caveat": min(len(read - said - set(best[0].stems)) / _CAVEAT_STEMS, 1) * (len(brief) <= _FEW_LINES),
        "other_figures": float(len(brief) <= _FEW_LINES and any(figures(each) for each in brief if each != best[0])),
        "figure_absent": float(bool(known.new_figures(statement.text))),
        "name_absent": float(bool(known.new_names(statement.text))),
        "negated": float(statement.negated),
        **{key: float(any(cues(each.tokens, key) for each in brief)) for key in ("turns", "assessing", "negations")},
    }
