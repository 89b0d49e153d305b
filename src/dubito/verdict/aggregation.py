"""One of six labels from the answers, or an abstention."""

from collections.abc import Sequence

from dubito.lexicon import lexicon, say
from dubito.models import Models
from dubito.records import Claim, Label, Method, Question, Verdict
from dubito.verdict.paper import share_of_yeses
from dubito.verdict.parts import Part, deciding, unchecked
from dubito.verdict.reasons import account, look_for
from dubito.verdict.weights import weigh

_SURE, _SURE_IF_SIMPLE = 0.88, 0.75
# A claim of one part and so few characters is true or false, not "mostly".
_SIMPLE = 80
_MOSTLY = 0.7
_UNCHECKED = 0.4
_WORDS_NAMED = 8


def aggregate(claim: Claim, questions: Sequence[Question], models: Models, method: Method = "default") -> Verdict:
    """The verdict that the answers allow. Evidence alone never gives pants-on-fire, which judges the speaker."""
    language = claim.language
    if not questions:
        return Verdict(reason=say("verdict", language, "no_questions"))
    if all(question.answer == "unknown" for question in questions):
        cause = "unanswered" if any(question.evidence for question in questions) else "no_evidence"
        return _abstain(say("verdict", language, cause), [Part(question) for question in questions], language)
    if method == "paper":
        return share_of_yeses(questions, language)

    parts = [Part(question) for question in weigh(claim, questions, models)]
    counted = deciding(parts)
    if not _settled(counted):
        return _abstain(say("verdict", language, "unanswered"), parts, language)
    left_out, missing = unchecked(claim, parts, models)
    label = _label(counted, complete=not missing, short=len(claim.text) <= _SIMPLE)
    if label.step > Label.HALF_TRUE.step and left_out > _UNCHECKED:
        return _abstain(say("verdict", language, "uncovered", words=", ".join(missing[:_WORDS_NAMED])), parts, language)
    reason = " ".join([lexicon("verdict", language)["labels"][label], *account(parts, language)])
    return Verdict(label=label, basis="evidence", confidence=round(_confidence(counted), 3), reason=reason)


def _abstain(cause: str, parts: Sequence[Part], language: str) -> Verdict:
    known = [part for part in parts if part.state != "open"]
    return Verdict(reason=" ".join([cause, *account(known, language), *look_for(parts, language)]))


def _mass(parts: Sequence[Part], state: str) -> float:
    return sum(part.size for part in parts if part.state == state)


def _settled(parts: Sequence[Part]) -> bool:
    """One failed part is enough to mark a claim down. To pass, more of it must hold than is open."""
    central = [part for part in parts if part.central]
    return bool(_mass(central, "fails")) or _mass(central, "holds") > _mass(central, "open")


def _label(parts: Sequence[Part], complete: bool, short: bool) -> Label:
    central = [part for part in parts if part.central]
    holds, fails, unknown = _mass(parts, "holds"), _mass(parts, "fails"), _mass(central, "open")
    simple = short and len(central) == 1
    surest = max(part.question.confidence for part in central if part.state != "open")
    sure = surest >= (_SURE_IF_SIMPLE if simple else _SURE)
    if not _mass(central, "holds"):
        return Label.FALSE if sure and fails > unknown else Label.MOSTLY_FALSE
    if not fails:
        return Label.TRUE if sure and complete and not unknown else Label.MOSTLY_TRUE
    share = holds / (holds + fails)
    return Label.MOSTLY_TRUE if share >= _MOSTLY else Label.HALF_TRUE if share > 1 - _MOSTLY else Label.MOSTLY_FALSE


def _confidence(parts: Sequence[Part]) -> float:
    """The mean confidence of the central parts, an open one counting as a coin toss."""
    central = [part for part in parts if part.central]
    sure = sum(part.size * (0.5 if part.state == "open" else part.question.confidence) for part in central)
    return sure / sum(part.size for part in central)
