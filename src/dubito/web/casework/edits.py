"""What a person can do to a case. Each edit gives the new decision and a line of history, and stores nothing."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, model_validator

from dubito.case_result import answered
from dubito.errors import InputError
from dubito.records import Answer, Entry, Label, Paragraph, Record
from dubito.records.cases import Case, Event, Judgement, Sameness, one_line
from dubito.records.claims import MAX_CLAIM_LENGTH, MAX_QUESTIONS, ClaimText
from dubito.records.evidence import GIVEN
from dubito.records.tables import Choice, Correction, Pick, Working
from dubito.store.cases.editing import Change, ConflictError
from dubito.tables.arithmetic.calendar import split_period
from dubito.tables.arithmetic.writing import Writer
from dubito.web.limits import MAX_CITATIONS, MAX_QUESTION_LENGTH


def question_text(text: str) -> str:
    """A person's question as it is stored."""
    line = one_line(text)
    if not 0 < len(line) <= MAX_QUESTION_LENGTH:
        raise InputError(f"A question must have 1 to {MAX_QUESTION_LENGTH:,} characters. Reword it.")
    return line


Direction = Literal["go-on", "refresh", "cancel", "note-changes"]
QuestionText = Annotated[str, AfterValidator(question_text)]
Line = Annotated[str, Field(max_length=2_000)]
Address = Annotated[Line, Field(pattern=r"^https?://[^\s/]\S*$")]


def event(version: int, by: str, action: str, *said: str | None) -> Event:
    """A line of history, dated now. `said` is the subject, the suggestion and the decision, as far as there are any."""
    fields = dict(zip(("subject", "suggested", "decided"), said, strict=False))
    return Event(version=version, by=by, at=dt.datetime.now(dt.UTC), action=action, **fields)


class Edit(Record):
    """What all edits share."""

    version: int = Field(description="The version of the case that the edit was made on.")
    action: str

    def change(self, case: Case, by: str, *said: str | None, **decided: Any) -> Change:
        """The case's decision with `decided` on top."""
        decision = case.decision.model_copy(update={"cancelled": False} | decided)
        return Change(decision, event(case.version + 1, by, self.action, *said))


class JudgeMatch(Edit):
    """Confirm or reject an earlier check. A null relation takes the judgement back."""

    action: Literal["judge-match"]
    entry: str
    relation: Sameness | None = None

    def apply(self, case: Case, by: str) -> Change:
        match = next((match for match in case.suggestion.matches or [] if match.id == self.entry), None)
        if match is None:
            raise InputError("That entry is not among this case's matches. Give the id of one that is.")
        judged = _without(case.decision.matches, self.entry)
        if self.relation:
            seen = Entry.model_validate(match.model_dump())
            judged[self.entry] = Judgement(checked=match.claim, relation=self.relation, seen=seen)
        return self.change(case, by, match.claim, match.relation, self.relation, matches=judged)


class AddQuestion(Edit):
    """Add a question, or bring back a removed one."""

    action: Literal["add-question"]
    text: QuestionText

    def apply(self, case: Case, by: str) -> Change:
        _require_new(case, self.text)
        if len(case.asked) >= MAX_QUESTIONS:
            raise InputError(f"A case holds {MAX_QUESTIONS} questions at most. Remove one first.")
        return self.change(case, by, self.text, questions=[*case.asked, self.text], go_on=True)


class RewordQuestion(Edit):
    """Reword a question. An answer stays with its wording, and comes back with it."""

    action: Literal["reword-question"]
    question: str
    text: QuestionText

    def apply(self, case: Case, by: str) -> Change:
        _require_asked(case, self.question)
        _require_new(case, self.text)
        written = [question.text for question in case.suggestion.questions or []]
        original = self.question if self.question in written else case.decision.reworded.get(self.question)
        reworded = _without(case.decision.reworded, self.question)
        if original and self.text not in written:
            reworded[self.text] = original
        questions = [self.text if text == self.question else text for text in case.asked]
        return self.change(case, by, self.question, None, self.text, questions=questions, reworded=reworded)


