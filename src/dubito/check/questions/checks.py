"""What a model's questions must pass before anyone sees them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from dubito.check.questions.overlap import keys, share_within
from dubito.check.questions.sorting import Spotter, is_plainly_a_fact
from dubito.check.questions.wording import times
from dubito.lexicon import LANGUAGES, lexicon
from dubito.records import Claim, Question, Span
from dubito.text import social
from dubito.text.cues import cues_in
from dubito.text.language import detect
from dubito.text.names import names
from dubito.text.numbers.vocabulary import Vocabulary
from dubito.text.sentences import sentences
from dubito.text.statements import is_open
from dubito.text.words import fold, words

_FEWEST_WORDS, _MOST_WORDS = 3, 60
# Fewer words do not tell their language.
_TELLING_WORDS = 6
_LEADING_WORDS, _PLAIN_WORDS = 2, 16
# In characters.
_BEFORE_NAME, _AFTER_NAME = 20, 70
_KEPT_SHARE = 0.5
_ONE_CLAUSE = re.compile(r"[\w$€£](?:[\w %$€£-]|(?<=\d)[.,](?=\d)|(?<=\w)['’](?=\w))*\.?")
_QUOTED = re.compile(r"(?<=\w)[,:]? [\"“«‘'].*(?:[\"”»’']|$)")


def well_formed(text: str, language: str) -> bool:
    """Whether the text is one whole yes/no question that does not go round in circles."""
    said = words(text)
    if not text.rstrip("”»").endswith("?") or not _FEWEST_WORDS <= len(said) <= _MOST_WORDS or is_open(text, language):
        return False
    content = keys(text, language)
    runs = list(zip(content, content[1:], content[2:], content[3:], strict=False))
    return text.isprintable() and len(set(runs)) == len(runs) and not _stutters(text)


def is_filler(text: str, language: str) -> bool:
    """Whether a question is about the claim or its sources, and not about the world."""
    return language in LANGUAGES and bool(re.search(lexicon("questions", language)["filler"], text))


def _stutters(text: str) -> bool:
    return any(one == other and one.isalpha() for one, other in pairwise(words(text)))


def is_translated(text: str, claim: Claim) -> bool:
    """Whether a model wrote in another language than the claim's."""
    return len(words(text)) > _TELLING_WORDS and claim.language == detect(claim.text) != detect(text) in LANGUAGES


def strays(statement: str, claim: Claim) -> bool:
    """Whether a statement is a translation or, unlike the claim itself, stutters or is a quotation."""
    language = claim.language
    if is_translated(statement, claim):
        return True
    quoting = _QUOTED.search(statement) and cues_in(statement, language, "saying")
    invents = quoting and not (cues_in(claim.text, language, "saying") or _QUOTED.search(claim.text))
    return bool(invents) or (_stutters(statement) and not _stutters(claim.text))


def pointing(statement: str, language: str) -> str | None:
    """The first word that needs the speaker or the text around it to be understood. Those of a quotation may."""
    if language not in LANGUAGES:
        return None
    own, patterns = _QUOTED.sub("", statement), lexicon("questions", language)
    third = re.search(patterns["third_person"], own)
    # Further into a sentence, a pronoun mostly stands for something in that sentence.
    unnamed = (
        third
        and len(keys(own[: third.start()], language)) <= _LEADING_WORDS
        and not names(own[: third.start()], language)
    )
    found = third if unnamed else re.search(patterns["personal"], own)
    return found[0] if found else None


def bare_pointer(statement: str, language: str) -> re.Match[str] | None:
    """A "this" or an "it" that has no noun, in a statement that does not stand alone."""
    leaning = pointing(statement, language)
    found = re.search(lexicon("questions", language)["bare"], statement) if leaning else None
    return found if found and found[0] == leaning else None


def is_plain(claim: Claim) -> bool:
    """Whether a claim is one short clause that stands alone, which the model would only copy."""
    text, language = claim.text, claim.language
    if language not in LANGUAGES or not _ONE_CLAUSE.fullmatch(text) or len(words(text)) > _PLAIN_WORDS:
        return False
    joined = re.search(lexicon("questions", language)["joining"], text)
    leaning = pointing(text, language) or any(cues_in(text, language, key) for key in ("first_person", "saying"))
    return not (joined or leaning or times(claim))


def _has_the_speaker_say(text: str, claim: Claim) -> bool:
    surname = words(claim.speaker or "")[-1:]
    named = [found.span() for name in surname for found in re.finditer(rf"\b{re.escape(name)}", fold(text))]
    said = cues_in(text, claim.language, "saying")
    return any(
        start - _BEFORE_NAME <= cue.end and cue.start <= end + _AFTER_NAME for start, end in named for cue in said
    )


def reports_the_speaker(statement: str, claim: Claim) -> bool:
    """Whether a statement only has it that the speaker said so, when the claim is not about their own words."""
    text, language = claim.text, claim.language
    # A leading "Says" is how a fact-checker files a claim, so the first word does not count.
    own_words = cues_in(text, language, "first_person") and cues_in(text.partition(" ")[2], language, "saying")
    return _has_the_speaker_say(statement, claim) and not (own_words or _has_the_speaker_say(text, claim))


def cut_from(question: Question, claim: Claim) -> Span | None:
    """The sentence of the claim that a question's statement is a piece of, if the sentence says more."""
    start, language = question.span.start if question.span else 0, claim.language
    span = next((each for each in sentences(claim.text, language) if start < each.end), None)
    return span if span and share_within(claim.text[span.start : span.end], question.statement, language) < 1 else None


def dropped(claim: Claim, questions: Sequence[Question], spotter: Spotter) -> list[Span]:
    """The sentences of the claim that have a figure which no question keeps, or are plain facts and mostly left out."""
    asked, plain, language = " ".join(each.statement for each in questions), social.mask(claim.text), claim.language
    kept = Vocabulary(asked, language)

    def is_lost(said: str) -> bool:
        left_out = share_within(said, asked, language) < _KEPT_SHARE
        return bool(kept.new_figures(said)) or (left_out and is_plainly_a_fact(said, language, spotter))

    return [span for span in sentences(plain, language) if is_lost(plain[span.start : span.end])]
