"""Whether a passage speaks of the statement's time and place. NLI calls another year's figure a contradiction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from dubito.text.cues import cues_in
from dubito.text.names import Name, names
from dubito.text.numbers.statement import Statement
from dubito.text.passages import Passage
from dubito.text.periods import Period, periods
from dubito.text.words import fold, words


@dataclass(frozen=True)
class Elsewhere:
    """The passage is about `found` where the statement is about `wanted`."""

    kind: Literal["time", "place", "name"]
    wanted: str
    found: str


def dated(text: str, passage: Passage) -> list[Period]:
    """The times in a part of the passage's paragraph whose days are known."""
    return [period for period in periods(text, passage.language, passage.paragraph.date) if period.first]


def overlap(one: Period, other: Period) -> bool:
    """Whether two periods share a day."""
    return bool(one.first and one.last and other.first and other.last) and (
        one.first <= other.last and other.first <= one.last  # type: ignore[operator]
    )


def elsewhere(statement: Statement, passage: Passage) -> Elsewhere | None:
    """How the passage is about something else. Of what happens once (a birth), another year or place is an answer."""
    once = {cue.meaning for cue in statement.cues("once")}
    once &= {cue.meaning for cue in cues_in(passage.text, passage.language, "once")}
    if once and _same_subject(statement, passage):
        return None
    return _other_time(statement, passage) or _other_place(statement, passage) or _other_name(statement, passage)


def _same_subject(statement: Statement, passage: Passage) -> bool:
    verb = statement.cues("once")[0].start
    subject = [name for name in statement.names if name.end <= verb]
    return all(_mentions(passage.before + passage.text, passage.language, name) for name in subject)


def _other_time(statement: Statement, passage: Passage) -> Elsewhere | None:
    if not statement.periods:
        return None
    found = dated(passage.text, passage) or dated(passage.before, passage)[-1:]
    if not found or any(overlap(wanted, period) for wanted in statement.periods for period in found):
        return None
    return Elsewhere("time", statement.periods[0].text, found[0].text)


def _other_place(statement: Statement, passage: Passage) -> Elsewhere | None:
    wanted = [name for name in statement.names if name.place]
    if not wanted:
        return None
    found = _places(passage.text, passage.language) or _places(passage.before, passage.language)[-1:]
    missing = [name for name in wanted if name.key not in {place.key for place in found}]
    rivals = [place for place in found if place.key not in {name.key for name in wanted}]
    return Elsewhere("place", missing[0].text, rivals[0].text) if missing and rivals else None


def _places(text: str, language: str) -> list[Name]:
    return [name for name in names(text, language) if name.place]


def _other_name(statement: Statement, passage: Passage) -> Elsewhere | None:
    """Towns that no gazetteer lists, people and bodies. Across languages such names are spelt too differently."""
    if not statement.names or statement.language != passage.language:
        return None
    if any(_mentions(passage.before + passage.text, passage.language, name) for name in statement.names):
        return None
    rivals = _unattributed(names(passage.text, passage.language), passage)
    return Elsewhere("name", statement.names[0].text, rivals[0].text) if rivals else None


def _unattributed(found: Sequence[Name], passage: Passage) -> list[Name]:
    """In "according to Reuters" and "Smith said" the name is the source, not the subject."""
    said = cues_in(passage.text, passage.language, "saying")
    return [n for n in found if not any(0 <= n.start - c.end < 6 or 0 <= c.start - n.end < 3 for c in said)]


def _mentions(text: str, language: str, name: Name) -> bool:
    folded = fold(text)
    return any(word in folded for word in words(name.text) if len(word) > 2) or name.key in {
        each.key for each in names(text, language)
    }
