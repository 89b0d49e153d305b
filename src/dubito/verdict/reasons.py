"""A verdict's reason in plain words: which parts hold, which fail and which are open, with citations."""

from collections.abc import Sequence

from dubito.lexicon import say
from dubito.records import Evidence, Question
from dubito.verdict.parts import Part

_CITED = 2


def account(parts: Sequence[Part], language: str) -> list[str]:
    """One sentence for each group of parts that has any."""
    weighty = sorted((part for part in parts if part.size), key=lambda part: -part.size)
    groups = {
        state: [_named(part.text, part.question, language) for part in weighty if part.state == state]
        for state in ("fails", "holds")
    }
    groups["open"] = [_quoted(part.text, language) for part in weighty if part.state == "open" and part.central]
    aside = [part.question for part in parts if not part.size and part.state != "open"]
    groups["background"] = [_named(q.statement if q.answer == "yes" else q.negation, q, language) for q in aside]
    return [say("verdict", language, key, parts="; ".join(named)) for key, named in groups.items() if named]


def look_for(parts: Sequence[Part], language: str) -> list[str]:
    """The open questions that matter most, and why any of them stayed open although the sources speak of it."""
    unanswered = [part for part in parts if part.state == "open"]
    wanted = [part.question for part in unanswered if part.central] or [part.question for part in unanswered]
    notes = dict.fromkeys(question.note for question in wanted if question.note and question.evidence)
    asked = " ".join(question.text for question in wanted)
    return [*notes, say("verdict", language, "look_for", questions=asked)] if wanted else []


def _quoted(text: str, language: str) -> str:
    return say("verdict", language, "part", text=text.rstrip(". "))


def _named(text: str, question: Question, language: str) -> str:
    side = "supports" if question.answer == "yes" else "refutes"
    cited = [_citation(each, language) for each in question.evidence if each.stance == side][:_CITED]
    sources = "; ".join(cited) or say("verdict", language, "by_a_person")
    return f"{_quoted(text, language)} [{sources}]"


def _citation(evidence: Evidence, language: str) -> str:
    return say("verdict", language, "later", citation=evidence.citation) if evidence.after_claim else evidence.citation
