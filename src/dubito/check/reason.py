"""A verdict's reason, in the claim's language. It is worded after the decision, and cannot change it."""

from collections.abc import Sequence
from textwrap import shorten

from dubito.check.figures import workings
from dubito.check.parts import Part
from dubito.check.reading import Reading
from dubito.lexicon import lexicon, say
from dubito.models.encoders import Entailer
from dubito.models.protocols import CONTRADICTION, ENTAILMENT
from dubito.records import Evidence, Question, Verdict
from dubito.records.results import Conclusion
from dubito.text.numbers.statement import Statement
from dubito.text.numbers.vocabulary import Vocabulary
from dubito.text.passages import Passage, attributed
from dubito.text.words import words

_MOST_FACTS = 2
_QUOTED_CHARACTERS = 300
_LIKELY = 0.5


def checked(sentence: str, reading: Reading, conclusion: Conclusion, entailer: Entailer) -> str | None:
    """The model's sentence, unless it has a name or figure that it was not given, or goes against the conclusion."""
    claim, sources = reading.claim, attributed(reading.brief)
    given = [*sources, claim.text, *workings(Statement(claim.text, claim.language, claim.date), reading.brief)]
    if not (vetted := Vocabulary(" ".join(given), claim.language).vetted(sentence, sources)):
        return None
    against = {"supported": CONTRADICTION, "refuted": ENTAILMENT}.get(conclusion)
    if against is not None and entailer.entail([(vetted, claim.text)])[0, against] > _LIKELY:
        return None
    copied = any(words(vetted) == words(line.text) for line in reading.brief)
    return None if copied else f"{vetted.rstrip('.')}."


def with_its_sources(sentence: str, reading: Reading, cited: Sequence[Passage]) -> list[Passage]:
    """The cited lines, and any others that the sentence takes a name or figure from."""

    def lacking(lines: Sequence[Passage]) -> int:
        known = " ".join([reading.claim.text, *attributed(lines)])
        return len(Vocabulary(known, reading.claim.language).invented(sentence))

    lines = list(cited)
    for line in reading.brief if lacking(lines) else []:
        if lacking([*lines, line]) < lacking(lines):
            lines.append(line)
    return lines


def quoted(found: Sequence[Evidence], language: str) -> str:
    """The sources' own words."""
    told, last = [], ""
    for quote in found[:_MOST_FACTS]:
        shown = shorten(quote.words, _QUOTED_CHARACTERS, placeholder=" …")
        key = "also" if quote.source == last else "cited" if quote.citation else "quoted"
        told.append(say("verdict", language, key, source=quote.citation, words=shown))
        last = quote.source
    return " ".join(told)


def facts(parts: Sequence[Part], language: str) -> str:
    """What was found of each part."""
    return " ".join(list(dict.fromkeys(_fact(part, language) for part in parts))[:_MOST_FACTS])


def _fact(part: Part, language: str) -> str:
    question = part.question
    if question.answered_by_person:
        return say("verdict", language, "by_a_person", fact=part.found)
    return quoted(question.evidence[:1], language) if question.evidence and not part.certain else question.note or ""


def leaning(verdict: Verdict, language: str) -> str | None:
    """Which way the evidence points where there is no label. It is for the desk, so it is no part of the reason."""
    chances = verdict.chances or {"not-enough-evidence": 1.0}
    leading = max(chances, key=chances.__getitem__)
    if verdict.label or leading == "not-enough-evidence":
        return None
    finding = lexicon("report", language)["findings"][leading].lower()
    return say("verdict", language, "lean", finding=finding, chance=f"{min(chances[leading], 0.99):.0%}")


def missing(questions: Sequence[Question], language: str) -> str:
    """Why no table settled the claim, and what to look for."""
    unanswered = [each for each in questions if each.answer == "unknown" and not each.reply]
    central = [each for each in unanswered if each.central] or unanswered
    notes = [each.note for each in central if each.working and each.note][:1]
    asked = " ".join(each.text for each in central)
    return " ".join([*notes, *([say("verdict", language, "look_for", questions=asked)] if asked else [])])
