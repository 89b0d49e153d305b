"""From a question to the series, the operation and the answer, or to the reason why no table gives one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from dubito.models.language import LanguageModel
from dubito.models.protocols import Embedder
from dubito.numbers.tables.operations import Plan
from dubito.numbers.tables.series import is_measure
from dubito.numbers.tables.writing import Writer
from dubito.reading.tables.answering import answer, quote
from dubito.reading.tables.candidates import Candidate
from dubito.reading.tables.computing import Computation
from dubito.reading.tables.finding import Search
from dubito.reading.tables.picking import Picker
from dubito.reading.tables.planning import Planner
from dubito.reading.tables.wording import Wording, statistic
from dubito.records import Claim, Question
from dubito.records.tables import Pick, Table, Working

_SEARCHED, _ASKED, _OPTIONS, _CHOICES = 12, 2, 6, 24
# Below this cosine, a series that shares no word with the statement is not put to the model.
_RELATED = 0.25
_LONGEST = 1_000


class TableReader:
    """`model` is None in the quick profile."""

    def __init__(self, model: LanguageModel | None, embedder: Embedder) -> None:
        self._picker, self._embedder = Picker(model), embedder

    def read(
        self,
        claim: Claim,
        question: Question,
        tables: Sequence[Table],
        trusted: Sequence[Table] = (),
        pick: Pick | None = None,
    ) -> Question:
        """The question with its `working`, or as it was if it is not about figures. `pick` is a person's."""
        if not (tables and question.statement and len(question.statement) <= _LONGEST):
            return question
        read = _Reading(claim, question, tables, trusted, pick or Pick(), self._picker, self._embedder).answered()
        return read.model_copy(update={"working": read.working and read.working.model_copy(update={"pick": pick})})


@dataclass(frozen=True)
class _Reading:
    claim: Claim
    question: Question
    tables: Sequence[Table]
    trusted: Sequence[Table]
    pick: Pick
    picker: Picker
    embedder: Embedder

    def answered(self) -> Question:
        """Tables that have the statement's own words are all computed from, and must agree."""
        answers = [found for candidate, sure in self._chosen() if (found := self._computed(candidate, sure))]
        settled = [each for each in answers if each.answer != "unknown"]
        preferred = {table.source for table in self.trusted}
        settled = [each for each in settled if each.evidence[0].source in preferred] or settled
        found = [*settled, *answers, self._uncovered()][0]
        if rivals := [each for each in settled if each.answer != found.answer]:
            note = f"{self._write.say('disputed')} {found.note} {rivals[0].note}"
            evidence = [each.model_copy(update={"stance": "context"}) for each in found.evidence + rivals[0].evidence]
            said = {"answer": "unknown", "confidence": 0.0, "standing": "disputed", "note": note, "evidence": evidence}
            found = found.model_copy(update=said)
        working = found.working and found.working.model_copy(update={"choices": list(self._choices)})
        return found.model_copy(update={"working": working})

    @property
    def _write(self) -> Writer:
        return Writer(self.claim.language)

    @cached_property
    def _said(self) -> Wording:
        return Wording(statistic(self.question.statement, self.claim.language)[0], self.claim.language, self.claim.date)

    @cached_property
    def _searches(self) -> list[Search]:
        """The tables, nearest first."""
        searches = [Search(self._said, table, self.embedder) for table in self.tables]
        if len(searches) > 1:
            asked, *vectors = self.embedder.embed([self._said.text, *(table.text[:500] for table in self.tables)])
            searches = [searches[at] for at in sorted(range(len(vectors)), key=lambda at: -float(vectors[at] @ asked))]
        return searches[:_SEARCHED]

    def _possible(self, search: Search) -> list[Candidate]:
        found = (Candidate(search, series) for series in ([] if search.unknown_names else search.series()))
        return [each for each in found if each.leads and each.in_its_unit and each.same_group and Planner(each).plans()]

    def _related(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """The nearest few in meaning, those with the statement's words first."""
        if not candidates:
            return []
        texts = [text for each in candidates for text in (_measure(each), each.series.table.name)]
        asked, *vectors = self.embedder.embed([candidates[0].search.topic, *texts])
        cosines = [
            max(float(own @ asked), float(title @ asked))
            for own, title in zip(vectors[::2], vectors[1::2], strict=True)
        ]
        subject = len(self._said.subject)
        kept = [
            x
            for x, cosine in zip(candidates, cosines, strict=True)
            if cosine >= _RELATED or len(x.unexplained) < subject or not subject
        ]
        return sorted(kept, key=lambda each: -each.covered)[:_OPTIONS]

    def _chosen(self) -> Iterator[tuple[Candidate, float]]:
        if self.pick.series:
            yield from [(self._choices[self.pick.series], 1.0)] if self.pick.series in self._choices else []
            return
        possible = list(filter(None, map(self._possible, self._searches)))
        exact = [found for candidates in possible if (found := [each for each in candidates if each.exact])]
        if any(len(found) == 1 for found in exact):
            yield from ((found[0], 1.0) for found in exact if len(found) == 1)
            return
        for candidates in list(filter(None, map(self._related, exact or possible)))[:_ASKED]:
            # Two rows of one name cannot be told apart.
            if len({each.series.name for each in candidates}) == len(candidates) and (
                picked := self.picker.series(candidates)
            ):
                yield picked
                return

    def _computed(self, candidate: Candidate, confidence: float) -> Question | None:
        plans = Planner(candidate).plans()
        if not (plan := self.picker.plan(candidate, plans) if plans else None):
            return None
        computation = Computation(candidate, _moved(plan, self.pick), self.tables, self._write)
        more = statistic(self.question.statement, self.claim.language)[1]
        argued = bool(Wording(self.claim.text[:_LONGEST], self.claim.language).anywhere("causes"))
        return answer(self.question, computation, confidence, argued=argued, more=more)

    def _uncovered(self) -> Question:
        said, search = self._said, self._searches[0]
        if not said.about_figures:
            return self.question
        table, unknown = search.table, search.unknown_names
        note = self._write.say("not_named" if unknown else "not_covered", table=table.name, name=", ".join(unknown))
        return self.question.model_copy(
            update={"note": note, "evidence": [quote(table, table.name)], "working": Working()}
        )

    @cached_property
    def _choices(self) -> dict[str, Candidate]:
        """What a person may pick, whatever the guards think of it."""
        found: dict[str, Candidate] = {}
        for search in self._searches[:3]:
            for series in search.series(loosely=True)[: _CHOICES // min(len(self._searches), 3)]:
                source = f" ({quote(series.table, '').citation})" if len(self.tables) > 1 else ""
                found.setdefault(f"{series.name}{source}"[:_LONGEST], Candidate(search, series))
        return found


def _measure(candidate: Candidate) -> str:
    """The labels that say what is counted."""
    labels = zip(candidate.series.table.dimensions, candidate.series.labels, strict=True)
    return " ".join(label for each, label in labels if is_measure(each) or not each.countries) or "-"


def _moved(plan: Plan, pick: Pick) -> Plan:
    """The plan over the periods that a person gave."""
    start, end = plan.start and (pick.start or plan.start), pick.end or plan.end
    levels = tuple((end if at == plan.end else start if at == plan.start and start else at, x) for at, x in plan.levels)
    return replace(
        plan, start=pick.start if plan.operation == "record" and pick.start else start, end=end, levels=levels
    )
