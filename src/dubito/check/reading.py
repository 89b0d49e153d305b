"""One reading of a brief. The claim and each question are short continuations of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from dubito.check.decision import CONCLUSIONS, FOLDED, Chances, VerdictDecision
from dubito.check.figures import workings
from dubito.check.signals import UNRELATED, Signals, signals
from dubito.errors import InputError
from dubito.models import Models
from dubito.models.language import LanguageModel, Prompt, Replied
from dubito.models.language.adapter import Adapter
from dubito.models.language.model import Request
from dubito.models.language.prompt import Given
from dubito.models.linear import load_fitted, sigmoid
from dubito.models.protocols import Floats
from dubito.models.runtime import softmax
from dubito.records import Claim
from dubito.records.results import Conclusion
from dubito.text.language import language_name
from dubito.text.numbers.statement import Statement
from dubito.text.passages import Passage, attributed

WORDS: dict[Conclusion, str] = {
    "supported": "true",
    "refuted": "false",
    "misleading": "misleading",
    "partly-supported": "half-true",
    "conflicting": "conflicting",
    "alleged": "alleged",
    "not-enough-evidence": "unknown",
}
FIRST_LINE = 1
"""Where the brief's first line stands in a request, after its heading."""

_LEAST_CHANCE = 1e-4
# A second line is quoted from this chance that it decides. A mixed finding has two sides to show.
_ALSO_DECIDING, _OTHER_SIDE = 0.25, 0.05
_SHIPPED = Path(__file__).with_name("reading_adapter")


@dataclass(frozen=True)
class Seen:
    """All that the decision takes.

    `taught` has the adapter's logit for each conclusion, and `pointed` its chance that each line of the brief is the
    one that decides. `cited` is None unless the model gave a judgement of its own.
    """

    signals: Signals
    state: Floats
    cited: list[Passage] | None = None
    taught: Floats | None = None
    pointed: Floats | None = None


@dataclass(frozen=True)
class Reading:
    """What a brief comes to for the statement `claim.text`."""

    claim: Claim
    brief: Sequence[Passage]
    seen: Seen
    chances: Chances

    def deciding(self, conclusion: Conclusion) -> list[Passage]:
        """The lines that can be quoted for a conclusion, best first."""
        if self.seen.cited is not None:
            return self.seen.cited
        lines = [line for line in self.seen.signals.lines if line.relevance > UNRELATED]
        if lines and (pointed := self.seen.pointed) is not None:
            least = _OTHER_SIDE if FOLDED[conclusion] == "misleading" or conclusion == "conflicting" else _ALSO_DECIDING
            first, *others = np.argsort(-pointed)[:2]
            return [self.brief[first], *(self.brief[at] for at in others if pointed[at] >= least)]
        if conclusion not in ("supported", "refuted"):
            return [line.passage for line in lines]
        sided = {
            line.passage: (line.support if conclusion == "supported" else line.refute) * (1 - line.hearsay / 2)
            + sigmoid(line.relevance / 2) / 2
            for line in lines
        }
        return sorted(sided, key=lambda passage: -sided[passage])[:1]


