"""Cases, as the worker takes them and writes to them.

The queue is the table itself, so it outlives the process. The worker never writes a column that an edit writes,
so its progress neither conflicts with an edit nor undoes one.
"""

from collections.abc import Collection, Sequence

import numpy as np
import sqlalchemy as sa

from dubito.models.protocols import Floats
from dubito.records import Claim
from dubito.records.cases import Case, Status, Suggestion
from dubito.store import Store
from dubito.store.cases.editing import CASES, PRESENT, WORKING, to_case
from dubito.store.schema import cases

# How far back to look for a case that a new one repeats.
RECENT = 5_000


class CaseQueue:
    """The worker's side of the cases."""

    def __init__(self, store: Store) -> None:
        self._database = store.database

    def next(self, taken: Collection[int], *, urgent_only: bool) -> Case | None:
        """The oldest case that has work left, those that a person is waiting for first."""
        query = CASES.where(WORKING, cases.c.id.not_in(taken), cases.c.urgent if urgent_only else sa.true())
        return next(map(to_case, self._database.rows(query.order_by(cases.c.urgent.desc(), cases.c.id).limit(1))), None)

    def suggest(self, case: Case, suggestion: Suggestion, status: Status, *, done: bool) -> None:
        """Store a stage's outcome. `done` holds for the version that was read: a later edit keeps the case queued."""
        computed = case.version if done else 0
        self._update(case, suggestion=suggestion.model_dump_json(), status=status, computed=computed)

    def restate(self, case: Case, claim: Claim) -> None:
        """Store the claim as it stands alone."""
        self._update(case, claim=claim.model_dump_json())

    def behind(self, revision: int, taken: Collection[int], limit: int) -> list[tuple[Case, int, Floats | None]]:
        """Idle cases that have not caught up with the archive, each with its last revision and its vector."""
        query = CASES.where(PRESENT, ~WORKING, cases.c.archive_at < revision, cases.c.id.not_in(taken))
        rows = self._database.rows(query.order_by(cases.c.id.desc()).limit(limit))
        return [(to_case(row), row.archive_at, row.vector and np.frombuffer(row.vector, np.float32)) for row in rows]

    def catch_up(self, revision: int, followed: Sequence[tuple[Case, Suggestion]]) -> None:
        """Store what the archive's changes do to each case. One whose matches were cleared goes back to work.

        A case that was edited in the meantime stays behind, and is followed again as it now stands.
        """
        with self._database.write() as connection:
            for case, suggestion in followed:
                values: dict[str, object] = {"archive_at": revision}
                if suggestion != case.suggestion:
                    flagged = bool(case.model_copy(update={"suggestion": suggestion}).flags)
                    values |= {"suggestion": suggestion.model_dump_json(), "flagged": flagged}
                    if suggestion.matches is None:
                        values |= {"computed": 0, "urgent": False}
                unchanged = cases.c.id == case.id, cases.c.version == case.version
                connection.execute(cases.update().where(*unchanged).values(**values))

    def earlier(self, case: Case, vector: Floats, k: int) -> list[tuple[int, Claim, float]]:
        """The number, claim and cosine of the `k` nearest earlier cases that are not repeats themselves."""
        heads = cases.select().where(PRESENT, cases.c.id < case.id, cases.c.repeat_of.is_(None))
        alike = heads.where(sa.func.length(cases.c.vector) == vector.nbytes).order_by(cases.c.id.desc()).limit(RECENT)
        rows = self._database.rows(alike.with_only_columns(cases.c.id, cases.c.claim, cases.c.vector))
        cosines = np.frombuffer(b"".join(row.vector for row in rows), np.float32).reshape(-1, vector.size) @ vector
        nearest = np.argsort(-cosines, kind="stable")[:k]
        return [(rows[i].id, Claim.model_validate_json(rows[i].claim), float(cosines[i])) for i in nearest]

    def group(self, case: Case, vector: Floats, repeat_of: int | None) -> None:
        """Keep the claim's vector for later cases, and say which case it repeats if that one still exists."""
        head = cases.alias("head")
        still_there = sa.select(head.c.id).where(head.c.id == repeat_of, head.c.removed.is_(None)).scalar_subquery()
        self._update(case, vector=vector.tobytes(), repeat_of=still_there)

    def _update(self, case: Case, **values: object) -> None:
        self._database.execute(cases.update().filter_by(id=case.id).values(**values))
