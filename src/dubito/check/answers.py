"""Each question's answer. Its statement is read against the claim's brief, and decided as a claim is."""

from collections.abc import Sequence
from typing import Any

from dubito.check.quotes import own_words, quotes, sided
from dubito.check.reading import Reader
from dubito.check.retrieval import Dossier
from dubito.check.vetoes import veto
from dubito.lexicon import say
from dubito.records import Answer, Claim, Question, Standing
from dubito.records.results import Conclusion
from dubito.settings.evidence import EvidenceSettings
from dubito.text.passages import Passage

ANSWERS: dict[Conclusion, tuple[Answer, Standing | None]] = {
    "supported": ("yes", "established"),
    "misleading": ("yes", "qualified"),
    "refuted": ("no", "established"),
    "partly-supported": ("no", "qualified"),
    "conflicting": ("unknown", "disputed"),
    "alleged": ("unknown", "alleged"),
    "not-enough-evidence": ("unknown", None),
}
_FURTHER, _SECOND_SEARCH = 2, 5


class Answerer:
    """Answers questions of any form."""

    def __init__(self, reader: Reader, settings: EvidenceSettings) -> None:
        self._reader, self._settings = reader, settings

    def read(self, claim: Claim, questions: Sequence[Question], dossier: Dossier) -> list[Question]:
        """Lines that the brief lacks for a question are read after it. The first few that stay open get more."""
        briefs = [dossier.brief_for(each, _FURTHER) for each in questions]
        read = [self._answered(claim, each, dossier, brief) for each, brief in zip(questions, briefs, strict=True)]
        still_open = [at for at, each in enumerate(read) if each.standing is None]
        for at in sorted(still_open, key=lambda at: not read[at].central)[: self._settings.second_searches]:
            if (wider := dossier.brief_for(questions[at], _SECOND_SEARCH)) != briefs[at]:
                read[at] = self._answered(claim, questions[at], dossier, wider)
        return read

    def _answered(self, claim: Claim, question: Question, dossier: Dossier, brief: Sequence[Passage]) -> Question:
        if not brief:
            found = _open(claim, "nothing_relevant")
        elif question.statement:
            found = self._yes_or_no(claim.model_copy(update={"text": question.statement}), dossier, brief)
        else:
            found = self._in_words(claim, question, brief) if self._reader.model else _open(claim, "yes_no_only")
        return question.model_copy(update=found)

    def _yes_or_no(self, statement: Claim, dossier: Dossier, brief: Sequence[Passage]) -> dict[str, Any]:
        reading = self._reader.read(statement, brief, dossier.trusted(brief))
        chances = reading.chances
        totals = {answer: sum(chances[c] for c in chances if ANSWERS[c][0] == answer) for answer, _ in ANSWERS.values()}
        answer = max(totals, key=totals.__getitem__)
        conclusion = max((each for each in chances if ANSWERS[each][0] == answer), key=chances.__getitem__)
        vetoed = veto(reading, conclusion, self._reader.models.spotting)
        if vetoed == "unquotable":
            return _open(statement, "nothing_relevant")
        if vetoed == "allegation":
            conclusion = "alleged"
        elif answer != "unknown" and (vetoed or totals[answer] < self._settings.min_confidence):
            return _open(statement, "unmatched" if vetoed else "not_settled")
        answer, standing = ANSWERS[conclusion]
        if standing is None:
            return _open(statement, "not_settled")
        confidence = 0.0 if answer == "unknown" else round(totals[answer], 3)
        side: Conclusion = "supported" if answer == "yes" else conclusion
        evidence = sided(reading, side, reading.deciding(side), confidence)
        note = say("evidence", statement.language, "trusted") if len(reading.brief) < len(brief) else None
        return {"answer": answer, "standing": standing, "confidence": confidence, "evidence": evidence, "note": note}

    def _in_words(self, claim: Claim, question: Question, brief: Sequence[Passage]) -> dict[str, Any]:
        """The answer to a who or a how much counts only if its words are in a cited line."""
        copied, cited = self._reader.answer(question.text, brief)
        for line in cited:
            if words := own_words(copied, line.text):
                return {"reply": words, "standing": "established", "evidence": quotes([line], ["context"], 0.0)}
        return _open(claim, "not_settled")


def _open(claim: Claim, why: str) -> dict[str, Any]:
    return {"note": say("evidence", claim.language, why)}