class Reader:
    """With no `model`, as in the quick profile, the decision has the other signals alone. `own` is a desk's weights."""

    def __init__(self, models: Models, model: LanguageModel | None, own: Path | None) -> None:
        self.models, self.model, self._own = models, model, own

    @cached_property
    def decision(self) -> VerdictDecision | None:
        """None for a language model that no decision is fitted on. Its own judgement stands then."""
        wanted, name = (self.model.fingerprint, "careful") if self.model else (None, "quick")
        if self._own and (own := load_fitted(VerdictDecision, __package__, "verdicts", self._own)).model == wanted:
            return own
        if self._own and self.model and own.model:
            raise InputError(f"{self._own} is fitted on another language model. Refit it with `dubito train verdicts`.")
        shipped = load_fitted(VerdictDecision, __package__, f"decision-{name}", None)
        return shipped if shipped.model == wanted else None

    @cached_property
    def adapter(self) -> Adapter | None:
        """None unless the language model is the one that was taught to read."""
        shipped = Adapter(_SHIPPED)
        return shipped if self.model and self.model.fingerprint == shipped.model else None

    def read(self, claim: Claim, brief: Sequence[Passage], trusted: Sequence[Passage] = ()) -> Reading:
        """The brief must have a line. Where its `trusted` lines settle the statement, the others do not count."""
        if 0 < len(trusted) < len(brief):
            theirs = self.read(claim, trusted)
            if max(theirs.chances["supported"], theirs.chances["refuted"]) > 1 / 2:
                return theirs
        seen = self.see(claim, brief, by_state=self.decision is not None)
        if self.decision:
            return Reading(claim, brief, seen, self.decision.chances(seen.signals.features, seen.state, seen.taught))
        return Reading(claim, brief, seen, dict(zip(CONCLUSIONS, softmax(seen.state[None])[0].tolist(), strict=True)))

    def see(self, claim: Claim, brief: Sequence[Passage], *, by_state: bool, taught: bool = True) -> Seen:
        """A model that cannot be looked into is asked for its finding, and its log chances stand for its state."""
        found = signals(Statement(claim.text, claim.language, claim.date), claim.speaker, brief, self.models)
        seen = Seen(found, np.zeros(0, np.float32))
        if self.model is None:
            return seen
        if by_state and self.model.is_open:
            given = _given(claim, brief)
            if taught and self.adapter:
                scores, lines = self.model.scores(_prompt(), given, self.adapter)
                seen = replace(seen, taught=scores, pointed=softmax(lines[None, FIRST_LINE:][:, : len(brief)])[0])
            return replace(seen, state=self.model.state(_prompt(), given, _task("state")))
        reply, cited = self._citing(_given(claim, brief), brief, _task("judge"), "finding")
        chances = [max(reply.chances["finding"][WORDS[each]], _LEAST_CHANCE) for each in CONCLUSIONS]
        return Seen(found, np.log(chances, dtype=np.float32), cited)

    def explain(self, reading: Reading, conclusion: Conclusion, cited: Sequence[Passage]) -> str | None:
        """The language model's sentence on what the cited lines show, unchecked.

        A model that has only been looked into is shown those lines alone. That is quicker than taking the whole brief
        through the layers that write.
        """
        if self.model is None:
            return None
        shown = reading.brief if reading.seen.cited is not None else [each for each in reading.brief if each in cited]
        numbers = " and ".join(f"[{shown.index(each) + 1}]" for each in cited)
        task = _task(
            "reason", finding=WORDS[conclusion], numbers=numbers, language=language_name(reading.claim.language)
        )
        given = {**_given(reading.claim, reading.brief), "Sources": attributed(shown)}
        reply = self.model.ask(_prompt(), given, _only("fact"), task=task)
        return str(reply["fact"])

    def answer(self, question: str, brief: Sequence[Passage]) -> tuple[str, list[Passage]]:
        """The words that the language model takes to answer a who or a how much, unchecked, and their lines."""
        given = {"Sources": attributed(brief), "Question": question}
        reply, cited = self._citing(given, brief, _task("answer"), "words")
        return reply["words"], cited

    def _citing(self, given: Given, brief: Sequence[Passage], task: str, field: str) -> tuple[Replied, list[Passage]]:
        assert self.model
        numbers = {"items": {"type": "integer", "minimum": 1, "maximum": len(brief)}}
        reply = self.model.ask(_prompt(), given, _only(field) | {"sentences": numbers}, task=task)
        return reply, [brief[number - 1] for number in dict.fromkeys(reply["sentences"])]


def request(claim: Claim, brief: Sequence[Passage]) -> Request:
    """What the adapter scores."""
    return Request.of(_prompt(), _given(claim, brief))


def _prompt() -> Prompt:
    return Prompt.load(__package__, "reading")


def _task(name: str, **said: str) -> str:
    return _prompt().tasks[name].format(**said)


def _only(field: str) -> dict[str, Any]:
    return dict.fromkeys(_prompt().fields.keys() - {field})


def _given(claim: Claim, brief: Sequence[Passage]) -> Given:
    """The sources come first, so that all requests on one brief share their opening."""
    return {
        "Sources": attributed(brief),
        "Arithmetic": " ".join(workings(Statement(claim.text, claim.language, claim.date), brief)),
        "Said": ", ".join(str(fact) for fact in (claim.speaker, claim.date) if fact),
        "Claim": claim.text,
    }
