"""What the pages and the API both do to cases and entries."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from dubito.checker import Checker
from dubito.errors import InputError
from dubito.ingest.lists.mapped import with_mapped
from dubito.ingest.lists.ratings import reconcile
from dubito.records import Claim, ClaimInput, Entry, Failure, Paragraph
from dubito.records.cases import Case, Decision, Document, Ruling
from dubito.records.evidence import GIVEN
from dubito.store.cases.copies import Copies
from dubito.store.cases.editing import Cases, Change, ConflictError, NotFoundError, apply
from dubito.store.databases.columns import storable
from dubito.web.casework.edits import AddEvidence, AnyEdit, CorrectEvidence, Direct, Finish, event, question_text
from dubito.web.casework.finishing import finish
from dubito.web.casework.worker import Worker
from dubito.web.limits import MAX_LIST, MAX_PARAGRAPHS, MAX_QUEUED, MAX_WAITING, BusyError, Lane, TooLargeError

Documents = Sequence[Sequence[Paragraph]]


class Bench:
    """One store, one set of models, and the threads that run them."""

    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self.desk = checker.settings.desk
        self.archive = checker.store.archive
        self.cases = Cases(checker.store)
        self.copies = Copies(checker.store)
        self.worker = Worker(checker)
        # Apart, so that neither a script's checks nor a stranger's tries at signing in hold up a person's upload.
        self.checks, self.files, self.passwords = Lane(), Lane(), Lane()

    def open(self, given: ClaimInput, by: str, documents: Documents = (), like: int | None = None) -> int:
        """Start a case that a person is waiting for. One that rewords the case `like` keeps the desk's work on it."""
        if self.cases.backlog(urgent=True) >= MAX_WAITING:
            raise BusyError(f"{MAX_WAITING} cases are being checked already. Try again shortly.")
        earlier = self.cases.get(like).decision if like else Decision()
        attached = groupby(self.cases.paragraphs(like) if like else [], lambda paragraph: paragraph.source)
        claim, change = self._opening(given, by, [*(list(own) for _, own in attached), *documents])
        rejected = {id: judgement for id, judgement in earlier.matches.items() if judgement.relation == "different"}
        decision = change.decision.model_copy(update={"matches": rejected, "answers": earlier.answers})
        return self.cases.open([(claim, replace(change, decision=decision))])[0]

    def queue(self, rows: Sequence[ClaimInput | Failure], by: str, origin: str) -> tuple[int, list[str]]:
        """Queue a list. Returns how many claims went in, and why each of the others did not."""
        if len(rows) > MAX_LIST:
            raise TooLargeError(f"The list has {len(rows):,} claims and the limit is {MAX_LIST:,}. Split it.")
        if self.cases.backlog(urgent=False) + len(rows) > MAX_QUEUED:
            raise BusyError(f"The queue holds {MAX_QUEUED:,} waiting claims at most. Try again when it has drained.")
        openings, skipped = [], [row.error for row in rows if isinstance(row, Failure)]
        for row in (row for row in rows if isinstance(row, ClaimInput)):
            try:
                openings.append(self._opening(row, by))
            except InputError as error:
                skipped.append(f"“{row.claim[:60]}”: {error}")
        if openings:
            self.cases.open(openings, storable(origin))
        return len(openings), skipped

    def edit(self, number: int, edit: AnyEdit, by: str, documents: Documents = ()) -> Case:
        """Apply an edit. It is on disk when this returns, and the suggestion follows in the background."""
        case = self.cases.get(number)
        if edit.version != case.version:
            raise ConflictError
        if isinstance(edit, Finish):
            finish(case, edit, by, self.desk, self.cases, self.archive)
        elif isinstance(edit, CorrectEvidence):
            self.cases.edit(number, edit.corrected(case, by, self.cases.paragraphs(number)))
        elif isinstance(edit, AddEvidence):
            change = _attach(edit.change(case, by, go_on=True), [*documents, _typed(edit.name, edit.paragraphs)])
            if not change.documents:
                raise InputError("There is no evidence to add. Give a file, some text or an address.")
            self.cases.edit(number, change)
        else:
            self.cases.edit(number, edit.apply(case, by))
        return self.cases.get(number)

    def edit_all(self, versions: Mapping[int, int], action: str, by: str) -> None:
        """Apply an edit to each of several cases, all or none. Only work in hand is stopped."""
        cases = [self.cases.get(number) for number in versions]
        if any(case.version != versions[case.id] for case in cases):
            raise ConflictError
        with self.checker.store.database.write() as connection:
            for case in (case for case in cases if case.working or action != "cancel"):
                edit = Direct.model_validate({"action": action, "version": case.version})
                apply(connection, case.id, edit.apply(case, by))

    def entry(self, id: str) -> Entry:
        """The archive's entry with this id."""
        if (entry := self.archive.get(id)) is None:
            raise NotFoundError("The archive has no such entry. Search for it by its words.")
        return entry

    def labelled(self, entries: Sequence[Entry]) -> list[Entry]:
        """Each with the label that an import would give it."""
        own = with_mapped(self.desk, self.archive).labels()
        return [each.model_copy(update={"label": reconcile(each.rating, each.label, own)}) for each in entries]

    def published(self, number: int) -> Ruling:
        """A finished case's article."""
        ruling = self.cases.get(number).decision.ruling
        if ruling is None:
            raise InputError(f"Case {number} has no decision yet. Finish it first.")
        return ruling

    def _opening(self, given: ClaimInput, by: str, documents: Documents = ()) -> tuple[Claim, Change]:
        questions = list(dict.fromkeys(map(question_text, given.questions)))
        change = Change(Decision(questions=questions or None, go_on=bool(questions)), event(1, by, "open"))
        return self.checker.prepare(given), _attach(change, [*documents, _typed(GIVEN, given.evidence)])


def require_readable(paragraphs: int) -> None:
    """Refuse more evidence than one claim may bring."""
    if paragraphs > MAX_PARAGRAPHS:
        raise TooLargeError(
            f"The evidence has {paragraphs:,} paragraphs and the limit is {MAX_PARAGRAPHS:,}. "
            "Give less, or add it once with `dubito library add`."
        )


def _typed(name: str, texts: Sequence[str]) -> list[Paragraph]:
    return [Paragraph(source=name, paragraph=place, text=text) for place, text in enumerate(texts) if text.strip()]


def _attach(change: Change, documents: Documents) -> Change:
    """`change` with the documents on the case, each under a name that no other there has."""
    listed, stored = list(change.decision.documents), {}
    for paragraphs in filter(None, documents):
        name = base = " ".join(storable(paragraphs[0].source).split())[:500] or GIVEN
        copy = 1
        while any(document.name == name for document in (*listed, *change.decision.removed_documents)):
            copy += 1
            name = f"{base} ({copy})"
        listed.append(Document(name=name, paragraphs=len(paragraphs)))
        stored[name] = [paragraph.model_copy(update={"source": name}) for paragraph in paragraphs]
    require_readable(sum(document.paragraphs for document in listed))
    return replace(
        change,
        decision=change.decision.model_copy(update={"documents": listed, "answer_from": change.event.version}),
        event=change.event.model_copy(update={"subject": ", ".join(stored) or None}),
        documents=stored,
    )
