"""Whether a passage speaks of the statement's time and place. NLI calls another year's figure a contradiction."""

from dubito.text.cues import cues
from dubito.text.names import Name, names
from dubito.text.numbers.statement import Statement
from dubito.text.passages import Passage
from dubito.text.periods import Period, periods
from dubito.text.words import fold, words


def dated(text: str, passage: Passage) -> list[Period]:
    """The times in a part of the passage's paragraph whose days are known."""
    return [period for period in periods(text, passage.language, passage.paragraph.date) if period.first]


def overlap(one: Period, other: Period) -> bool:
    """Whether two periods share a day."""
    return bool(one.first and one.last and other.first and other.last) and (
        one.first <= other.last and other.first <= one.last  # type: ignore[operator]
    )


def elsewhere(statement: Statement, passage: Passage) -> bool:
    """Whether the passage is about something else. Of what happens once (a birth), another year is an answer."""
    once = statement.cues("once")
    if {cue.meaning for cue in once} & {cue.meaning for cue in cues(passage.tokens, "once")}:
        subject = [name for name in statement.names if name.end <= once[0].start]
        if all(_mentions(passage, name) for name in subject):
            return False
    return _other_time(statement, passage) or _other_place(statement, passage) or _other_name(statement, passage)


def _other_time(statement: Statement, passage: Passage) -> bool:
    found = statement.periods and (dated(passage.text, passage) or dated(passage.before, passage)[-1:])
    return bool(found) and not any(overlap(wanted, period) for wanted in statement.periods for period in found)


def _other_place(statement: Statement, passage: Passage) -> bool:
    """The passage lacks one of the statement's places, and has another."""
    if not (wanted := {name.key for name in statement.names if name.place}):
        return False
    found = set(_places(passage.text, passage.language) or _places(passage.before, passage.language)[-1:])
    return bool(wanted - found and found - wanted)


def _places(text: str, language: str) -> list[str]:
    return [name.key for name in names(text, language) if name.place]


def _other_name(statement: Statement, passage: Passage) -> bool:
    """Towns that no gazetteer lists, people and bodies. Across languages such names are spelt too differently."""
    if not statement.names or statement.language != passage.language:
        return False
    if any(_mentions(passage, name) for name in statement.names):
        return False
    # In "according to Reuters" and "Smith said" the name is the source, not the subject.
    said = cues(passage.tokens, "saying")
    return any(
        not any(0 <= name.start - cue.end < 6 or 0 <= cue.start - name.end < 3 for cue in said)
        for name in names(passage.text, passage.language)
    )


def _mentions(passage: Passage, name: Name) -> bool:
    text = passage.before + passage.text
    if any(word in fold(text) for word in words(name.text) if len(word) > 2):
        return True
    return any(each.key == name.key for each in names(text, passage.language))
