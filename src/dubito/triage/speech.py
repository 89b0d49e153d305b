"""The sentences of a speech or an article that are worth checking."""

from dubito.lexicon import LANGUAGES
from dubito.records import Span
from dubito.text.sentences import sentences
from dubito.triage.assertion import lack
from dubito.triage.reading import Sentence, read

_FEWEST_WORDS = 3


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
        return bool(sentence.quantities or sentence.periods or sentence.names[1:])
    return lack(sentence) is None
