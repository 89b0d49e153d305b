"""The only three things that can take a verdict away from the decision."""

from typing import Literal

from dubito.check.reading import Reading
from dubito.check.wording import traits
from dubito.models.protocols import Embedder
from dubito.records.results import Conclusion
from dubito.text.names import names

Veto = Literal["arithmetic", "unquotable", "allegation"]

_ALIGNED = 0.7
# Low, because a claim must also look alleged. Five in six of the teaching cases' accusations pass it.
_HARMFUL = 0.2
# For a claim that harms a person, this chance that it is only alleged is too much.
_ALLEGED = 0.1
_PASSED_ON = 0.8


def veto(reading: Reading, conclusion: Conclusion, embedder: Embedder) -> Veto | None:
    """Why a conclusion that gives a label may not stand."""
    if not reading.deciding(conclusion):
        return "unquotable"
    if conclusion in ("supported", "misleading") and _figures_fail(reading):
        return "arithmetic"
    if conclusion != "refuted" and _is_only_alleged(reading, embedder) and _harms(reading, embedder):
        return "allegation"
    return None


def _figures_fail(reading: Reading) -> bool:
    """The sources' figures for the very thing contradict the claimed one, and none of them bears it out."""
    found = reading.seen.signals
    outcomes = {found.ratio, *(line.figure for line in found.lines if line.aligned > _ALIGNED)}
    return "fails" in outcomes and "holds" not in outcomes


def _is_only_alleged(reading: Reading, embedder: Embedder) -> bool:
    """A model's own judgement may come with no chances, so the lines that it cites are asked too."""
    cited = [each.premise for each in reading.seen.cited or []]
    passed_on = bool(cited) and min(traits().hearsay.chances(cited, embedder)) > _PASSED_ON
    return passed_on or reading.chances["alleged"] > _ALLEGED


def _harms(reading: Reading, embedder: Embedder) -> bool:
    text, language = reading.claim.text, reading.claim.language
    return bool(names(text, language)) and traits().harm.chances([text], embedder)[0] > _HARMFUL
