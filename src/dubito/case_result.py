"""A case as it stands, with people's answers in place of the machine's."""

from dubito.check.retrieval import merge
from dubito.lexicon import say
from dubito.records import Question, Result
from dubito.records.cases import Case
from dubito.tables.answering import with_checks


def as_read(case: Case) -> list[Question]:
    """The machine's answers, then the context checks of the computed ones. A list of a set length gets few."""
    read = [case.suggestion.answers[text] for text in case.asked if text in case.suggestion.answers]
    return with_checks(read, case.claim.language, all_of_them=not (case.claim.count or case.decision.questions))


def answered(case: Case) -> list[Question]:
    """The questions that have been read, each with a person's answer where there is one, and a note saying so."""
    questions = []
    for question in as_read(case):
        if own := case.decision.answers.get(question.text):
            language = case.claim.language
            note = say("web", language, "overruled", what=say("web", language, f"answer_{question.answer}"))
            said = {"answer": own, "confidence": 1.0, "note": note, "standing": None, "answered_by_person": True}
            question = question.model_copy(update=said)
        questions.append(question)
    return questions


def as_result(case: Case) -> Result:
    """The case as the command prints it, and as reports are made from it."""
    claim, suggestion, questions = case.claim, case.suggestion, answered(case)
    return Result(
        id=case.id,
        claim=claim.text,
        original=claim.original,
        speaker=claim.speaker,
        date=claim.date,
        language=claim.language,
        ambiguity=suggestion.ambiguity,
        matches=case.judged,
        questions=questions,
        evidence=suggestion.evidence or merge([], questions, len(questions)),
        verdict=None if case.working else suggestion.verdict,
        spread=suggestion.spread,
        plan=suggestion.plan,
        warnings=suggestion.warnings,
    )
