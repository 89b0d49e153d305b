"""The few passages that NLI reads for a question."""

from collections.abc import Sequence
from dataclasses import replace

from dubito.check.reading.quick.findings import Scales, Weighed
from dubito.models import Models
from dubito.records import Claim
from dubito.text.numbers.figures import figures
from dubito.text.numbers.statement import Statement
from dubito.text.passages import WINDOW, Candidate
from dubito.text.words import stems

_SCREENED, _RERANKED, _ALWAYS_READ = 16, 4, 2
_FAINT_COSINE, _FAINT_OVERLAP = 0.3, 0.25
# Reranker logits. It marks a passage down for having other figures than the question, so those get more room.
_CLEARLY_RELEVANT, _RELEVANT, _RELEVANT_FIGURES, _AS_RELEVANT = 0.0, -3.0, -5.0, 2.0
_SHARED_WORDS = 0.5


def findings(
    claim: Claim, question: str, statement: Statement, near: Sequence[Candidate], models: Models
) -> tuple[list[Weighed], list[Weighed]]:
    """What the relevant passages say, followed by those that a guard set aside; and the nearest few, unread."""
    scales = Scales(statement, claim, models.entailer)
    near = [each for each in near if each.cosine > _FAINT_COSINE or each.overlap > _FAINT_OVERLAP]
    found = [scales.screen(Weighed(each, trusted=each.trusted)) for each in near[:_SCREENED]]

    usable = [each for each in found if each.usable and not _rides_along(each, statement)][:_RERANKED]
    logits = models.reranker.relevance([(question[:WINDOW], each.passage.premise) for each in usable]).tolist()
    floor = _RELEVANT_FIGURES if statement.quantities else _RELEVANT
    nearest = [replace(each, relevance=logit) for each, logit in zip(usable, logits, strict=True)]
    nearest.sort(key=lambda each: -each.relevance)
    usable = [each for each in nearest if each.relevance > floor]

    changes = {each.passage: each for each in scales.changes(usable)}
    read = [
        changes.get(each.passage) or scales.weigh(each)
        for at, each in enumerate(usable)
        if each.passage in changes or _worth_reading(each, usable[:at])
    ]
    read = [each for each in read if is_on_the_point(each)]
    return read + [each for each in found if not each.usable], nearest if usable else []


def is_on_the_point(finding: Weighed) -> bool:
    """NLI calls unrelated text a contradiction, so a refutation must be clearly relevant or share half the words."""
    loose = finding.refute > finding.support and finding.candidate.overlap < _SHARED_WORDS
    return finding.computed or finding.relevance > (_CLEARLY_RELEVANT if loose else _RELEVANT)


def _worth_reading(finding: Weighed, better: Sequence[Weighed]) -> bool:
    """Past the best two, only what might be the other side of a conflict."""
    if len(better) < _ALWAYS_READ or finding.relevance > better[0].relevance - _AS_RELEVANT:
        return True
    return finding.passage.paragraph.source not in {each.passage.paragraph.source for each in better}


def _rides_along(finding: Weighed, statement: Statement) -> bool:
    """Whether a passage is near only for the sentence before it, which is read in its own right."""
    passage = finding.passage
    if passage.premise == passage.text or passage.language != statement.language:
        return False
    own, lent = (statement.subject & set(stems(text, passage.language)) for text in (passage.text, passage.previous))
    return lent == statement.subject and not own and not figures(passage)
