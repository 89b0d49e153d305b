"""From a question to the series, the operation and the answer, or to the reason why no table gives one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from dubito.models.language import LanguageModel
from dubito.models.protocols import Embedder
from dubito.records import Claim, Question
from dubito.records.tables import Correction, Pick, Table, Working
from dubito.tables.answering import shortlist
from dubito.tables.answering.answering import answer, quote
from dubito.tables.answering.candidates import FoundSeries
from dubito.tables.answering.computing import Computation
from dubito.tables.answering.finding import Search
from dubito.tables.answering.picking import SURE, Picker
from dubito.tables.answering.planning import Planner
from dubito.tables.answering.wording import Wording, statistic
from dubito.tables.arithmetic.operations import Plan
from dubito.tables.arithmetic.series import headings
from dubito.tables.arithmetic.writing import Writer

_SEARCHED, _ASKED, _CHOICES = 12, 2, 24
# How sure an answer is, by who chose its cells.
_BY_A_PERSON, _BY_WORDS, _BY_THE_MODEL = 0.99, 0.95, 0.85
# An operation that the words name is dropped if the model gives it less chance than this.
_PLAUSIBLE = 0.2
_LONGEST = 1_000


class TableReader:
    """`model` is None in the quick profile."""

    def __init__(self, model: LanguageModel | None, embedder: Embedder) -> None:
        self._picker, self._embedder = Picker(model) if model else None, embedder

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


def is_one_point(claim: Claim) -> bool:
    """Whether a claim is a single statement about figures, which splitting it into questions would only repeat."""
    said = Wording(claim.text[:_LONGEST], claim.language, claim.date)
    return (
        said.about_figures and len(said.quantities) < 2 and not (said.joined or statistic(said.text, said.language)[1])
    )


@dataclass(frozen=True)
class _Reading:
    claim: Claim
    question: Question
    tables: Sequence[Table]
    trusted: Sequence[Table]
    pick: Pick
    picker: Picker | None
    embedder: Embedder

    def answered(self) -> Question:
        """Tables that have the statement's own words are all computed from, and must agree."""
        answers = self._answers()
        # "Now" and "since 2015" run to the latest figure that any table has.
        answers = [each for each in answers if _end(each) == max(map(_end, answers))]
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
        searches = [
            Search(self._said, table, self.embedder, self.pick.corrections.get(table.source) or Correction())
            for table in self.tables
        ]
        if len(searches) > 1:
            asked, *vectors = self.embedder.embed([self._said.text, *(table.text[:500] for table in self.tables)])
            searches = [searches[at] for at in sorted(range(len(vectors)), key=lambda at: -float(vectors[at] @ asked))]
        return searches[:_SEARCHED]

    def _answers(self) -> list[Question]:
        """One a table. The model is asked only if no table with the statement's own words has the period."""
        if self.pick.series:
            picked = self._choices.get(self.pick.series)
            return list(filter(None, [self._computed(picked, _BY_A_PERSON) if picked else None]))
        possible = list(filter(None, map(shortlist.possible, self._searches)))
        exact = list(filter(None, map(shortlist.exact, possible)))
        answers = [found for each in exact if (found := _agreed([self._computed(x, _BY_WORDS) for x in each]))]
        workings = [each.working for each in answers if each.working]
        if not self.picker or any(each.cells or (each.excerpt and each.excerpt.used) for each in workings):
            return answers
        undecided = [each for each in exact if len(each) > 1] if exact and not answers else possible
        undecided = [each for each in undecided if each[0].series.table.source not in {x.source for x in workings}]
        for candidates in undecided[:_ASKED]:
            if found := self._by_the_model(self.picker, shortlist.related(candidates)):
                answers.append(found)
                if found.computed:
                    break
        return answers

    def _by_the_model(self, picker: Picker, candidates: Sequence[FoundSeries]) -> Question | None:
        """Its pick falls if a series with more of the statement's words disagrees, or another has the very figure."""
        if not candidates or not picker.tells_apart(candidates):
            return None
        picked, chance = picker.series(candidates)
        found = self._computed(picked, min(chance, _BY_THE_MODEL)) if chance >= SURE else None
        precise = any(each.bound == "exact" for each in picked.figures)
        if not (found and found.computed) or (precise and found.answer == "yes"):
            return found
        for rival in (x for x in candidates if x is not picked and (precise or x.covered > picked.covered)):
            if self._tried(rival, Planner(rival).plans()) - {"unknown", found.answer}:
                return self._left_open(found, self._write.say("other_series", series=rival.series.name))
        return found

    def _computed(self, candidate: FoundSeries, confidence: float) -> Question | None:
        """The words decide alone only if the series accounts for them all, and each operation left gives one answer.

        No figure is refuted that holds under another operation: "on top of that" may have been taken for a rank.
        """
        plans = [replace(x, sign=0) if x.is_sided and candidate.qualified else x for x in Planner(candidate).plans()]
        signed = [plan for plan in plans if not plan.lacks_a_sign]
        answers = [self._carried_out(candidate, plan, confidence) for plan in signed]
        # With no model to choose among them, an operation that is stopped says why there is no answer.
        found = _agreed(answers) or next((x for x in answers if not (self.picker or x.computed)), None)
        if found and confidence == _BY_A_PERSON:
            return found
        if not found or (candidate.unexplained and (found.computed or signed != plans)):
            plans = self._planned(candidate, plans, signed if found else [])
            found = self._carried_out(candidate, plans[0], min(confidence, _BY_THE_MODEL)) if plans else None
        if found and found.answer == "no" and candidate.figures:
            end, figures = plans[0].end, map(candidate.said.claimed, candidate.figures)
            plain = Plan("level", end, levels=tuple((end, each) for each in figures))
            if plans[0].operation in ("rank", "record", "run", "sum", "mean") and not candidate.other:
                signed.append(plain)
            if "yes" in self._tried(candidate, [plan for plan in signed if plan != plans[0]]):
                return self._left_open(found, self._write.say("unclear"))
        return found

    def _planned(self, candidate: FoundSeries, plans: list[Plan], agreed: list[Plan]) -> list[Plan]:
        """The model's pick, if it makes one. The `agreed` plans give one answer, and need only be plausible to it."""
        if not (self.picker and plans):
            return []
        # A figure may be a level even where this series cannot have it as one. The model must be able to say so.
        unsigned = candidate.figures and all(plan.lacks_a_sign for plan in plans)
        chances = self.picker.operations(candidate, [*(["level"] if unsigned else []), *(x.operation for x in plans)])
        likeliest = max(plans, key=lambda plan: chances[plan.operation])
        if likeliest in agreed or chances[likeliest.operation] < SURE:
            return agreed[:1] if sum(chances[plan.operation] for plan in agreed) >= _PLAUSIBLE else []
        if likeliest.lacks_a_sign:
            likeliest = replace(likeliest, sign=self.picker.sign(candidate))
        return [] if likeliest.lacks_a_sign else [likeliest]

    def _tried(self, candidate: FoundSeries, plans: Sequence[Plan]) -> set[str]:
        """The answers that plans would give if nothing in the table stood in their way."""
        signed = [plan for plan in plans if not plan.lacks_a_sign]
        return {self._carried_out(candidate, plan, 0, waived=True).answer for plan in signed}

    def _carried_out(self, candidate: FoundSeries, plan: Plan, confidence: float, *, waived: bool = False) -> Question:
        read = (lambda *_: True) if waived else partial(self.picker.clears, candidate) if self.picker else None
        computation = Computation(candidate, _moved(plan, self.pick), self.tables, self._write, read)
        more = statistic(self.question.statement, self.claim.language)[1]
        argued = bool(Wording(self.claim.text[:_LONGEST], self.claim.language).anywhere("causes"))
        found = answer(self.question, computation, confidence, argued=argued, more=more)
        periods = (plan.start, computation.plan.start), (plan.end, computation.plan.end)
        if (self._said.times or plan.ever) and any(asked not in ("?", picked) for asked, picked in periods):
            # Figures for a period that a person picked do not answer a question that names another.
            return self._left_open(found, self._write.say("other_period"))
        return found

    @staticmethod
    def _left_open(found: Question, why: str) -> Question:
        """Its figures are still shown."""
        update = {
            "answer": "unknown",
            "confidence": 0.0,
            "standing": None,
            "note": f"{found.note} {why}",
            "evidence": [each.model_copy(update={"stance": "context"}) for each in found.evidence],
            "working": found.working and found.working.model_copy(update={"checks": []}),
        }
        return found.model_copy(update=update)

    def _uncovered(self) -> Question:
        said, search = self._said, self._searches[0]
        if not (said.about_figures or self.pick.series):
            return self.question
        table, unknown = search.table, search.unknown_names
        note = self._write.say("not_named" if unknown else "not_covered", table=table.name, name=", ".join(unknown))
        if not table.title and (unknown or all(map(str.isupper, headings(table)))):
            note = f"{note} {self._write.say('untitled')}"
        return self.question.model_copy(
            update={"note": note, "evidence": [quote(table, table.name)], "working": Working()}
        )

    @cached_property
    def _choices(self) -> dict[str, FoundSeries]:
        """What a person may pick, whatever the guards think of it."""
        found: dict[str, FoundSeries] = {}
        for search in self._searches[:3]:
            for series in search.series(loosely=True)[: _CHOICES // min(len(self._searches), 3)]:
                source = f" ({quote(series.table, '').citation})" if len(self.tables) > 1 else ""
                found.setdefault(f"{series.name}{source}"[:_LONGEST], FoundSeries(search, series))
        return found


def _end(answered: Question) -> str:
    return ((answered.working and answered.working.end) or "")[:4]


def _agreed(answers: Sequence[Question | None]) -> Question | None:
    """The first, if all say the same."""
    return answers[0] if len({each and each.answer for each in answers}) == 1 else None


def _moved(plan: Plan, pick: Pick) -> Plan:
    """The plan over the periods that a person gave."""
    start, end = plan.start and (pick.start or plan.start), pick.end or plan.end
    levels = tuple((end if at == plan.end else start if at == plan.start and start else at, x) for at, x in plan.levels)
    return replace(
        plan, start=pick.start if plan.operation == "record" and pick.start else start, end=end, levels=levels
    )
