"""A claim on the workbench: what the machine suggests and what people decided, kept apart."""

import datetime as dt
from typing import Literal

from pydantic import Field

from dubito.records.ambiguity import Ambiguity, Category
from dubito.records.articles import Article
from dubito.records.base import Label, Record, fingerprint
from dubito.records.claims import Claim
from dubito.records.entries import Entry
from dubito.records.evidence import Evidence
from dubito.records.matches import Match
from dubito.records.questions import Answer, Question
from dubito.records.research import Lead, Spread
from dubito.records.results import Verdict
from dubito.records.tables import Pick

Status = Literal["waiting", "checked", "unclear", "open", "stopped", "failed", "finished"]
Sameness = Literal["same", "opposite", "different"]


def one_line(text: str) -> str:
    """A question's text is its identity, so it must come back unchanged from a form."""
    return " ".join(text.replace("\0", " ").split())


class EntryChange(Record):
    """An earlier check that a case borrowed, and what has become of it."""

    entry: str
    claim: str
    was: str | None = Field(description="Its rating when the case borrowed it.")
    label: Label | None = Field(default=None, description="Its label then.")
    now: Entry | None = Field(description="Null if it was removed.")
    version: int = Field(description="The case's version at the time.")


class Suggestion(Record):
    """The machine's work. A part is null until its stage has run. No edit writes here."""

    ambiguity: Ambiguity | None = None
    matches: list[Match] | None = None
    questions: list[Question] | None = Field(
        default=None, description="As first written, whatever people made of them."
    )
    answers: dict[str, Question] = Field(
        default={}, description="Each question, by its text, as the evidence answers it."
    )
    evidence: list[Evidence] = Field(default=[], description="The paragraphs that bear most on the claim.")
    spread: list[Spread] = Field(default=[], description="Where a search found the claim itself. It is no evidence.")
    plan: list[Lead] = Field(default=[], description="With no verdict, suggestions for settling what is open.")
    rounds_left: int = Field(default=0, description="Rounds of implied questions that are still to be written.")
    from_archive: Verdict | None = Field(
        default=None, description="What the matches give, after people's judgements of them."
    )
    from_evidence: Verdict | None = Field(
        default=None, description="What the answers give, after people's edits to them."
    )
    first: Verdict | None = Field(default=None, description="The verdict before any edit, if there was time for one.")
    warnings: list[str] = Field(default=[], description="What limited the work, such as an empty archive.")
    error: str | None = None
    borrowed: dict[str, Entry] = Field(default={}, description="The checks that it rests on, as last seen, by id.")
    changes: list[EntryChange] = Field(default=[], description="Borrowed checks that were corrected or removed.")
    matched_at: int = Field(default=0, description="The version of the case that `matches` were found for.")
    answered_at: int = Field(default=0, description="The version of the case whose evidence `answers` rest on.")

    @property
    def verdict(self) -> Verdict | None:
        """As in `dubito check`, a rating from the archive comes before the evidence."""
        lent = self.from_archive is not None and self.from_archive.label is not None
        return self.from_archive if lent else self.from_evidence or self.from_archive

    @property
    def quotes(self) -> list[Evidence]:
        """All that is quoted, for the claim or for a question."""
        return [*self.evidence, *(quote for read in self.answers.values() for quote in read.evidence)]

    @property
    def status(self) -> Status:
        """Where the case belongs in the queue."""
        if self.error:
            return "failed"
        if self.from_archive is None or self.ambiguity is None:
            return "waiting"
        if self.from_archive.label:
            return "checked"
        clear = self.ambiguity.category in (Category.NONE, Category.CLAIM_AS_QUESTION)
        return "open" if self.ambiguity.checkable and clear else "unclear"


class Judgement(Record):
    """What a person says of an earlier check."""

    checked: str = Field(description="The earlier check's claim, as it stood then.")
    relation: Sameness
    seen: Entry | None = Field(default=None, description="The whole check as it was shown.")


class Document(Record):
    """Evidence that a person attached."""

    name: str
    paragraphs: int


