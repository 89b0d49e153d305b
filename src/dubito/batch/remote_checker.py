"""A checker, packed for workers that share no disk with the driver."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from dubito.check.questions.examples import Example
from dubito.checker import Checker
from dubito.models import Models
from dubito.records import ClaimInput, Failure, Method, Paragraph, Result
from dubito.settings import Settings
from dubito.settings.models import ModelSettings
from dubito.store import Store
from dubito.store.databases.snapshot import Snapshot, portable


@dataclass(frozen=True)
class RemoteChecker:
    """The driver's settings, the evidence as the driver read it, and a way to the store."""

    verb: str
    method: Method
    top_k: int
    settings: Settings
    documents: list[Paragraph]
    skipped: list[str]
    examples: list[Example]
    store: str | bytes

    @classmethod
    def of(cls, checker: Checker, verb: str, models: ModelSettings) -> Self:
        """Pack `checker`, to run with `models`."""
        settings = checker.settings.model_copy(update={"models": models})
        store = b"" if verb == "triage" else portable(checker.store.database)
        held = checker.documents, checker.skipped, checker.examples() if verb in ("check", "decompose") else []
        return cls(verb, checker.method, checker.top_k, settings, *held, store)

    def build(self) -> Callable[[Sequence[ClaimInput]], list[Result | Failure]]:
        """Unpack, in a worker."""
        models = Models(self.settings.models)
        store = Store(Snapshot(self.store) if isinstance(self.store, bytes) else self.store, models.embedder)
        checker = Checker(method=self.method, top_k=self.top_k, settings=self.settings, models=models, store=store)
        checker.documents, checker.skipped, checker.fixed_examples = self.documents, self.skipped, self.examples
        return partial(checker.run, self.verb)
