"""Two editors, the archive and the worker act on one case in any order, through the routes.

Whatever the order:
- what is published is what its editor last saw, and holds no unticked paragraph and no earlier wording;
- each change to it adds one correction;
- a form that is refused comes back with its text, and is never applied under another name;
- the history lists each step that was accepted, with its author, and no other;
- a case is flagged exactly while the check that it borrowed is not as the desk last saw it;
- a case is in the stopped group exactly if it was stopped before it was sorted.
"""

import re
import shutil
import zlib
from itertools import count

import numpy as np
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from lxml import html

from dubito import Checker
from dubito.records import Ambiguity, Entry, Evidence, Match, Question, Verdict
from dubito.store import Store
from dubito.store.users import Users
from dubito.web.app import create_app

CLAIM, NAMES = "The tram carried four million passengers", ("Ada", "Bruno")
MARKER = re.compile(r"zq\d+x")
EDITORS = st.sampled_from(NAMES)
WRITTEN = ("title", "claim", "note", "speaker", "byline")
present = precondition(lambda self: not self.deleted)


class Hashed:
    """Stands in for the embedder."""

    name = "hashed"

    def embed(self, texts):
        return np.eye(16, dtype=np.float32)[[zlib.crc32(text.encode()) % 16 for text in texts]]


class Staged(Checker):
    pipeline = None


class Stages:
    """Stands in for the models: the earlier check is always the same claim, and every paragraph is quoted."""

    def __init__(self, archive):
        self.archive, self.first_lent = archive, None

    def advance(self, case, own):
        was = case.suggestion
        if was.matches is None or was.matched_at < case.decision.match_from:
            entry = self.archive.get("earlier")
            self.first_lent = self.first_lent or entry.rating
            match = Match(**entry.model_dump(include={"id", "claim", "rating", "label"}), score=1, relation="same")
            found = {"ambiguity": Ambiguity(category="none"), "matches": [match], "matched_at": case.version}
            return was.model_copy(update=found), False
        quotes = [Evidence(**dict(paragraph), score=1, stance="refutes") for paragraph in own()]
        read = Question(text="Did it?", kind="literal", statement="", negation="", answer="no", evidence=quotes)
        verdict = Verdict(label="false", reason=" ".join(quote.text for quote in quotes))
        found = {"questions": [read], "answers": {read.text: read}, "evidence": quotes, "from_archive": verdict}
        return was.model_copy(update=found), True


