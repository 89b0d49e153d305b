"""A sentence that leans on the text around it, rewritten to stand alone. Code checks that nothing was added or lost."""

import re

from dubito.check.questions.overlap import keys, share_within
from dubito.check.questions.wording import known_text
from dubito.errors import ReplyError
from dubito.lexicon import LANGUAGES, lexicon
from dubito.models.language import LanguageModel, Prompt
from dubito.records import Claim
from dubito.text.cues import cues_in
from dubito.text.language import language_name
from dubito.text.names import names
from dubito.text.numbers.vocabulary import Vocabulary
from dubito.text.sentences import sentences
from dubito.text.words import fold, word_set, words

# "The sale of", "the country": what it takes to name the thing that a pronoun stood for.
_NEW_WORDS = 2
# What a second pronoun stood for.
_OTHER_WORDS = 4
_KEPT_SHARE = 0.7
# In words. Code puts no longer a phrase in a pronoun's place.
_NOUN_PHRASE = 7
_LONGEST = 400
_LEADING_WORDS = 2
# In characters.
_BEFORE_NAME, _AFTER_NAME = 20, 70
_QUOTED = re.compile(r"(?<=\w)[,:]? [\"“«‘'].*(?:[\"”»’']|$)")


def standing_alone(model: LanguageModel, sentence: str, around: str, claim: Claim) -> str:
    """The sentence as it is, if no word of it points elsewhere or the model's version fails a check.

    `claim` gives the speaker and the language. Unless it is told which word to explain, the model copies the sentence.
    """
    if len(sentence) > _LONGEST or not (word := _pointing(sentence, claim.language)):
        return sentence
    # For "we" the model names the speaker if it is shown one, and else makes a group up.
    listed = lexicon("questions", claim.language)
    group = re.fullmatch(listed["group"], word)
    speaker = None if group else claim.speaker
    given = {"Speaker": speaker and speaker[:100], "Text": around, "Sentence": sentence, "Word": word}
    try:
        reply = model.ask(Prompt.load(__package__, "alone"), given | {"Language": language_name(claim.language)})
    except ReplyError:
        return sentence
    means, versions = reply["means"].strip(), [" ".join(reply["alone"].split())]
    if group and share_within(means, f"{around} {listed['nation']}", claim.language) < 1:
        return sentence
    if word.lower() in word_set("questions", claim.language, "subjects"):
        versions.append(re.sub(rf"\b{word}\b", lambda _: means, sentence, count=1))
    elif (bare := _bare_pointer(sentence, claim.language)) and bare.start() and len(means.split()) <= _NOUN_PHRASE:
        versions.append(sentence[: bare.start()] + (means or word) + sentence[bare.end() :])
    faithful = [each for each in versions if _is_faithful(each, sentence, means, around, claim)]
    return next((each for each in faithful if _pointing(each, claim.language) != word), sentence)


def _is_faithful(written: str, sentence: str, means: str, around: str, claim: Claim) -> bool:
    language, known = claim.language, f"{known_text(claim)} {around} {sentence}"
    if Vocabulary(known, language).invented(written) or Vocabulary(written, language).invented(sentence):
        return False
    # Nor may it take in another claim of the text.
    if Vocabulary(f"{sentence} {means}", language).new_figures(written):
        return False
    own, old = set(keys(written, language)), set(keys(sentence, language))
    return (
        len(own - set(keys(known, language))) <= _NEW_WORDS
        and len(own - old - set(keys(means, language))) <= _OTHER_WORDS
        and len(own & old) >= _KEPT_SHARE * len(old)
        and len(cues_in(written, language, "negations")) == len(cues_in(sentence, language, "negations"))
        and len(sentences(written, language)) == 1
        and not _reports_the_speaker(written, claim)
    )


def _pointing(statement: str, language: str) -> str | None:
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


def _bare_pointer(statement: str, language: str) -> re.Match[str] | None:
    """A "this" or an "it" that has no noun, in a statement that does not stand alone."""
    leaning = _pointing(statement, language)
    found = re.search(lexicon("questions", language)["bare"], statement) if leaning else None
    return found if found and found[0] == leaning else None


def _has_the_speaker_say(text: str, claim: Claim) -> bool:
    surname = words(claim.speaker or "")[-1:]
    named = [found.span() for name in surname for found in re.finditer(rf"\b{re.escape(name)}", fold(text))]
    said = cues_in(text, claim.language, "saying")
    return any(
        start - _BEFORE_NAME <= cue.end and cue.start <= end + _AFTER_NAME for start, end in named for cue in said
    )


def _reports_the_speaker(statement: str, claim: Claim) -> bool:
    """Whether a statement only has it that the speaker said so, when the claim is not about their own words."""
    text, language = claim.text, claim.language
    # A leading "Says" is how a fact-checker files a claim, so the first word does not count.
    own_words = cues_in(text, language, "first_person") and cues_in(text.partition(" ")[2], language, "saying")
    return _has_the_speaker_say(statement, claim) and not (own_words or _has_the_speaker_say(text, claim))
