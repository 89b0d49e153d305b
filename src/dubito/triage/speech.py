"""The sentences of a speech or an article that are worth checking."""

from dubito.lexicon import LANGUAGES
from dubito.records import Span
from dubito.text.sentences import sentences
from dubito.triage.assertion import lack
from dubito.triage.reading import Sentence, read

_FEWEST_WORDS = 3
_GREETING_WORDS = 7
# Characters within which a verb belongs to the promise or the wish itself.
_NEAR = 10


def checkable_sentences(text: str, language: str) -> list[Span]:
    """Sentences that state a fact: no greetings, questions, headings, appeals or opinions."""
    return [
        span
        for span in sentences(text, language)
        if any(map(_is_checkable, read(text[span.start : span.end], language)))
    ]


def _is_checkable(sentence: Sentence) -> bool:
    if sentence.asks or sentence.length < _FEWEST_WORDS:
        return False
    if sentence.language not in LANGUAGES:
        return bool(sentence.quantities or sentence.periods or sentence.names)
    if lack(sentence):
        return False
    figures = any(found.unit != "ordinal" for found in sentence.quantities)
    if stance := sentence.find("subjective"):
        # "Rents rose 40%, and we must act" and "I think it fell by half" hold a fact. "We will hire 500" does not.
        if any(verb < stance.start() - _NEAR for verb in sentence.verbs):
            return figures or bool(sentence.names and sentence.part(0, stance.start()).find("record"))
        return figures and bool(sentence.part(stance.end(), len(sentence.text)).find("record"))
    if sentence.find("personal"):
        named = sentence.length > _GREETING_WORDS and sentence.names
        return bool(figures or named or sentence.find("record") or sentence.find("trend"))
    return True