class Ruling(Article):
    """The article that a person approved, and the archive entry that holds its rating."""

    by: str
    at: dt.datetime
    entry: str
    linked: bool = Field(default=False, description="The entry is an earlier check of the same claim.")


class Decision(Record):
    """What people decided. The machine reads it and never writes here."""

    matches: dict[str, Judgement] = Field(default={}, description="By the id of the archive entry.")
    questions: list[str] | None = Field(default=None, description="Null while the machine's list stands unedited.")
    reworded: dict[str, str] = Field(default={}, description="New wording to the machine's wording.")
    answers: dict[str, Answer] = Field(default={}, description="Overruled answers, by the question's text.")
    picks: dict[str, Pick] = Field(
        default={}, description="Series and periods to compute from, by the question's text."
    )
    documents: list[Document] = Field(default=[])
    removed_documents: list[Document] = Field(default=[], description="Taken off the case, and kept for an undo.")
    cancelled: bool = Field(default=False, description="The machine's work is stopped until the next edit.")
    changes_from: int = Field(default=0, description="Changes in the archive before this version have been seen.")
    go_on: bool = Field(default=False, description="Ask questions even if the archive or triage would stop the check.")
    ruling: Ruling | None = None
    match_from: int = Field(default=0, description="Matches found before this version are out of date.")
    answer_from: int = Field(default=0, description="Answers given before this version are out of date.")


class Case(Record):
    """One claim and all the work on it."""

    id: int
    version: int = Field(description="Goes up with each edit by a person, and only then.")
    status: Status
    working: bool = Field(description="The suggestion has not caught up with this version yet.")
    claim: Claim
    origin: str | None = Field(default=None, description="The list or speech that it came from, if it was queued.")
    removed: bool = Field(default=False, description="It was deleted, and can still be restored.")
    repeat_of: int | None = Field(default=None, description="An earlier case that makes the same claim.")
    suggestion: Suggestion
    decision: Decision

    @property
    def asked(self) -> list[str]:
        """The questions as they stand now."""
        if self.decision.questions is not None:
            return self.decision.questions
        return [question.text for question in self.suggestion.questions or []]

    @property
    def flags(self) -> list[EntryChange]:
        """The changes to borrowed checks that nobody has seen to."""
        return [change for change in self.suggestion.changes if change.version >= self.decision.changes_from]

    @property
    def flags_shown(self) -> str:
        """Tells whether the flags on a page are still the case's."""
        return fingerprint("".join(flag.model_dump_json() for flag in self.flags))

    @property
    def stage(self) -> str:
        """What the machine does next, while it is working."""
        if self.suggestion.ambiguity is None:
            return "wording"
        if self.suggestion.matches is None:
            return "matches"
        if not self.asked:
            return "questions"
        if any(text not in self.suggestion.answers for text in self.asked):
            return "reading"
        return "questions" if self.suggestion.rounds_left and self.decision.questions is None else "verdict"

    @property
    def judged(self) -> list[Match]:
        """The matches as people left them: confirmed ones first and certain, rejected ones gone."""
        confirmed, rest = [], []
        for match in self.suggestion.matches or []:
            judgement = self.decision.matches.get(match.id or "")
            # Once the check is reworded, a confirmation lapses. A rejection stands, since it lends nothing.
            if judgement is None or (judgement.checked != match.claim and judgement.relation != "different"):
                rest.append(match)
            elif judgement.relation != "different":
                said = {"relation": judgement.relation, "confidence": 1.0, "part": None}
                confirmed.append(match.model_copy(update=said))
        return confirmed + rest


class Event(Record):
    """One line of a case's history."""

    version: int
    by: str
    at: dt.datetime
    action: str
    subject: str | None = Field(default=None, description="The question, earlier check or document concerned.")
    suggested: str | None = Field(default=None, description="What the machine said of it at the time.")
    decided: str | None = Field(default=None, description="What the person said.")
    note: str | None = Field(default=None, description="The note that went with a rating.")
