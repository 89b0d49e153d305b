"""The careful profile's reader. The language model says what the passages establish, and code verifies it."""

from collections.abc import Callable, Sequence
from typing import Any

from dubito.check.reading.protocol import Material
from dubito.check.reading.verifying import (
    cited,
    is_borne_out,
    is_given,
    is_met,
    objection,
    own_words,
    stated_in,
    workings,
)
from dubito.lexicon import say
from dubito.models.language import LanguageModel, Prompt, Replied
from dubito.models.protocols import Entailer
from dubito.records import Answer, Claim, Question, Stance
from dubito.settings.evidence import EvidenceSettings
from dubito.text.hearsay import is_passed_on
from dubito.text.language import language_name
from dubito.text.numbers.statement import Statement
from dubito.text.numbers.vocabulary import Vocabulary
from dubito.text.passages import Passage, attributed

Supersedes = Callable[[Claim, str, Sequence[Passage], Sequence[Passage]], bool]
"""Whether a statement that some passages back is made untrue by the rest."""

_ANSWERS: dict[str, Answer] = {"true": "yes", "false": "no", "unknown": "unknown"}
_STANCES: dict[Answer, Stance] = {"yes": "supports", "no": "refutes", "unknown": "context"}
_FIRM, _UNSETTLED = ("established", "corrected"), ("alleged", "forecast", "disputed")


class CarefulReader:
    """Answers questions of any form. The model cites sentences by number, so a quote is always the source's own."""

    def __init__(
        self, model: LanguageModel, entailer: Entailer, supersedes: Supersedes, settings: EvidenceSettings
    ) -> None:
        self._model, self._entailer, self._supersedes, self._settings = model, entailer, supersedes, settings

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
        """Where the passages pull two ways, the question is put again to fewer of them."""
        read = self._read(claim, question, passages)
        trusted = [passage for passage in passages if material.is_trusted(passage.paragraph.source)]
        if 0 < len(trusted) < len(passages) and (theirs := self._read(claim, question, trusted)).answer != "unknown":
            read, passages = (read, passages) if read.answer == theirs.answer else (theirs, trusted)
        read = self._narrowly(claim, question, passages, read) if read.answer == "no" else read
        # To the model, a statement that the sources plainly contradict is disputed too.
        plain = read.answer == "no" and read.standing == "disputed"
        return read.model_copy(update={"standing": "established"}) if plain else read

    def _narrowly(self, claim: Claim, question: Question, passages: Sequence[Passage], read: Question) -> Question:
        """The model says no to an accurate statement that has a caveat. Whether the caveat matters is for the judge."""
        statement = Statement(question.statement, claim.language, claim.date)
        stating = stated_in(statement, passages, read.evidence, self._entailer)
        rest = [passage for passage in passages if passage not in stating]
        if not (stating and rest) or (alone := self._read(claim, question, stating)).answer != "yes":
            return read
        if read.standing == "disputed":
            return read.model_copy(update={"answer": "unknown", "confidence": 0.0})
        if self._supersedes(claim, question.statement, stating, rest):
            both = list({quote.text: quote for quote in [*alone.evidence, *read.evidence]}.values())
            return read.model_copy(update={"standing": "corrected", "evidence": both[::-1]})
        return alone.model_copy(update={"standing": "qualified"})

    def _read(self, claim: Claim, question: Question, passages: Sequence[Passage]) -> Question:
        if not passages:
            return question.model_copy(update={"note": say("evidence", claim.language, "nothing_relevant")})
        statement = Statement(question.statement, claim.language, claim.date)
        worked = workings(statement, passages)
        given = {
            "Sources": attributed(passages),
            "Statement" if question.statement else "Question": question.statement or question.text,
            "Arithmetic": " ".join(worked),
            "Language": language_name(claim.language),
        }
        narrowed: dict[str, Any] = {"sentences": {"items": {"type": "integer", "minimum": 1, "maximum": len(passages)}}}
        narrowed["words" if question.statement else "answer"] = None
        reply = self._model.ask(Prompt.load(__package__, "reading"), given, narrowed)
        deciding = [passages[number - 1] for number in dict.fromkeys(reply["sentences"])]
        if not deciding and question.statement and reply["answer"] == "true":
            deciding = [each for each in passages if is_given(statement, each, self._entailer)][:1]
        sources = [*attributed(passages), *worked]
        note = Vocabulary(" ".join([*sources, question.text]), claim.language).vetted(reply["finding"], sources)
        found = self._answered(statement, reply, deciding, passages) if question.statement else _quoted(reply, deciding)
        # The model's sentence is more reliable than its labels: it may write "prosecutors allege", and then "true".
        if found.get("answer") == "yes" and is_passed_on(reply["finding"], deciding, claim, statement.text):
            found = {"standing": "alleged"}
        # A central answer is weighed in the verdict's confidence. No later step would catch a stray yes to a side one.
        side = question.kind == "implied" and not question.central
        if side and found.get("answer") == "yes" and not is_borne_out(statement, deciding, self._entailer):
            found = {"note": say("evidence", claim.language, "not_settled")}
        stance = _STANCES[found.get("answer", "unknown")]
        evidence = cited(deciding, found.get("confidence", 0.0), stance)
        return question.model_copy(update={"note": note, "evidence": evidence} | found)

    def _answered(
        self, statement: Statement, reply: Replied, deciding: Sequence[Passage], passages: Sequence[Passage]
    ) -> dict[str, Any]:
        standing, answer, language = reply["standing"], _ANSWERS[reply["answer"]], statement.language
        if not deciding or standing == "silent" or (answer == "unknown" and standing not in _UNSETTLED):
            untouched = standing == "silent" and not deciding
            return {"note": say("evidence", language, "nothing_relevant" if untouched else "not_settled")}
        settling = (*_FIRM, "disputed") if answer == "no" else _FIRM
        if answer == "unknown" or standing not in settling:
            return {"standing": standing}
        if answer == "yes" and (objected := objection(statement, passages)):
            return {"note": objected}
        confidence = reply.chances["answer"][reply["answer"]] * sum(reply.chances["standing"][s] for s in settling)
        # The model cannot tell that 35 is "more than 20".
        if (answer, standing) == ("no", "established") and is_met(statement, deciding, self._entailer):
            answer = "yes"
        return {"answer": answer, "standing": standing, "confidence": round(confidence, 3)}


def _quoted(reply: Replied, deciding: Sequence[Passage]) -> dict[str, Any]:
    """The answer to a who or a how much counts only if its words are in a cited sentence."""
    words = next(filter(None, (own_words(reply["words"], each.text) for each in deciding)), None)
    return (
        {"reply": words, "standing": reply["standing"]} if words and reply["standing"] != "silent" else {"note": None}
    )