class RemoveQuestion(Edit):
    """Leave a question out of the verdict."""

    action: Literal["remove-question"]
    question: str

    def apply(self, case: Case, by: str) -> Change:
        _require_asked(case, self.question)
        questions = [text for text in case.asked if text != self.question]
        reworded = _without(case.decision.reworded, self.question)
        return self.change(case, by, self.question, questions=questions, reworded=reworded)


class AnswerQuestion(Edit):
    """Overrule an answer. A null answer brings back the machine's."""

    action: Literal["answer-question"]
    question: str
    answer: Answer | None = None

    def apply(self, case: Case, by: str) -> Change:
        if all(question.text != self.question for question in answered(case)):  # A context check is not in the list.
            _require_asked(case, self.question)
        answers = _without(case.decision.answers, self.question)
        if self.answer:
            answers[self.question] = self.answer
        read = case.suggestion.answers.get(self.question)
        return self.change(case, by, self.question, read.answer if read else None, self.answer, answers=answers)


class PickCells(Edit, Choice):
    """Compute a question from another series or period. With none given, the choice is the machine's again."""

    action: Literal["pick-cells"]
    question: str

    def apply(self, case: Case, by: str) -> Change:
        working = _working(case, self.question)
        if self.series and self.series not in working.choices:
            raise InputError("That series is not among this question's choices. Give one that is.")
        start, end = (_period(text) if text else None for text in (self.start, self.end))
        if start and end and start > end:
            raise InputError("The period starts after it ends. Swap the two.")
        picks = _picked(case, self.question, series=self.series, start=start, end=end)
        said = " · ".join(filter(None, [self.series, start, end]))
        return self.change(case, by, self.question, working.series, said or None, picks=picks)


class CorrectTable(Edit, Correction):
    """Correct how a question's table is read. With nothing given, the reading is the machine's again."""

    action: Literal["correct-table"]
    question: str

    @model_validator(mode="before")
    @classmethod
    def _ticked(cls, fields: Any) -> Any:
        """A form that lists the rows sends one field for each that is ticked."""
        if isinstance(fields, dict) and "rows-listed" in fields:
            return fields | {"totals": [label for name, label in fields.items() if name.startswith("total-")]}
        return fields

    def apply(self, case: Case, by: str) -> Change:
        working = _working(case, self.question)
        if not working.source:
            raise InputError("No series was found for this question. Choose one first.")
        if unknown := [label for label in self.totals or [] if label not in working.rows]:
            raise InputError(f"The table has no row {unknown[0]!r} here. Give labels from the working's rows.")
        own = Correction(**self.model_dump(include=set(Correction.model_fields)))
        kept = _without(case.decision.picks.get(self.question, Pick()).corrections, working.source)
        picks = _picked(case, self.question, corrections=kept | ({working.source: own} if own != Correction() else {}))
        write = Writer(case.claim.language)
        said = [own.unit, own.scale and f"× {write.number(own.scale)}", own.notes_read and write.say("notes_read")]
        said += [own.totals is not None and f"{write.say('totals')}: {', '.join(own.totals) or '–'}"]
        decided = " · ".join(each for each in said if isinstance(each, str) and each)
        return self.change(case, by, self.question, working.reading, decided or None, picks=picks)


class AddEvidence(Edit):
    """Attach text, one paragraph a string."""

    action: Literal["add-evidence"]
    name: Line = Field(default=GIVEN, description="Shown as the source of its quotes. It is never opened or fetched.")
    paragraphs: list[str] = Field(default=[])


class MoveEvidence(Edit):
    """Take a document off the case, or put it back. A removed one is kept."""

    action: Literal["remove-evidence", "restore-evidence"]
    name: str

    def apply(self, case: Case, by: str) -> Change:
        lists = ("documents", "removed_documents")
        source, target = lists if self.action == "remove-evidence" else reversed(lists)
        held = dict(case.decision)
        if not (moved := [document for document in held[source] if document.name == self.name]):
            raise InputError("This case has no document of that name. Give the name of one that it has.")
        left = {source: [each for each in held[source] if each not in moved], target: held[target] + moved}
        return self.change(case, by, self.name, **left, answer_from=case.version + 1)


