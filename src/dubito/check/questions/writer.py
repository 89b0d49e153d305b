"""Questions from the language model, which writes the whole list in one call."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from dubito.check.questions.examples import Example
from dubito.check.questions.plain import PlainWriter
from dubito.check.questions.protocol import Context
from dubito.check.questions.weights import with_its_side
from dubito.check.questions.wording import from_text, known_text, month, times
from dubito.errors import InputError, ReplyError
from dubito.lexicon import LANGUAGES, say
from dubito.models import Models
from dubito.models.language import Demonstration, Prompt
from dubito.models.language.adapter import Adapter
from dubito.models.language.prompt import fenced
from dubito.records import Claim, Kind, Question
from dubito.records.questions import IMPLIED
from dubito.settings.questions import QuestionSettings
from dubito.text import social
from dubito.text.language import language_name
from dubito.text.numbers.vocabulary import Vocabulary
from dubito.text.statements import negate
from dubito.text.words import words

SHIPPED = Path(__file__).parent

_CLAIM_CHARACTERS, _SPEAKER_CHARACTERS = 1200, 100
_MOST, _FOLLOW_UPS = 6, 2
_DEMONSTRATIONS, _NEAR_ENOUGH = 2, 0.5
_OPENINGS: dict[str, tuple[Kind, float]] = {
    "Literal": ("literal", 1.0),
    "For": ("implied", IMPLIED),
    "Against": ("implied", -IMPLIED),
}
# A model that opens a quotation with JSON's own mark would end its item there. A server cannot be held to this.
_ASKING = {"type": "string", "pattern": r"^[^\]}]*[?？؟][^\]}]*$"}
_ITEM = re.compile(rf"(?:(?:\w+, )?({'|'.join(_OPENINGS)}): *)?(.+[?？؟][”»]?) *(.*)")


class ModelWriter:
    """`examples` are the lists that a desk has corrected. Those nearest a claim are shown to the model with it."""

    def __init__(self, models: Models, settings: QuestionSettings, examples: Callable[[], Sequence[Example]]) -> None:
        self._models, self._model, self._settings, self._examples = models, models.language, settings, examples

    @cached_property
    def adapter(self) -> Adapter | None:
        """A desk's own or the shipped one. None for a model that has not been taught."""
        adapter = Adapter(self._settings.adapter or SHIPPED)
        if adapter.model == self._model.fingerprint:
            return adapter
        if self._settings.adapter:
            raise InputError(f"{adapter.path} is taught on another language model. Run `dubito train questions` again.")
        return None

    def first(self, claim: Claim, context: Context) -> list[Question]:
        """If no literal question is left, the claim's own sentences stand in."""
        written = self._written(claim, context(), claim.count)
        if not any(each.kind == "literal" for each in written):
            written = [*PlainWriter().first(claim, context), *written]
        return [each for each in written if self._settings.implied or each.kind == "literal"][: claim.count]

    def more(self, claim: Claim, asked: Sequence[Question], context: Context) -> list[Question]:
        """The implied questions of a longer list, written beside what the search has found since."""
        written = self._written(claim, context(), len(asked) + _FOLLOW_UPS) if not claim.count else []
        taken = [words(each.text) for each in asked]
        return [each for each in written if each.kind == "implied" and words(each.text) not in taken][:_FOLLOW_UPS]

    def warning(self, claim: Claim) -> str | None:
        """Says so if Dubito is not measured in the claim's language."""
        return None if claim.language in LANGUAGES else say("questions", "en", "untested", language=claim.language)

    def _written(self, claim: Claim, passages: Sequence[str], count: int | None) -> list[Question]:
        """Those that invent a name or a figure are left out."""
        length = {"minItems": count or 1, "maxItems": count or _MOST}
        shape = {"questions": length | {"items": _ASKING} if self.adapter else length}
        asking = prompt(taught=self.adapter is not None)
        try:
            reply = self._model.ask(asking, given(claim, passages), shape, self._nearest(claim), adapter=self.adapter)
        except ReplyError:
            if not self.adapter:
                raise
            return []  # The taught model can run on without end, and its user has nothing to mend.
        known = Vocabulary(" . ".join([known_text(claim), *passages]), claim.language)
        read = [question for item in reply["questions"] if (question := _question(item, claim, known))]
        first: dict[str, Question] = {}
        for each in read:
            if not known.invented(each.text):
                first.setdefault(each.text, each)
        return [with_its_side(claim, each, self._models) for each in first.values()]

    def _nearest(self, claim: Claim) -> list[Demonstration]:
        if not (examples := self._examples()):
            return []
        own, *others = self._models.embedder.embed([claim.text, *(example.claim.text for example in examples)])
        cosines = np.array(others) @ own
        near = [examples[at] for at in np.argsort(cosines)[-_DEMONSTRATIONS:] if cosines[at] >= _NEAR_ENOUGH]
        return [demonstration(each) for each in near]


def prompt(*, taught: bool) -> Prompt:
    """A model that has been taught needs no demonstrations."""
    plain = Prompt.load(__package__, "asking")
    return plain.model_copy(update={"demonstrations": []}) if taught else plain


def given(claim: Claim, passages: Sequence[str]) -> dict[str, str | list[str] | None]:
    """What the model is shown."""
    return {
        "Sources": list(passages),
        "Speaker": claim.speaker and claim.speaker[:_SPEAKER_CHARACTERS],
        "Date": "; ".join(filter(None, [month(claim), *times(claim)])),
        "Claim": social.clean(claim.text)[:_CLAIM_CHARACTERS],
        "Language": language_name(claim.language),
    }


def demonstration(example: Example) -> Demonstration:
    """An example as the model is shown it, or taught it."""
    questions = sorted(example.records(), key=lambda each: each.kind != "literal")
    items = [_item(each, example.claim.language, example.moves.get(each.text, "Other")) for each in questions]
    return Demonstration(given=given(example.claim, example.evidence), reply={"questions": items})


def _item(question: Question, language: str, move: str) -> str:
    """The move comes first, so that the model has chosen it before it words the question.

    A desk does not record which way a yes cuts. Most implied questions look for the catch.
    """
    side = "For" if (question.weight or 0) > 0 else "Against"
    opening = "Literal" if question.kind == "literal" else f"{move}, {side}"
    # Other languages ask by their mark alone, or are not known well enough to teach.
    return fenced(f"{opening}: {question.text} {question.statement if language == 'en' else ''}")


def _question(item: str, claim: Claim, known: Vocabulary) -> Question | None:
    """Code makes the statement where the model wrote none, or miscopied a name or a figure into it."""
    if not (found := _ITEM.fullmatch(" ".join(item.split()))) or not words(found[2]):
        return None
    opening, text, statement = found.groups()
    kind, weight = _OPENINGS.get(opening, (None, None))
    question = from_text(claim, text, kind)
    if not question.statement:
        return question
    if words(statement) and words(statement) != words(question.statement) and not known.invented(statement):
        question = question.model_copy(update={"statement": statement, "negation": negate(statement, claim.language)})
    return question.model_copy(update={"weight": weight})
