"""Bringing a case's suggestion up to date, one stage at a time and only where something changed."""

from collections.abc import Callable, Sequence
from typing import Any

from dubito.checker import Checker
from dubito.lexicon import say
from dubito.match import after_evidence
from dubito.records import Category, Match, Paragraph, Question, Result, Verdict
from dubito.records.cases import Case, Status, Suggestion
from dubito.verdict import weigh
from dubito.web.edits import one_line

_CLEAR = (Category.NONE, Category.CLAIM_AS_QUESTION)


def judged(case: Case) -> list[Match]:
    """The matches as people left them: confirmed ones first and certain, rejected ones gone."""
    confirmed, rest = [], []
    for match in case.suggestion.matches or []:
        judgement = case.decision.matches.get(match.id or "")
        if judgement is None or judgement.checked != match.claim:
            rest.append(match)
        elif judgement.relation != "different":
            confirmed.append(match.model_copy(update={"relation": judgement.relation, "confidence": 1.0}))
    return confirmed + rest


def answered(case: Case) -> list[Question]:
    """The questions that have been read, each with a person's answer where there is one, and a note saying so."""
    questions = []
    for text in case.asked:
        question, own = case.suggestion.answers.get(text), case.decision.answers.get(text)
        if question and own:
            language = case.claim.language
            note = say("web", language, "overruled", what=say("web", language, f"answer_{question.answer}"))
            question = question.model_copy(update={"answer": own, "confidence": 1.0, "note": note})
        if question:
            questions.append(question)
    return questions


def as_result(case: Case) -> Result:
    """The case in the form that reports are made from."""
    suggestion, questions = case.suggestion, answered(case)
    quotes = sorted((quote for question in questions for quote in question.evidence), key=lambda quote: quote.score)
    best = {(quote.source, quote.paragraph): quote for quote in quotes}
    return Result(
        id=case.id,
        claim=case.claim.text,
        language=case.claim.language,
        ambiguity=suggestion.ambiguity,
        matches=judged(case),
        questions=questions,
        evidence=sorted(best.values(), key=lambda quote: -quote.score),
        verdict=None if case.working else suggestion.verdict,
        warnings=suggestion.warnings,
    )


def status(suggestion: Suggestion) -> Status:
    """Where a case belongs in the queue."""
    if suggestion.error:
        return "failed"
    if suggestion.from_archive is None or suggestion.ambiguity is None:
        return "waiting"
    if suggestion.from_archive.label:
        return "checked"
    return "open" if suggestion.ambiguity.checkable and suggestion.ambiguity.category in _CLEAR else "unclear"


class Step:
    """The next stage of one case. Each is stored before the next begins, so pages fill in and a restart resumes."""

    def __init__(self, checker: Checker, case: Case, paragraphs: Callable[[], Sequence[Paragraph]]) -> None:
        self._checker, self._case, self._paragraphs = checker, case, paragraphs
        self._warnings = list(case.suggestion.warnings)

    def take(self) -> tuple[Suggestion, bool]:
        """The suggestion after the stage, and whether that was the last."""
        found, done = self._stage()
        update = found | {"warnings": list(dict.fromkeys(self._warnings)), "error": None}
        suggestion = self._case.suggestion.model_copy(update=update)
        if done and self._case.version == 1:
            suggestion = suggestion.model_copy(update={"first": suggestion.verdict})
        return suggestion, done

    def _stage(self) -> tuple[dict[str, Any], bool]:
        case, suggestion, decision = self._case, self._case.suggestion, self._case.decision
        if suggestion.ambiguity is None:
            return {"ambiguity": self._checker.ambiguity(case.claim)}, False
        if suggestion.matches is None or suggestion.matched_at < decision.match_from:
            return self._match(), False
        if not (suggestion.ambiguity.checkable or decision.go_on):
            why = " ".join(suggestion.ambiguity.reasons)
            return {
                "from_archive": Verdict(reason=say("checker", case.claim.language, "nothing_to_check", why=why))
            }, True
        lent = self._checker.lend(case.claim, judged(case))
        found: dict[str, Any] = {"from_archive": lent}
        # A list is only sorted. Questions take seconds a claim, and are written for the ones that a person takes up.
        due = lent.label is None and (case.origin is None or bool(decision.documents))
        if not (due or decision.go_on or suggestion.questions is not None):
            return found, True
        if suggestion.questions is None and decision.questions is None:
            return found | {"questions": self._ask()}, False
        kept = suggestion.answers if suggestion.answered_at >= decision.answer_from else {}
        if missing := [text for text in case.asked if text not in kept]:
            return found | self._answer(missing, kept), False
        verdict = self._checker.conclude(case.claim, answered(case))
        return found | {"from_evidence": verdict if lent.label else after_evidence(lent, judged(case), verdict)}, True

    def _match(self) -> dict[str, Any]:
        case, ruling = self._case, self._case.decision.ruling
        self._warnings.clear()
        matches = self._checker.matches(case.claim, self._warnings.extend)
        others = [match for match in matches if not (ruling and match.id == ruling.entry)]
        # An outside source's check has no id, and a person must be able to judge it too.
        named = [
            match.model_copy(update={"id": match.id or f"{match.url} {one_line(match.claim[:200])}"})
            for match in others
        ]
        return {"matches": named, "matched_at": case.version}

    def _ask(self) -> list[Question]:
        return _tidied(self._checker.questions(self._case.claim, (), self._paragraphs(), self._warnings.extend))

    def _answer(self, texts: list[str], kept: dict[str, Question]) -> dict[str, Any]:
        checker, case, paragraphs = self._checker, self._case, self._paragraphs()
        claim, written = case.claim, case.suggestion.questions
        known = {question.text: question for question in written or []}
        questions = [known.get(text) or checker.questions(claim, [text])[0] for text in texts]
        read, quotes = checker.answer(claim, questions, paragraphs, self._warnings.extend)
        # Once the list has been read or edited, it is no longer the machine's to extend.
        extend = not (case.suggestion.answers or case.decision.questions or claim.count)
        for _ in range(checker.settings.evidence.rounds if extend else 0):
            if not (more := _tidied(checker.follow_up(claim, read, quotes))):
                break
            written, texts = [*(written or []), *more], [*texts, *(question.text for question in more)]
            read, quotes = checker.answer(claim, [*read, *more], paragraphs, self._warnings.extend)
        answers = kept | dict(zip(texts, weigh(claim, read, checker.models), strict=True))
        return {"questions": written, "answers": answers, "answered_at": case.version}


def _tidied(questions: Sequence[Question]) -> list[Question]:
    by_text = {one_line(question.text): question for question in questions}
    return [question.model_copy(update={"text": text}) for text, question in by_text.items()]
