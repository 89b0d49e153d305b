"""Where a verdict is made: from the reading's chances to a finding and its label, or an abstention."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Protocol

from dubito.check.decision import FOLDED, Chances, folded
from dubito.check.established import DESK, SUREST, established, established_lines, settled, undoing
from dubito.check.questions.weights import asserted
from dubito.check.quotes import sided
from dubito.check.reading import Reader, Reading
from dubito.check.reason import checked, facts, missing, quoted, with_its_sources
from dubito.check.retrieval import Dossier
from dubito.check.vetoes import veto
from dubito.errors import ReplyError
from dubito.lexicon import say
from dubito.records import Claim, Evidence, Finding, Label, Question, Verdict
from dubito.records.results import Chance, Conclusion

Judged = tuple[Verdict, list[Evidence]]
"""A verdict, and the quotes that it rests on."""

# From this chance of the finding next to it, a label takes a step that way.
_STEP = 0.2


class Judge(Protocol):
    """Gives the verdict on a claim."""

    def judge(self, claim: Claim, questions: Sequence[Question], dossier: Dossier, *, worded: bool = True) -> Judged:
        """Unless it is to be `worded`, the reason only quotes, and the verdict comes sooner."""


class FittedJudge:
    """Evidence never gives pants-on-fire, which judges the speaker."""

    def __init__(self, reader: Reader, max_risk: float) -> None:
        self.reader, self._max_risk = reader, max_risk

    def judge(self, claim: Claim, questions: Sequence[Question], dossier: Dossier, *, worded: bool = True) -> Judged:
        """What the questions' searches found, and what people established, is read after the brief."""
        if verdict := settled(claim, questions, self.reader.models.entailer):
            return verdict, []
        language = claim.language
        brief = [*dossier.brief_with(questions), *established_lines(questions, language)]
        if not brief:
            why = "not-enough-evidence" if any(each.working for each in questions) else "no_evidence"
            reason = _joined(say("verdict", language, why), missing(questions, language))
            nothing = folded({"not-enough-evidence": 1.0}) if dossier.passages else None
            return Verdict(finding="not-enough-evidence", reason=reason, chances=nothing), []
        reading = self.reader.read(claim.model_copy(update={"text": asserted(claim)}), brief, dossier.trusted(brief))
        chances = reading.chances
        if against := undoing(questions):
            chances = chances | {"supported": 0.0, "misleading": chances["misleading"] + chances["supported"]}
        four = folded(chances)
        leading = max(four, key=four.__getitem__)
        conclusion = max((each for each in chances if FOLDED[each] == leading), key=chances.__getitem__)
        label = _label(conclusion, chances)
        # A refuted claim and a misleading one can both be mostly false, so that label holds whichever it is.
        chance = four["refuted"] + four["misleading"] if label == Label.MOSTLY_FALSE else four[leading]
        if withheld := self._withheld(reading, conclusion, chance):
            return self._abstention(reading, conclusion, withheld, questions, four)
        confidence = round(min(chance, SUREST), 3)
        sentence, quotes = self._grounds(reading, conclusion, confidence, worded=worded)
        lead = say("verdict", language, conclusion) if FOLDED[conclusion] == "misleading" else None
        known = [*against, *established(questions)]
        reason = _joined(lead, sentence, quoted(quotes, language), facts(known[:1], language))
        said = {"finding": conclusion, "label": label, "confidence": confidence}
        return Verdict(**said, basis="evidence", reason=reason, chances=four), quotes

    def _withheld(self, reading: Reading, conclusion: Conclusion, chance: float) -> str | None:
        """The key of the message that says why there is no label."""
        vetoed = veto(reading, conclusion, self.reader.models.spotting)
        if FOLDED[conclusion] == "not-enough-evidence":
            return vetoed if vetoed == "unquotable" else conclusion
        return vetoed or ("unsure" if 1 - min(chance, SUREST) > self._max_risk else None)

    def _grounds(
        self, reading: Reading, conclusion: Conclusion, score: float, *, worded: bool
    ) -> tuple[str | None, list[Evidence]]:
        sentence, cited = None, reading.deciding(conclusion)
        if worded:
            with suppress(ReplyError):  # The verdict stands without its wording.
                sentence = self.reader.explain(reading, conclusion, cited)
        if sentence := sentence and checked(sentence, reading, conclusion, self.reader.models.entailer):
            cited = with_its_sources(sentence, reading, cited)
        return sentence, sided(reading, conclusion, [each for each in cited if each.paragraph.source != DESK], score)

    def _abstention(
        self,
        reading: Reading,
        conclusion: Conclusion,
        why: str,
        questions: Sequence[Question],
        chances: dict[Chance, float],
    ) -> Judged:
        language, told = reading.claim.language, why not in ("not-enough-evidence", "unquotable")
        finding: Finding = "conflicting" if why == "conflicting" else "not-enough-evidence"
        cited = [each for each in reading.deciding(conclusion) if told and each.paragraph.source != DESK]
        quotes = sided(reading, finding, cited, 0.0)
        wanted = missing(questions, language) or say("verdict", language, "look_further")
        reason = _joined(say("verdict", language, why), quoted(quotes, language), wanted)
        return Verdict(finding=finding, reason=reason, chances=chances), quotes


def _label(conclusion: Conclusion, chances: Chances) -> Label:
    mixed = chances["misleading"] + chances["partly-supported"]
    if conclusion == "supported":
        return Label.MOSTLY_TRUE if mixed >= _STEP else Label.TRUE
    if conclusion == "refuted":
        return Label.MOSTLY_FALSE if mixed >= _STEP else Label.FALSE
    return Label.MOSTLY_FALSE if chances["refuted"] >= _STEP else Label.HALF_TRUE


def _joined(*sentences: str | None) -> str:
    return " ".join(filter(None, sentences))