class Desk(RuleBasedStateMachine):
    def __init__(self, app, tokens, draft_of):
        super().__init__()
        self.bench, self.markers, self.draft_of = app.state.bench, count(), draft_of
        self.stages = self.bench.checker.pipeline = Stages(self.bench.archive)
        self.clients = {
            name: TestClient(app, base_url="http://127.0.0.1", headers={"Authorization": f"Bearer {token}"})
            for name, token in tokens.items()
        }
        self.api = self.clients["Ada"]
        claim = {"claim": f"{CLAIM} {self.marker()}", "language": "en", "evidence": [self.secret(), self.secret()]}
        self.api.post("/api/cases", json=claim).raise_for_status()
        self.log, self.drafts, self.deleted = [("Ada", "open")], {}, False
        self.approved, self.corrections, self.rating, self.seen_rating = None, 0, "False", None

    def teardown(self):
        try:
            if not self.deleted:
                self.the_worker_catches_up()
        finally:
            self.bench.checker.store.close()

    def marker(self):
        return f"zq{next(self.markers)}x"

    def secret(self):
        return f"The auditors wrote of {self.marker()} in private."

    @property
    def case(self):
        return self.bench.cases.get(1)

    def edit(self, name, action, /, **fields):
        edit = {"version": self.case.version, "action": action, **fields}
        self.clients[name].post("/api/cases/1/edits", json=edit).raise_for_status()
        self.log.append((name, action))

    def draft(self, name):
        if name not in self.drafts:
            self.drafts[name] = self.draft_of(self.clients[name])
            self.drafts[name].send(label="false")
        return self.drafts[name]

    def see_flags(self, flags):
        self.seen_rating = next((flag.now.rating for flag in flags if flag.entry == "earlier"), self.seen_rating)

    @rule(turns=st.lists(st.sampled_from(["_step", "_step", "_follow"]), min_size=1, max_size=4))
    def the_worker_takes_turns(self, turns):
        for turn in turns:
            self.bench.worker._step(False) if turn == "_step" else self.bench.worker._follow()

    @initialize(idle=st.booleans())
    def the_worker_may_have_time(self, idle):
        if idle:
            self.the_worker_catches_up()

    @present
    @rule()
    def the_worker_catches_up(self):
        while self.bench.worker._follow() or self.bench.worker._step(False):
            pass
        case, known = self.case, self.seen_rating or self.stages.first_lent
        due = [(known, self.rating)] if known not in (None, self.rating) else []
        assert [(flag.was, flag.now.rating) for flag in case.flags] == due
        assert self.bench.cases.aside()["flagged"] == len(due)
        unsorted = case.suggestion.from_archive is None
        assert case.status == ("finished" if self.approved else "stopped" if unsorted else "checked")

    @rule(
        ratings=st.lists(st.sampled_from(["False", "True", "Half true", None]), min_size=1, max_size=2),
        searched=st.booleans(),
    )
    def the_earlier_check_is_corrected(self, ratings, searched):
        for rating in ratings:
            self.bench.worker._follow()
            self.rating = rating or self.rating
            entry = {"id": "earlier", "claim": CLAIM, "rating": self.rating, "title": self.marker()}
            self.api.post("/api/archive", json=[entry]).raise_for_status()
        if searched:
            self.bench.worker._step(False)

    @present
    @rule(
        name=EDITORS, action=st.sampled_from(["add-evidence", "remove-evidence", "refresh", "cancel", "note-changes"])
    )
    def someone_edits(self, name, action):
        case = self.case
        if action == "add-evidence":
            self.edit(name, action, paragraphs=[self.secret()])
        elif action != "remove-evidence":
            self.edit(name, action)
            self.see_flags(case.flags if action == "note-changes" else [])
        elif case.decision.documents:
            self.edit(name, action, name=case.decision.documents[0].name)

    @rule(name=EDITORS, at_once=st.booleans())
    def someone_deletes_or_restores(self, name, at_once):
        if not self.deleted:
            self.clients[name].delete("/api/cases/1").raise_for_status()
            self.log.append((name, "delete"))
        if self.deleted or at_once:
            self.clients[name].post("/api/cases/1/restore").raise_for_status()
            self.log.append((name, "restore"))
        self.deleted = not (self.deleted or at_once)

    @present
    @rule(
        name=EDITORS,
        written=st.sets(st.sampled_from(WRITTEN)),
        label=st.sampled_from(["false", "true"]),
        toggled=st.sets(st.integers(0, 3)),
        steps=st.sampled_from([["preview", "publish"], ["preview", "publish"], ["publish"], ["preview"], ["findings"]]),
    )
    def someone_drafts(self, name, written, label, toggled, steps):
        draft = self.draft(name)
        draft.fields |= {field: f"{CLAIM} {self.marker()}" for field in sorted(written)} | {"label": label}
        for box in (box for at, box in enumerate(draft.offers) if at in toggled):
            if not draft.fields.pop(box, None):
                draft.fields[box] = "on"
        for step in steps:
            self.send(name, step)

    def send(self, name, step):
        draft, flags = self.drafts[name], self.case.flags
        typed = [draft.fields.get(field, "") for field in WRITTEN]
        ticked = [text for box, text in draft.offers.items() if box in draft.fields]
        if draft.send(step).status_code != 303:
            assert all(text in draft.fields[field] for field, text in zip(WRITTEN, typed, strict=True))
            return
        [article] = html.fromstring(self.api.get("/api/cases/1/report").text).xpath("//article")
        assert draft.read(article) == draft.preview
        content = set(MARKER.findall(" ".join(typed + ticked))), draft.preview.partition(" Corrections")[0]
        self.corrections += bool(self.approved) and content != self.approved
        self.approved = content
        self.log.append((name, "finish"))
        self.see_flags(flags)
        del self.drafts[name]

    @present
    @rule(name=EDITORS)
    def the_other_signs_in_under_an_open_draft(self, name):
        [other] = set(NAMES) - {name}
        reply = self.clients[other].post("/cases/1/article", data=self.draft(name).fields | {"step": "publish"})
        assert reply.status_code == 401
        assert MARKER.findall(self.draft(name).fields["claim"])[0] in reply.text

    @invariant()
    def the_history_is_what_happened(self):
        assert [(event.by, event.action) for event in self.bench.cases.history(1)] == self.log

    @present
    @invariant()
    def a_stopped_case_is_never_said_to_wait(self):
        assert self.case.status != ("waiting" if self.case.decision.cancelled else "stopped")
        assert self.bench.cases.counts() == {self.case.status: 1}

    @precondition(lambda self: self.approved and not self.deleted)
    @invariant()
    def only_what_was_approved_is_published(self):
        replies = [self.api.get(f"/api/cases/1/{name}") for name in ("report", "markdown", "claimreview")]
        assert [set(MARKER.findall(reply.text)) for reply in replies] == [self.approved[0]] * 3
        assert len(replies[-1].json().get("correction", [])) == self.corrections


def test_no_order_of_steps_leaks_or_loses_anything(tmp_path, models, draft_of):
    blank, store = tmp_path / "blank.db", Store(tmp_path / "desk.db", Hashed())
    store.archive.add([Entry(id="earlier", claim=CLAIM, rating="False", label="false")])
    for name in NAMES:
        Users(store).add(name, "a long password")
    tokens = {name: Users(store).issue(name) for name in NAMES}
    store.close()
    shutil.copy(tmp_path / "desk.db", blank)
    # Outside a `with` no worker runs, so the machine gives it its turns.
    app = create_app(Staged(models=models, store=Store(tmp_path / "desk.db", Hashed())))
    worker = app.state.bench.worker
    worker._group = lambda case: worker._queue.group(case, Hashed().embed([CLAIM])[0], None)

    def fresh():
        shutil.copy(blank, tmp_path / "desk.db")
        return Desk(app, tokens, draft_of)

    limits = {"max_examples": 25, "stateful_step_count": 25, "suppress_health_check": list(HealthCheck)}
    run_state_machine_as_test(fresh, settings=settings(**limits, phases=[Phase.generate]))
