"""Where the small models are unsure, the language model says whether two claims stand and fall together."""

from dubito.errors import ReplyError
from dubito.match.relation import Comparison
from dubito.match.wording import Wording
from dubito.models.language import LanguageModel, Prompt
from dubito.records import Difference
from dubito.text.language import language_name
from dubito.text.numbers.vocabulary import Vocabulary

# Below this the gate is not unsure: it is against.
_UNSURE_FROM = 0.1
_SURE = 0.5
_SUREST = 0.9
_CHARACTERS = 400


def is_unsure(judgement: Comparison, threshold: float) -> bool:
    """Only a pair in which code found no difference reaches the gate, so a figure, date or name is never overruled."""
    return (
        judgement.relation == "same"
        and judgement.features is not None
        and _UNSURE_FROM <= judgement.confidence < threshold
    )


def second_look(
    model: LanguageModel, claim: Wording, checked: Wording, first: Comparison, threshold: float
) -> Comparison:
    """The same claim if the model says so. Otherwise the first judgement, with what the model says differs."""
    texts = {"Checked": checked.text[:_CHARACTERS], "New": claim.text[:_CHARACTERS]}
    try:
        reply = model.ask(Prompt.load(__package__, "sameness"), texts | {"Language": language_name(claim.language)})
    except ReplyError:
        return first
    chance = reply.chances["relation"]["same"]
    if chance >= _SURE:
        return Comparison("same", max(threshold, min(chance, _SUREST)))
    told = Vocabulary(" ".join(texts.values()), claim.language).vetted(reply["difference"], list(texts.values()))
    differences = [Difference(kind="meaning", text=told.rstrip("."))] if told and chance < _UNSURE_FROM else []
    return Comparison("same", min(first.confidence, chance), differences)
