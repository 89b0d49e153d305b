"""A passage that only passes a claim on is no evidence for it."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from dubito.evidence.cues import cues, cues_in
from dubito.evidence.passages import Passage
from dubito.records import Claim
from dubito.text.words import words

_QUOTATION = re.compile(r'"[^"]*(?:"|$)|“[^”]*(?:”|$)|«[^»]*(?:»|$)')
_ECHO = 6
_SHORT_DENIAL = 60


@dataclass(frozen=True)
class Voice:
    """Whose word a passage is, and the part of it to read.

    "own": the source asserts `text`. "passed-on": it only reports or asks it. "denied": it reports it as false.
    """

    kind: Literal["own", "passed-on", "denied"]
    text: str


def voice(passage: Passage, claim: Claim) -> Voice:
    """Tells a source's own assertion from a rumour, a question, and the claim quoted back."""
    if passage.text.rstrip("\"”»' ").endswith("?"):
        return Voice("passed-on", passage.text)
    if rumour := _rumour(passage):
        return rumour
    if _is_the_speakers(passage, claim) or _quotes(passage, claim.text):
        return Voice("passed-on", passage.text)
    return Voice("own", passage.premise)


def _is_rumour(text: str, language: str) -> bool:
    said = cues_in(text, language, "saying")
    return bool(cues_in(text, language, "rumour") or (said and cues_in(text, language, "channels")))


def _rumour(passage: Passage) -> Voice | None:
    text, language = passage.text, passage.language
    said = cues(passage.tokens, "saying")
    continues = said and passage.premise != text and _is_rumour(passage.previous, language)
    if cues(passage.tokens, "confirming") or not (continues or _is_rumour(text, language)):
        return None
    first = min(cue.end for cue in said + cues(passage.tokens, "rumour"))
    turn = next((cue for cue in cues(passage.tokens, "turns") if cue.start > first), None)
    reported = text[first : turn.start if turn else None]
    after = text[turn.end :] if turn else passage.paragraph.text[passage.span.end :][:_SHORT_DENIAL]
    if denials := cues_in(text[: turn.start] if turn else text, language, "denials"):
        end = denials[-1].start if denials[-1].start > first else None
        return Voice("denied", text[first:end].strip(" ,:"))
    if len(after) <= _SHORT_DENIAL and cues_in(after, language, "denials"):
        return Voice("denied", reported.strip(" ,:"))
    return Voice("own", after.strip(" ,")) if turn else Voice("passed-on", text)


def _is_the_speakers(passage: Passage, claim: Claim) -> bool:
    """Whoever made the claim cannot also be the witness for it."""
    surname = words(claim.speaker or "")[-1:]
    if not surname:
        return False
    tokens = passage.tokens
    return any(
        tokens.ahead(at + 1, "saying") or tokens.behind(at, "saying") or tokens.behind(at - 1, "saying")
        for at, word in enumerate(tokens.words)
        if word == surname[0]
    )


def _quotes(passage: Passage, claim: str) -> bool:
    """Whether the passage lies in a quotation that repeats a run of the claim's words."""
    claimed = words(claim)
    for quotation in _QUOTATION.finditer(passage.paragraph.text):
        shared = min(quotation.end(), passage.span.end) - max(quotation.start(), passage.span.start)
        if shared > 0.3 * len(passage.text):
            run = SequenceMatcher(None, claimed, words(quotation[0][:2000]), autojunk=False).find_longest_match()
            if run.size >= _ECHO:
                return True
    return False
