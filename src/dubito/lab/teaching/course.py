"""All that the shipped decisions are fitted on."""

from pathlib import Path

from dubito.lab.teaching import public
from dubito.lab.teaching.families import Lesson, notes_swapped, own_lessons
from dubito.lab.teaching.labelled import CLAIMS, KnownClaim, known_answers
from dubito.lab.teaching.lookalikes import lookalikes
from dubito.lab.training.lines import read_lines
from dubito.records import Claim
from dubito.text.language import detect

# The first so many of each set's dev half.
_PUBLIC = {"fever-it": 429, "fool-me-twice": 160, "factcheck-bench": 138, "factcg": 20}
_LOOKALIKES, _LOOKALIKE_DRILLS = 75, 130


def course(data: Path | None) -> list[Lesson]:
    """Dubito's own cases and, if `data` names their folder, the public ones."""
    own = own_lessons()
    sets = {name: public.lessons(name, data)[:count] if data else [] for name, count in _PUBLIC.items()}
    outside = [lesson for lessons in sets.values() for lesson in lessons]
    claims = [
        case.lesson(Claim(text=case.claim, language=detect(case.claim), speaker=case.speaker, date=case.date))
        for case in read_lines(CLAIMS, KnownClaim)
    ]
    return [
        *own,
        *notes_swapped(own),
        *public.with_real_claims(own, sets["factcheck-bench"] + sets["fool-me-twice"]),
        *outside,
        *lookalikes([lesson for lesson in own if lesson.set_name.startswith("web")], [*own, *outside], _LOOKALIKES),
        *lookalikes(sets["fool-me-twice"], [*own, *outside], _LOOKALIKES),
        *claims,
        *(case.lesson() for case in known_answers()),
    ]


def drills(data: Path | None) -> list[Lesson]:
    """What only the reader's adapter learns from: Dubito's own drills, and more claims on FoolMeTwice's pages."""
    claims, first = public.lessons("fool-me-twice", data) if data else [], _PUBLIC["fool-me-twice"]
    pages = {lesson.group for lesson in claims[:first]}
    more = [lesson for lesson in claims[first:] if lesson.group in pages]
    near = lookalikes(more, [*claims, *own_lessons()], _LOOKALIKE_DRILLS)
    return [*own_lessons(drills=True), *more, *near]
