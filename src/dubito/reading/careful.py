"""The careful profile's reader. The language model says what the passages establish, and code verifies it."""

from collections.abc import Sequence
from typing import Any

from dubito.lexicon import say
from dubito.models.language import LanguageModel, Prompt, Replied
from dubito.numbers.statement import Statement
from dubito.numbers.vocabulary import Vocabulary
from dubito.reading.protocol import Material
from dubito.reading.verifying import cited, objection, own_words, workings
from dubito.records import Answer, Claim, Question, Stance
from dubito.settings.evidence import EvidenceSettings
from dubito.text.language import language_name
from dubito.text.passages import Passage, attributed

_ANSWERS: dict[str, Answer] = {"true": "yes", "false": "no", "unknown": "unknown"}
_STANCES: dict[Answer, Stance] = {"yes": "supports", "no": "refutes", "unknown": "context"}
# The standings that settle nothing, each with the note that says so.
_UNSETTLED = {"alleged": "alleged", "forecast": "forecast", "disputed": "conflict", "silent": "not_settled"}


class CarefulReader:
    """Answers questions of any form. The model cites sentences by number, so a quote is always the source's own."""

    def __init__(self, model: LanguageModel, settings: EvidenceSettings) -> None:
        self._model, self._settings = model, settings

    def read(self, claim: Claim, questions: Sequence[Question], material: Material) -> list[Question]:
        """Each question is read against the brief. The first few that stay open get a search of their own."""
        read = [self._settle(claim, question, material.brief, material) for question in questions]
        still_open = [at for at, each in enumerate(read) if each.standing is None and not each.reply]
        for at in sorted(still_open, key=lambda at: not read[at].central)[: self._settings.second_searches]:
            if passages := material.further(questions[at]):
                again = self._settle(claim, questions[at], passages, material)
                read[at] = again if again.standing or not read[at].evidence else read[at]
        return read

    def _settle(self, claim: Claim, question: Question, passages: Sequence[Passage], material: Material) -> Question:
        read = self._read(claim, question, passages)
        trusted = [passage for passage in passages if material.is_trusted(passage.paragraph.source)]
        if 0 < len(trusted) < len(passages) and (theirs := self._read(claim, question, trusted)).answer != "unknown":
            return read if read.answer == theirs.answer else theirs
        return read

    def _read(self, claim: Claim, question: Question, passages: Sequence[Passage]) -> Question:
        if not passages:
            return question.model_copy(update={"note": say("evidence", claim.language, "nothing_relevant")})
        statement = Statement(question.statement, claim.language, claim.date)
        worked = workings(statement, passages)
        given = {
            "Sources": attributed(passages),
            "Arithmetic": " ".join(worked),
            "Statement" if question.statement else "Question": question.statement or question.text,
            "Language": language_name(claim.language),
        }
        narrowed: dict[str, Any] = {"sentences": {"items": {"type": "integer", "minimum": 1, "maximum": len(passages)}}}
        narrowed["words" if question.statement else "answer"] = None
        reply = self._model.ask(Prompt.load(__package__, "reading"), given, narrowed)
        deciding = [passages[number - 1] for number in dict.fromkeys(reply["sentences"])]
        sources = [*attributed(passages), *worked]
        note = Vocabulary(" ".join([*sources, question.text]), claim.language).vetted(reply["finding"], sources)
        found = self._answered(statement, reply, deciding, passages) if question.statement else _quoted(reply, deciding)
        stance = _STANCES[found.get("answer", "unknown")]
        evidence = cited(deciding, found.get("confidence", 0.0), stance)
        return question.model_copy(update={"note": note, "evidence": evidence} | found)

    def _answered(
        self, statement: Statement, reply: Replied, deciding: Sequence[Passage], passages: Sequence[Passage]
    ) -> dict[str, Any]:
        standing, answer, language = reply["standing"], _ANSWERS[reply["answer"]], statement.language
        if not deciding or standing == "silent":
            return {"note": say("evidence", language, "not_settled")}
        if standing in _UNSETTLED:
            return {"standing": standing}
        if answer == "unknown":
            return {"note": say("evidence", language, "not_settled")}
        if objected := objection(statement, answer, deciding, passages):
            return {"note": objected}
        firm = sum(chance for name, chance in reply.chances["standing"].items() if name not in _UNSETTLED)
        confidence = firm * reply.chances["answer"][reply["answer"]]
        return {"answer": answer, "standing": standing, "confidence": round(confidence, 3)}


def _quoted(reply: Replied, deciding: Sequence[Passage]) -> dict[str, Any]:
    """The answer to a who or a how much counts only if its words are in a cited sentence."""
    words = next(filter(None, (own_words(reply["words"], each.text) for each in deciding)), None)
    return (
        {"reply": words, "standing": reply["standing"]} if words and reply["standing"] != "silent" else {"note": None}
    )
