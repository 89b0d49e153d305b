"""What each passage says of a statement: NLI, within the guards that it lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dubito.lexicon import say
from dubito.models.protocols import Entailer
from dubito.records import Claim
from dubito.text.cues import cues_in
from dubito.text.hearsay import Voice, unattributed, voice
from dubito.text.numbers.arithmetic import Outcome, rewordings
from dubito.text.numbers.change import direction, ratios
from dubito.text.numbers.scope import elsewhere
from dubito.text.numbers.statement import Statement
from dubito.text.passages import Candidate, Passage
from dubito.text.words import stems, words

_ALIGNED = 0.3
# A contradiction between these chances gets a second look: does the passage entail the negation?
_DOUBTFUL = (0.2, 0.8)
_NO_OBJECTION = 0.1
_WORDED_ALIKE = 0.8
_SOURCE_WORDS = 5
_COMPUTED = 0.98
_SAME_SUBJECT = 0.6
_SURELY_RELEVANT = 2.0


@dataclass(frozen=True)
class Weighed:
    """The chances that a passage supports and refutes a statement.

    `computed` says that arithmetic or an outright denial settled it, and `usable` that no guard set it aside.
    """

    candidate: Candidate
    trusted: bool = False
    relevance: float = 0.0
    support: float = 0.0
    refute: float = 0.0
    note: str | None = None
    computed: bool = False
    usable: bool = True

    @property
    def passage(self) -> Passage:
        """The words that were read."""
        return self.candidate.passage


class Scales:
    """Weighs passages against one statement about one claim."""

    def __init__(self, statement: Statement, claim: Claim, entailer: Entailer) -> None:
        self._statement, self._claim, self._entailer = statement, claim, entailer

    def screen(self, finding: Weighed) -> Weighed:
        """Sets hearsay and other years and places aside. No model runs."""
        if self._voice(finding.passage).kind == "passed-on":
            return replace(finding, usable=False, note=self._say("passed_on"))
        if other := elsewhere(self._statement, finding.passage):
            return replace(finding, usable=False, note=self._say(other.kind, wanted=other.wanted, found=other.found))
        return finding

    def weigh(self, finding: Weighed) -> Weighed:
        """Fills in the chances for a passage that passed the screen."""
        spoken = self._voice(finding.passage)
        premise = spoken.text
        if spoken.kind == "denied":
            entailed, _ = self._nli(premise, self._statement.text)
            return replace(finding, refute=entailed, computed=entailed > 0.5, note=self._say("denied"))
        if counted := self._counted(finding, premise):
            return counted
        support, refute = self._nli(premise, self._statement.text)
        if max(support, refute) < _DOUBTFUL[1] and (stated := self._bare(premise, finding.passage.language)):
            support = max(support, self._nli(stated, self._statement.text)[0])
        if _DOUBTFUL[0] < refute < _DOUBTFUL[1] and self._statement.negation:
            refute = max(refute, self._nli(premise, self._statement.negation)[0])
        return replace(finding, support=support, refute=refute)

    def changes(self, findings: Sequence[Weighed]) -> list[Weighed]:
        """The findings whose figures give a change or multiple that the statement asserts, settled by arithmetic."""
        by_passage = {finding.passage: finding for finding in findings}
        settled: dict[Passage, Weighed] = {}
        for ratio in ratios(self._statement, list(by_passage)):
            used = [by_passage[figure.passage] for figure in ratio.figures]
            if self._same_subject(used):
                found = self._say("and").join(figure.quantity.text for figure in ratio.figures)
                value = f"{ratio.value:.2f}".replace(".", "," if self._claim.language == "it" else ".")
                note = self._say("ratio", found=found, ratio=value)
                for finding in used:
                    settled.setdefault(finding.passage, _settled(finding, ratio.outcome, _COMPUTED, note))
        return list(settled.values())

    def _counted(self, finding: Weighed, premise: str) -> Weighed | None:
        """The finding as arithmetic has it, if the passage has a figure of the claimed kind."""
        statement, language = self._statement, finding.passage.language
        opposed = direction(statement.text, statement.language) * direction(premise, language) < 0
        plain = not opposed and not cues_in(premise, language, "negations")
        result = None
        for reworded in rewordings(statement, finding.passage):
            entailed, contradicted = self._nli(premise, reworded.text)
            # NLI holds back at "engineers estimate that...". Then it is enough that the words are the same.
            if plain and contradicted < _NO_OBJECTION and self._subject_in(reworded.context, language) == 1:
                entailed = max(entailed, _WORDED_ALIKE)
            if entailed > max(_ALIGNED, contradicted):
                note = self._say(reworded.outcome, claimed=reworded.claimed, found=reworded.found)
                return _settled(finding, reworded.outcome, max(entailed, _WORDED_ALIKE), note)
            # With the figures made equal, a contradiction lies in the words: "fell" for "rose".
            result = result or replace(finding, refute=contradicted if opposed or reworded.outcome == "holds" else 0.0)
        return result

    def _bare(self, premise: str, language: str) -> str | None:
        """The premise less its attribution, if that still has the statement's subject."""
        source = cues_in(premise, language, "sources")
        own, given = words(self._statement.text), words(premise)
        if source and source[0].start == 0 and given[-len(own) :] == own and len(given) - len(own) <= _SOURCE_WORDS:
            return None if cues_in(premise, language, "negations") else self._statement.text
        stated = unattributed(premise, language)
        foreign = language != self._statement.language
        return stated if stated and (foreign or self._subject_in(stated, language) >= _SAME_SUBJECT) else None

    def _same_subject(self, used: Sequence[Weighed]) -> bool:
        if all(self._subject_in(each.passage.premise, each.passage.language) >= _SAME_SUBJECT for each in used):
            return True
        foreign = used[0].passage.language != self._statement.language
        return min(each.relevance for each in used) >= (0 if foreign else _SURELY_RELEVANT)

    def _subject_in(self, text: str, language: str) -> float:
        """The share of the statement's subject that a text names."""
        subject = self._statement.subject
        return len(subject & set(stems(text, language))) / len(subject) if subject else 0.0

    def _voice(self, passage: Passage) -> Voice:
        return voice(passage, self._claim, about=self._statement.text)

    def _nli(self, premise: str, hypothesis: str) -> tuple[float, float]:
        entailed, _, contradicted = self._entailer.entail([(premise, hypothesis)])[0].tolist()
        return entailed, contradicted

    def _say(self, key: str, **values: object) -> str:
        return say("evidence", self._claim.language, key, **values)


def _settled(finding: Weighed, outcome: Outcome, chance: float, note: str) -> Weighed:
    support, refute = chance * (outcome == "holds"), chance * (outcome == "fails")
    return replace(finding, support=support, refute=refute, note=note, computed=True, usable=True)
