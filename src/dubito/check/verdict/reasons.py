"""A verdict's reason: the real fact, in a sentence or two of the claim's language."""

from collections.abc import Sequence

from dubito.check.verdict.parts import Part
from dubito.lexicon import say
from dubito.records import Evidence
from dubito.text.words import stems

_MOST_FACTS = 2
_QUOTED_CHARACTERS = 300


def facts(parts: Sequence[Part], language: str) -> str:
    """What was found of each part. Where the reader has no sentence that passed the checks, the source speaks."""
    kept, told = list[str](), set[str]()
    for fact in (_fact(part, language) for part in parts):
        if (own := set(stems(fact, language))) - told or not kept:
            kept.append(fact)
            told |= own
    return " ".join(kept[:_MOST_FACTS])


def quoted(quote: Evidence, language: str) -> str:
    """A source's own words."""
    words = " ".join(quote.words.split())
    shown = words if len(words) <= _QUOTED_CHARACTERS else f"{words[:_QUOTED_CHARACTERS].rpartition(' ')[0]} …"
    return say("verdict", language, "cited" if quote.citation else "quoted", source=quote.citation, words=shown)


def missing(parts: Sequence[Part], language: str) -> str:
    """What is known, why the rest is open, and what to look for."""
    unanswered = [part.question for part in parts if part.state == "open"]
    if not any(part.question.evidence or part.state != "open" for part in parts):
        cause = say("verdict", language, "no_evidence")
    else:
        standings = [question.standing for question in unanswered if question.standing]
        cause = say("verdict", language, standings[0] if standings else "unanswered")
    known = facts([part for part in parts if part.state != "open" or part.question.standing], language)
    notes = [] if known else [question.note for question in unanswered if question.note and question.evidence][:1]
    asked = " ".join(question.text for question in unanswered)
    return " ".join(
        filter(None, [cause, known, *notes, asked and say("verdict", language, "look_for", questions=asked)])
    )


def _fact(part: Part, language: str) -> str:
    question = part.question
    if question.answered_by_person:
        return say("verdict", language, "by_a_person", fact=part.found)
    if question.note or not question.evidence:
        return question.note or part.found
    return quoted(question.evidence[0], language)
