"""A passage that only passes a claim on is no evidence for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from dubito.records import Claim
from dubito.text.cues import cues, cues_in
from dubito.text.passages import Passage
from dubito.text.words import fold, stems, words

_QUOTATION = re.compile(r'"[^"]*(?:"|$)|“[^”]*(?:”|$)|«[^»]*(?:»|$)|^‘.*’$')
_ECHO, _ECHOED_SHARE = 4, 0.6
# In characters.
_BEFORE_NAME, _AFTER_NAME, _AROUND = 20, 70, 600
_SHORT_DENIAL = 60
_SPOKEN, _VERBATIM = 6, 12


@dataclass(frozen=True)
class Voice:
    """Whose word a passage is, and the part of it to read.

    "own": the source asserts `text`. "passed-on": it only reports or asks it. "denied": it reports it as false.
    """

    kind: Literal["own", "passed-on", "denied"]
    text: str


def voice(passage: Passage, claim: Claim, about: str = "") -> Voice:
    """Tells a source's own assertion from a rumour, a question, and the claim quoted back.

    If the statement `about` asks what the speaker or a post said, a report that they said it is first-hand.
    """
    if passage.text.rstrip("\"”»' ").endswith("?"):
        return Voice("passed-on", passage.text)
    verbatim = _is_verbatim(passage, claim)
    # "I have long said so" is not shown by the very sentence in which it is claimed.
    if cues_in(about, claim.language, "speech") and not (verbatim and cues_in(claim.text, claim.language, "speech")):
        if _surname(claim) in words(about) or cues_in(about, claim.language, "channels"):
            return Voice("own", passage.premise)
        if not claim.speaker and not _is_rumour(passage.text, passage.language, claim, alone=False):
            return Voice("own", passage.premise)
    if rumour := _rumour(passage, claim):
        return rumour
    if is_the_speakers(passage.text, passage.language, claim) or _is_quoted_back(passage, claim):
        return Voice("passed-on", passage.text)
    return Voice("passed-on", passage.text) if verbatim else Voice("own", passage.premise)


def is_passed_on(summary: str, deciding: Sequence[Passage], claim: Claim, about: str) -> bool:
    """Whether a reader's summary calls the statement an allegation, or its passages only give the claim back.

    A statement about what someone said is shown by just such passages.
    """
    if cues_in(about, claim.language, "speech") or _QUOTATION.search(about) or "‘" in about:
        return False
    return bool(cues_in(summary, claim.language, "rumour")) or all(
        is_the_speakers(each.text, each.language, claim) or _is_quoted_back(each, claim) or _is_verbatim(each, claim)
        for each in deciding
    )


def _is_verbatim(passage: Passage, claim: Claim) -> bool:
    """A speaker's very words with no quotation marks, as in an embedded post or a transcript.

    A record may well state a short fact in the claim's words, so with no sign of speech the likeness must be long.
    """
    if not claim.speaker:
        return False
    spoken = "(@" in passage.paragraph.text or cues(passage.tokens, "first_person")
    own, least = stems(passage.text, passage.language), _SPOKEN if spoken else _VERBATIM
    if len(own) < least:
        return False
    shared = SequenceMatcher(None, stems(claim.text[:2000], claim.language), own, autojunk=False).find_longest_match()
    return shared.size >= max(least, 0.8 * len(own))


def _is_rumour(text: str, language: str, claim: Claim, alone: bool = True) -> bool:
    """A channel with a word of saying or, if they count `alone`, words such as "allegedly".

    What the claim itself is about ("Facebook", "online sales") is no channel, nor is a body's own website.
    """
    doubted, topic = cues_in(text, language, "rumour"), set(words(claim.text))
    if doubted and alone:
        return True
    channels = [
        cue for cue in cues_in(text, language, "channels") if not set(words(text[cue.start : cue.end])) <= topic
    ]
    return bool(channels and (doubted or cues_in(text, language, "saying")) and not cues_in(text, language, "official"))


def _rumour(passage: Passage, claim: Claim) -> Voice | None:
    text, language = passage.text, passage.language
    said = cues(passage.tokens, "saying")
    continues = said and passage.premise != text and _is_rumour(passage.previous, language, claim)
    if cues(passage.tokens, "confirming") or not (continues or _is_rumour(text, language, claim)):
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


def _surname(claim: Claim) -> str | None:
    return next(reversed(words(claim.speaker or "")), None)


def is_the_speakers(text: str, language: str, claim: Claim) -> bool:
    """Whoever made the claim cannot also be the witness for it."""
    surname = _surname(claim)
    if not surname:
        return False
    named = [found.span() for found in re.finditer(rf"\b{re.escape(surname)}", fold(text))]
    said = cues_in(text, language, "saying")
    return any(
        cue.end - start >= -_BEFORE_NAME and cue.start - end <= _AFTER_NAME for start, end in named for cue in said
    )


def _is_quoted_back(passage: Passage, claim: Claim) -> bool:
    """Whether the passage lies in a quotation that is the speaker's or a rumour's, or that repeats the claim."""
    text, language = passage.paragraph.text, passage.language
    start, end = max(0, passage.span.start - _AROUND), passage.span.end + _AROUND
    for quotation in _QUOTATION.finditer(text):
        if min(quotation.end(), passage.span.end) - max(quotation.start(), passage.span.start) > 0.3 * len(
            passage.text
        ):
            frame = f"{text[start : quotation.start()]} {text[quotation.end() : end]}"
            return (
                is_the_speakers(frame, language, claim)
                or _is_rumour(frame, language, claim)
                or _echoes(quotation[0][:2000], claim)
            )
    # A quotation that runs over several paragraphs may close without having opened in this one.
    unopened = text.count('"') % 2 and text.rstrip().endswith('"')
    return bool(unopened) and _echoes(text[start:end], claim)


def _echoes(text: str, claim: Claim) -> bool:
    claimed, quoted = stems(claim.text, claim.language), stems(text, claim.language)
    if len(set(claimed)) >= _ECHO and len(set(claimed) & set(quoted)) >= _ECHOED_SHARE * len(set(claimed)):
        return True
    return SequenceMatcher(None, claimed, quoted, autojunk=False).find_longest_match().size >= _ECHO


def unattributed(text: str, language: str) -> str | None:
    """What a named source is said to have stated or found. NLI will not take "the office said X" for X."""
    cue = next(iter(cues_in(text, language, "attributions")), None)
    if cue is None or cues_in(text[: cue.start], language, "negations"):
        return None
    before, after = text[: cue.start], text[cue.end :]
    if not before.strip():
        stated = after.partition(",")[2]
    elif "," in before and len(after) < len(before.rpartition(",")[0]) / 2:
        stated = before.rpartition(",")[0]
    else:
        stated = after
    stated = stated.strip(' ,:."“”«»')
    return f"{stated[0].upper()}{stated[1:]}." if len(stated.split()) > 2 else None
