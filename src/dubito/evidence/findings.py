"""What each passage says of a statement: NLI, within the guards that it lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dubito.evidence.arithmetic import Outcome, rewordings
from dubito.evidence.change import direction, ratios
from dubito.evidence.hearsay import voice
from dubito.evidence.passages import Passage
from dubito.evidence.scope import elsewhere
from dubito.evidence.search import Candidate
from dubito.evidence.statement import Statement
from dubito.lexicon import say
from dubito.models.protocols import Entailer
from dubito.records import Claim
from dubito.text.words import stem, stems, word_set

_ALIGNED = 0.5
_COMPUTED = 0.98
_SAME_SUBJECT = 0.6
_SURELY_RELEVANT = 2.0


@dataclass(frozen=True)
class Finding:
    """The chances that a passage supports and refutes a statement.

    `computed` says that arithmetic or an outright denial settled it, and `usable` that no guard set it aside.
    """

    candidate: Candidate
    relevance: float
    support: float = 0.0
    refute: float = 0.0
    note: str | None = None
    computed: bool = False
    usable: bool = True

    @property
    def passage(self) -> Passage:
        """The words that were read."""
        return self.candidate.passage


class Judge:
    """Weighs passages against one statement about one claim."""

    def __init__(self, statement: Statement, claim: Claim, entailer: Entailer) -> None:
        self._statement, self._claim, self._entailer = statement, claim, entailer

    def screen(self, finding: Finding) -> Finding:
        """Sets hearsay and other years and places aside. No model runs."""
        if self._voice(finding.passage) == "passed-on":
            return replace(finding, usable=False, note=self._say("passed_on"))
        if other := elsewhere(self._statement, finding.passage):
            return replace(finding, usable=False, note=self._say(other.kind, wanted=other.wanted, found=other.found))
        return finding

    def weigh(self, finding: Finding) -> Finding:
        """Fills in the chances for a passage that passed the screen."""
        passage = finding.passage
        spoken = voice(passage, self._claim)
        premise = passage.premise if self._is_about_saying else spoken.text
        if self._voice(passage) == "denied":
            entailed, _ = self._nli(premise, self._statement.text)
            return replace(finding, refute=entailed, computed=entailed > _ALIGNED, note=self._say("denied"))
        if counted := self._counted(finding, premise):
            return counted
        support, refute = self._nli(premise, self._statement.text)
        return replace(finding, support=support, refute=refute)

    def changes(self, findings: Sequence[Finding]) -> list[Finding]:
        """The findings whose figures give a change or multiple that the statement asserts, settled by arithmetic."""
        by_passage = {finding.passage: finding for finding in findings}
        settled: dict[Passage, Finding] = {}
        for ratio in ratios(self._statement, list(by_passage)):
            used = [by_passage[figure.passage] for figure in ratio.figures]
            if self._same_subject(used):
                found = self._say("and").join(figure.quantity.text for figure in ratio.figures)
                value = f"{ratio.value:.2f}".replace(".", "," if self._claim.language == "it" else ".")
                note = self._say("ratio", found=found, ratio=value)
                for finding in used:
                    settled.setdefault(finding.passage, _settled(finding, ratio.outcome, _COMPUTED, note))
        return list(settled.values())

    def _counted(self, finding: Finding, premise: str) -> Finding | None:
        """The finding as arithmetic has it, if the passage has a figure of the claimed kind."""
        opposed = direction(self._statement.text, self._statement.language) * direction(
            premise, finding.passage.language
        )
        result = None
        for reworded in rewordings(self._statement, finding.passage):
            entailed, contradicted = self._nli(premise, reworded.text)
            if entailed > _ALIGNED:
                note = self._say(reworded.outcome, claimed=reworded.claimed, found=reworded.found)
                return _settled(finding, reworded.outcome, entailed, note)
            # With the figures made equal, a contradiction lies in the words: "fell" for "rose".
            trusted = opposed < 0 or reworded.outcome == "holds"
            result = result or replace(finding, refute=contradicted if trusted else 0.0)
        return result

    def _same_subject(self, used: Sequence[Finding]) -> bool:
        statement, language = self._statement, self._statement.language
        rest = statement.text
        spans = [(x.start, x.end) for x in statement.quantities] + [(x.start, x.end) for x in statement.periods]
        for start, end in spans + [(cue.start, cue.end) for cue in statement.cues("directions")]:
            rest = rest[:start] + " " * (end - start) + rest[end:]
        subject = set(stems(rest, language)) - {
            stem(word, language) for word in word_set("evidence", language, "measures")
        }
        if all(finding.passage.language == language for finding in used) and subject:
            if all(len(subject & set(finding.passage.stems)) >= _SAME_SUBJECT * len(subject) for finding in used):
                return True
        return min(finding.relevance for finding in used) >= _SURELY_RELEVANT

    @property
    def _is_about_saying(self) -> bool:
        """To "did she say it?" a report that she said it is first-hand evidence."""
        return bool(self._statement.cues("speech"))

    def _voice(self, passage: Passage) -> str:
        return "own" if self._is_about_saying else voice(passage, self._claim).kind

    def _nli(self, premise: str, hypothesis: str) -> tuple[float, float]:
        entailed, _, contradicted = self._entailer.entail([(premise, hypothesis)])[0].tolist()
        return entailed, contradicted

    def _say(self, key: str, **values: object) -> str:
        return say("evidence", self._claim.language, key, **values)


def _settled(finding: Finding, outcome: Outcome, chance: float, note: str) -> Finding:
    support, refute = chance * (outcome == "holds"), chance * (outcome == "fails")
    return replace(finding, support=support, refute=refute, note=note, computed=True, usable=True)
