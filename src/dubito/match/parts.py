"""A sentence with two claims, matched part by part."""

import re
from collections.abc import Sequence

from dubito.lexicon import say
from dubito.match.similarity import coverage
from dubito.match.wording import Wording, cue
from dubito.records import Match

_FEWEST_STEMS, _MOST_PARTS = 3, 4
# The share of a checked claim's words that a part must have, for the models to be spent on it.
_HOLDS = 0.6


def parts(claim: Wording) -> list[Wording]:
    """The statements that the one sentence sets side by side, or none. A denial of both says nothing of either."""
    if claim.denied or len(claim.sentences) > 1 or claim.says("debunking"):
        return []
    joint = re.compile(f";|{cue('beside', claim.language).pattern}", re.IGNORECASE)
    found = [claim.part(text.strip(" ,.!")) for text in joint.split(claim.text)]
    return found if 1 < len(found) <= _MOST_PARTS and all(len(part.stems) >= _FEWEST_STEMS for part in found) else []


def may_hold(part: Wording, checked: Wording) -> bool:
    """Whether the part has most of the checked claim's words."""
    return coverage(checked.stems, part.stems) >= _HOLDS


def as_parts(found: Sequence[tuple[Wording, Match | None]]) -> list[Match]:
    """The match of each part that has one. They lend only if every part has one, and all with the same label."""
    labels = {match.label if match and not match.caveat else None for _, match in found}
    whole = len(labels) == 1 and None not in labels
    return [
        match.model_copy(
            update={"part": part.text}
            | ({} if whole or match.caveat else {"caveat": say("match", part.language, "one_part", part=part.text)})
        )
        for part, match in found
        if match
    ]
