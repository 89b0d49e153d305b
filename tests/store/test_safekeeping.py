"""Random sequences of what a desk does to its store, and the promises that hold after each step.

1. An import loses no check and blanks no value.
2. A person's correction or removal stands, unless the import is told to overwrite.
3. Every row ends up in the archive, or is reported.
4. A dry run foretells the import, the same import again changes nothing, and an undo puts all back.
5. What only reads leaves the file as it is, even one of an earlier release.
6. The store's files are for their owner alone.
7. A store that has had a user always has one.
8. Nothing of an erased case is left in the files.
"""

import csv
import datetime as dt
import gzip
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run

from dubito.errors import InputError
from dubito.ingest.lists.entries import import_files
from dubito.models import Models
from dubito.publish.archive import export
from dubito.records import Claim, Label, Paragraph
from dubito.records.cases import Decision, Event
from dubito.settings.desk import DeskSettings
from dubito.settings.models import ModelSettings
from dubito.store import Store
from dubito.store.archive import known
from dubito.store.cases.editing import Cases, Change
from dubito.store.databases.database import Database
from dubito.store.databases.sqlite import Sqlite
from dubito.store.move import copy_store
from dubito.store.users import Users

EARLIER = sorted((Path(__file__).parents[1] / "released").glob("*.db.gz"))
DAYS = st.sampled_from([dt.date(2023, 1, 5), dt.date(2024, 1, 5)])
VALUES = {
    "claim": st.sampled_from([f"Elmet council closed three {what}" for what in ("libraries", "schools", "parks")]),
    "rating": st.sampled_from(["True", "False"]),
    "speaker": st.sampled_from(["Ada Quill", "Bruno Vale"]),
    "claim_date": DAYS,
    "review_date": DAYS,
    "url": st.sampled_from([None, "https://example.org/a", "https://example.org/b"]),
}
CHECKS = st.fixed_dictionaries(VALUES)
SHEETS = st.lists(CHECKS, min_size=1, max_size=3)
OPTIONAL = ["id", *list(VALUES)[1:]]
# A sheet lacks a few columns, or has only a few.
FEW = st.sets(st.sampled_from(OPTIONAL), max_size=2)
COLUMNS = (FEW.map(set(OPTIONAL).difference) | FEW.map({"id"}.union) | FEW).map(lambda names: ["claim", *sorted(names)])
CORRECTIONS = st.sampled_from(
    [
        {"rating": "Half true", "label": Label.HALF_TRUE},
        {"claim": "The council of Elmet shut three buildings"},
        {"speaker": "Carla Reed"},
        {"speaker": None},
        {"review_date": dt.date(2025, 6, 1)},
    ]
)
PLACE = st.integers(0, 20)


class Embedder:
    """Nothing here is searched by meaning."""

    name = Models(ModelSettings()).embedder.name

    def embed(self, texts):
        return np.full((len(texts), 384), 384**-0.5, np.float32)


def write_sheet(path, checks, columns):
    """The rows, as the sheet has them. Every sheet is numbered from 1."""
    rows = [{name: (check | {"id": str(n)})[name] for name in columns} for n, check in enumerate(checks, 1)]
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        writer.writerows(rows)
    return rows


def holds(entry, values):
    return all(getattr(entry, name) == value for name, value in values.items() if value and name != "id")