class CorrectEvidence(Edit):
    """Correct a paragraph that was read from a picture. History keeps both wordings."""

    action: Literal["correct-evidence"]
    name: str
    paragraph: int
    text: ClaimText

    def corrected(self, case: Case, by: str, attached: Sequence[Paragraph]) -> Change:
        """`attached` is the text of the case's documents."""
        own = [each for each in attached if each.source == self.name]
        old = next((each for each in own if each.paragraph == self.paragraph and each.recognised), None)
        if old is None:
            raise InputError("That paragraph was not read from a picture. Attach a corrected document instead.")
        paragraphs = [each.model_copy(update={"text": self.text}) if each is old else each for each in own]
        change = self.change(case, by, self.name, old.text, self.text, answer_from=case.version + 1)
        return replace(change, documents={self.name: paragraphs})


class Direct(Edit):
    """Direct the machine's work on a case.

    `go-on` asks questions although the check stopped before them. `refresh` searches and reads again.
    `cancel` stops after the stage in hand, until any other edit but finishing.
    `note-changes` says that the changes to borrowed checks have been seen to.
    """

    action: Direction
    seen: str | None = Field(default=None, description="The changes that the page showed. Any since is a conflict.")

    def apply(self, case: Case, by: str) -> Change:
        if self.seen not in (None, case.flags_shown):
            raise ConflictError
        now = case.version + 1
        decided: dict[Direction, dict[str, Any]] = {
            "go-on": {"go_on": True},
            "refresh": {"match_from": now, "answer_from": now},
            "cancel": {"cancelled": True},
            "note-changes": {"changes_from": now, "cancelled": case.decision.cancelled},
        }
        return self.change(case, by, **decided[self.action])


class Cited(Record):
    """One of the case's citations. A source, date or address that is given takes the place of its own."""

    key: str
    source: Line | None = None
    date: dt.date | None = None
    url: Address | None = None


class Finish(Edit):
    """Publish the article, and put its rating in the archive. Finishing again corrects both.

    A field that is left out stays as it was published.
    """

    action: Literal["finish"]
    label: Label
    claim: ClaimText | None = Field(default=None, description="The wording to publish. At first, the claim as typed.")
    speaker: Line | None = None
    claim_date: dt.date | None = None
    title: Line | None = None
    byline: Line | None = Field(default=None, description="At first, the user's name.")
    date: dt.date | None = Field(default=None, description="Of publication. At first, today.")
    language: Literal["en", "it"] | None = None
    url: Address | None = None
    note: Annotated[str, Field(max_length=MAX_CLAIM_LENGTH)] | None = None
    citations: Annotated[list[Cited], Field(max_length=MAX_CITATIONS)] | None = None
    correction: Line | None = Field(default=None, description="Added to the note that tells readers of a change.")
    begun: int | None = Field(
        default=None, description="The version on which the text was begun. A decision made since is a conflict."
    )


AnyEdit = Annotated[
    JudgeMatch
    | AddQuestion
    | RewordQuestion
    | RemoveQuestion
    | AnswerQuestion
    | PickCells
    | CorrectTable
    | AddEvidence
    | MoveEvidence
    | CorrectEvidence
    | Direct
    | Finish,
    Field(discriminator="action"),
]


def _without(table: dict[str, Any], key: str) -> dict[str, Any]:
    return {name: value for name, value in table.items() if name != key}


def _working(case: Case, question: str) -> Working:
    _require_asked(case, question)
    read = case.suggestion.answers.get(question)
    if not (working := read and read.working):
        raise InputError("No table was consulted for this question. Attach one first.")
    return working


def _picked(case: Case, question: str, **parts: Any) -> dict[str, Pick]:
    """The case's picks, with these parts of one changed."""
    pick = case.decision.picks.get(question, Pick()).model_copy(update=parts)
    return _without(case.decision.picks, question) | ({question: pick} if pick != Pick() else {})


def _period(text: str) -> str:
    period, rest = split_period(text.strip())
    if rest or not period:
        raise InputError(f"{text!r} is not a period. Give one such as 2019, 2019/20, 2019-Q3 or 2019-07.")
    return period


def _require_asked(case: Case, text: str) -> None:
    if text not in case.asked:
        raise InputError("This case has no such question. Give the text of one that it has.")


def _require_new(case: Case, text: str) -> None:
    if text in case.asked:
        raise InputError("This case has that question already. Give another wording.")
