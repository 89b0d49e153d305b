"""A speech's claims as a list to hand over: best first, each once, and those checked already in a group apart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from dubito.checker import Checker
from dubito.ingest.documents.prose import Document
from dubito.ingest.speech.claims import Said, Speech, read_speech
from dubito.records import Claim, ClaimInput, Failure, Match, Repeat, Verdict
from dubito.text.words import words
from dubito.triage import spot

SHOWN = 10
# Two claims further apart than this are not worth the entailment model's time.
_REPEAT_COSINE, _REPEAT_CANDIDATES = 0.75, 2


@dataclass
class Listed:
    """A claim where it is worded best, the other places where it is made, and its earlier check if it has one."""

    said: Said
    given: ClaimInput
    again: list[Said] = field(default_factory=list)
    match: Match | None = None
    verdict: Verdict | None = None


@dataclass(frozen=True)
class Shortlist:
    """Both groups are in order of worth. `failures` are sentences that cannot be taken as claims."""

    speech: Speech
    fresh: list[Listed]
    checked: list[Listed]
    failures: list[Failure]

    def rows(self, top: int | None = None) -> list[ClaimInput | Failure]:
        """The best `top` of the fresh claims, then every checked one."""
        return [*(each.given for each in (*self.fresh[:top], *self.checked)), *self.failures]


def _repeated(claim: Claim, near: Sequence[tuple[Listed, float]], checker: Checker) -> Listed | None:
    for each, _ in near:
        if each.given.speaker == claim.speaker and words(each.given.claim) == words(claim.text):
            return each
    others = [(Claim(text=each.given.claim, speaker=each.given.speaker), cosine) for each, cosine in near]
    return None if (at := checker.repeated(claim, others)) is None else near[at][0]


def _merged(listed: Sequence[Listed], checker: Checker) -> list[Listed]:
    vectors, heads = checker.models.spotting.embed([each.given.claim for each in listed]), list[int]()
    for at, each in enumerate(listed):
        cosines = vectors[heads] @ vectors[at]
        nearest = np.argsort(-cosines, kind="stable")[:_REPEAT_CANDIDATES]
        near = [(listed[heads[i]], float(cosines[i])) for i in nearest if cosines[i] >= _REPEAT_COSINE]
        if head := _repeated(checker.prepare(each.given), near, checker):
            repeat = Repeat(
                id=str(each.given.id), claim=each.given.claim, speaker=each.given.speaker, time=each.said.time
            )
            head.again.append(each.said)
            head.given = head.given.model_copy(update={"repeats": [*head.given.repeats, repeat]})
        else:
            heads.append(at)
    return [listed[at] for at in heads]


def _look_up(each: Listed, checker: Checker) -> None:
    claim, matcher = checker.prepare(each.given), checker.profile.matcher
    matches = matcher.match(claim, checker.lookup.hits(claim))
    each.match = next((match for match in matches if match.relation != "related"), None)
    each.verdict = matcher.lend(claim, matches) if each.match else None


def shortlist(
    document: Document, checker: Checker, about: Mapping[str, str | None], matched: int | None = None
) -> Shortlist:
    """`about` fills the fields that a claim lacks. The archive is searched for the best `matched` claims, or for all.

    Nothing is stored. The language model orders the best claims, and reads a close match before its rating is lent.
    """
    speech = read_speech(
        document, partial(spot, checker.models.spotting, model=checker.profile.model), about.get("language")
    )
    listed, failures = [], []
    for said in sorted(speech.claims, key=lambda said: -(said.worth or 0)):
        if isinstance(given := speech.given(said), Failure):
            failures.append(given)
        else:
            lacking = {name: value for name, value in about.items() if value and not getattr(given, name)}
            listed.append(Listed(said, given.model_copy(update=lacking)))
    listed = _merged(listed, checker) if listed else []
    for each in listed[:matched] if matched != 0 and checker.store.exists else []:
        _look_up(each, checker)
    return Shortlist(speech, [e for e in listed if not e.match], [e for e in listed if e.match], failures)