class Desk(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.temporary = TemporaryDirectory()
        self.folder = Path(self.temporary.name)
        self.path = self.folder / "desk.db"
        self.store = Store(self.path, Embedder())
        self.archive, self.users, self.cases = self.store.archive, Users(self.store), Cases(self.store)
        self.sheets, self.corrected, self.removed, self.numbers = [], {}, [], count()
        self.had_users = False

    def teardown(self):
        self.store.close()
        self.temporary.cleanup()

    def entries(self):
        return {entry.id: entry for entry in self.archive.entries()}

    def files(self):
        return sorted(self.folder.glob("*.db*"))

    @initialize(earlier=st.sampled_from([None, None, *EARLIER]), checks=SHEETS, columns=COLUMNS)
    def start(self, earlier, checks, columns):
        if earlier:
            self.path.touch(0o600)
            self.path.write_bytes(gzip.decompress(earlier.read_bytes()))
            self.had_users = True
            self.read()
        self.import_a_new_sheet(checks, columns)

    @rule(checks=SHEETS, columns=COLUMNS)
    def import_a_new_sheet(self, checks, columns):
        self.sheets.append(checks)
        self.load(checks, columns)

    @rule(place=PLACE, columns=COLUMNS, undone=st.booleans())
    def import_a_sheet_again(self, place, columns, undone):
        before = self.entries()
        revision = self.load(self.sheets[place % len(self.sheets)], columns).revision
        if undone and revision:
            self.archive.undo(revision)
            assert self.entries() == before, "undo"

    @precondition(lambda self: self.corrected or self.removed)
    @rule(place=PLACE, columns=COLUMNS)
    def let_a_sheet_win(self, place, columns):
        self.corrected, self.removed = {}, []
        assert not self.load(self.sheets[place % len(self.sheets)], columns, overwrite=True).held

    def load(self, checks, columns, **how):
        sheet, before = self.folder / "sheet.csv", self.entries()
        rows = write_sheet(sheet, checks, columns)
        foretold = import_files(self.archive, [sheet], dry_run=True, **how)
        assert self.entries() == before, "dry run"
        summary, after = import_files(self.archive, [sheet], **how), self.entries()
        assert vars(summary) == vars(foretold) | {"revision": summary.revision}, "dry run"

        for old in before.values():
            # An entry that came without an id may take one from the sheet.
            heirs = [after[old.id]] if old.id in after else [new for new in after.values() if new.id not in before]
            assert how or any(self.survives(old, new, rows) for new in heirs), "lost"
        for gone in self.removed:
            back = [new for new in after.values() if new.id not in before and holds(new, dict(gone))]
            assert gone.id not in after and ("id" in columns or not back), "removal undone"
        missing = [row for row in rows if not any(holds(entry, row) for entry in after.values())]
        assert len(missing) <= len(summary.held) + len(summary.skipped), "row dropped"

        import_files(self.archive, [sheet], **how)
        assert self.entries() == after, "not idempotent"
        return summary

    @staticmethod
    def survives(old, new, rows):
        """Only a row with the entry's very words may change it, and then in one thing, which is not a date."""
        changed = [name for name in VALUES if getattr(old, name) not in (None, getattr(new, name))]
        if any(getattr(new, name) is None for name in changed) or "claim" in changed:
            return False
        same_page = old.url == new.url and any(row.get("id") and row.get("url") == old.url is not None for row in rows)
        return same_page or changed in ([], ["rating"], ["speaker"], ["url"])

    @precondition(lambda self: self.archive.count())
    @rule(place=PLACE, correction=CORRECTIONS, columns=COLUMNS)
    def correct_and_import_again(self, place, correction, columns):
        entry = list(self.entries().values())[place % self.archive.count()]
        if self.archive.add([entry.model_copy(update=correction)]).updated:
            self.corrected[entry.id] = self.corrected.get(entry.id, {}) | correction
        self.load(self.sheets[-1], columns)

    @precondition(lambda self: self.archive.count())
    @rule(place=PLACE, columns=COLUMNS)
    def remove_and_import_again(self, place, columns):
        entry = list(self.entries().values())[place % self.archive.count()]
        self.archive.remove(entry.id)
        self.corrected.pop(entry.id, None)
        self.removed.append(entry)
        self.load(self.sheets[-1], columns)

    @precondition(lambda self: self.path.exists())
    @rule()
    def read(self):
        self.store.close()
        before, entries = self.path.read_bytes(), self.entries()
        write_sheet(self.folder / "sheet.csv", [{"claim": "Snow is warm."}], ["claim"])
        import_files(self.archive, [self.folder / "sheet.csv"], dry_run=True)
        assert self.archive.stats()["entries"] == len(entries)
        with (self.folder / "export.jsonl").open("w", encoding="utf-8") as file:
            export(self.archive.entries(), "jsonl", file, DeskSettings())
        with closing(Store(self.folder / f"{next(self.numbers)}.db", Embedder())) as moved:
            copy_store(self.store.database, moved.database)
            assert list(moved.archive.entries()) == list(entries.values())
            assert not entries or import_files(moved.archive, [self.folder / "export.jsonl"]).revision is None
        self.store.close()
        assert self.path.read_bytes() == before, "changed by reading"

    @rule(adding=st.booleans(), name=st.sampled_from(["ada", "bruno"]))
    def change_the_users(self, adding, name):
        if adding:
            self.users.add(name, "a long enough password")
            self.had_users = True
        else:
            with suppress(InputError):
                self.users.remove(name)

    @rule()
    def erase_a_case(self):
        secret = f"Confidential-{next(self.numbers)}"
        event = Event(version=1, by="ada", at=dt.datetime.now(dt.UTC), action="open", note=secret)
        documents = {"memo": [Paragraph(source="memo", paragraph=0, text=f"{secret} " * 1000)]}
        [number] = self.cases.open([(Claim(text=secret), Change(Decision(), event, documents))])
        self.cases.remove({number: None}, "ada")
        self.cases.purge([number])
        assert not any(secret.encode() in path.read_bytes() for path in self.files()), "not erased"

    @invariant()
    def corrections_stand(self):
        for id, correction in self.corrected.items():
            assert self.archive.get(id).model_dump(include=set(correction)) == correction, "correction undone"

    @invariant()
    def it_is_closed_to_others(self):
        assert not any(path.stat().st_mode & 0o077 for path in self.files()), "readable by others"
        assert self.users.names() or not self.had_users, "no user left"


@pytest.fixture(autouse=True)
def _cheap_passwords(monkeypatch):
    monkeypatch.setattr("dubito.store.users.SCRYPT", "64 1 1")


# Shrinking a failure takes minutes. Add that phase when there is one to study.
RUNS = settings(max_examples=20, stateful_step_count=12, report_multiple_bugs=False, phases=[Phase.generate])


def test_no_sequence_of_steps_loses_or_exposes_anything():
    run(Desk, settings=RUNS)


clashes, remove, exists = known.clashes, Users.remove, Database.exists


def migrating_on_open(database):
    if exists(database) and not database._current:
        database._migrate()
    return exists(database)


FAULTS = {
    "likeness decides": ("lost|row dropped", known, "clashes", lambda one, other: clashes(one, other) - {"claim"}),
    "dates do not count": ("lost|row dropped", known, "_VALUES", ("rating", "url", "speaker")),
    "a row replaces its entry whole": ("lost", "dubito.store.archive.reconciling.filled", lambda entry, row: row),
    "corrections are forgotten": ("correction undone", known.Known, "corrected", set()),
    "removals are forgotten": ("removal undone", known.Known, "of", lambda now, past: now and known.Known(now, past)),
    "reading migrates": ("changed by reading", Database, "exists", migrating_on_open),
    "default rights": ("readable", "dubito.store.databases.sqlite.create_private", lambda path: path.touch(0o644)),
    "the last user goes": ("no user left", Users, "remove", lambda users, name: remove(users, name, opening=True)),
    "erasing only deletes": ("not erased", Sqlite, "scrub", lambda *_: None),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_that_is_put_back_is_found(fault, monkeypatch):
    broken, *patch = FAULTS[fault]
    monkeypatch.setattr(*patch)
    with pytest.raises(AssertionError, match=broken):
        run(Desk, settings=settings(RUNS, max_examples=200))  # It stops at the first failure.


@settings(RUNS)
@given(st.lists(CHECKS, min_size=2, max_size=3, unique_by=lambda check: check["claim"]), COLUMNS, COLUMNS, CORRECTIONS)
def test_a_sheet_read_with_other_columns_makes_no_twin_and_undoes_nothing(checks, first, second, correction):
    with TemporaryDirectory() as folder, closing(Store(Path(folder, "desk.db"), Embedder())) as store:
        sheet, archive = Path(folder, "sheet.csv"), store.archive
        write_sheet(sheet, checks, first)
        import_files(archive, [sheet])
        corrected, removed, *_ = archive.entries()
        archive.add([corrected := corrected.model_copy(update=correction)])
        archive.remove(removed.id)
        rows = write_sheet(sheet, checks, second)
        assert (import_files(archive, [sheet]).added, archive.count()) == (0, len(checks) - 1)
        assert any(holds(entry, dict(corrected)) for entry in archive.entries())
        assert all(any(holds(entry, row) for entry in archive.entries()) for row in rows[2:])
