"""A sentence that leans on the text around it, rewritten to stand alone. Code checks that nothing was added or lost."""

from dubito.errors import ReplyError
from dubito.models.language import LanguageModel, Prompt
from dubito.numbers.vocabulary import Vocabulary
from dubito.questions.checks import leans, reports_the_speaker
from dubito.questions.overlap import keys
from dubito.questions.wording import known_text
from dubito.records import Ambiguity, Category, Claim
from dubito.text.cues import cues_in
from dubito.text.language import language_name
from dubito.text.sentences import sentences

# "The sale of", "the country": what it takes to name the thing that a pronoun stood for.
_NEW_WORDS = 2
_KEPT_SHARE = 0.7
_LONGEST = 400


def is_leaning(claim: Claim, ambiguity: Ambiguity) -> bool:
    """Whether a claim needs the words before it. One that is long, or has several sentences, is left as it is."""
    single = len(claim.text) <= _LONGEST and len(sentences(claim.text, claim.language)) == 1
    return single and (leans(claim.text, claim.language) or ambiguity.category is Category.LACK_OF_CONTEXT)


def standing_alone(model: LanguageModel, sentence: str, around: str, claim: Claim) -> str:
    """The sentence as it is, if the model's version fails a check. `claim` gives the speaker and the language."""
    given = {"Speaker": claim.speaker and claim.speaker[:100], "Text": around, "Sentence": sentence}
    try:
        reply = model.ask(Prompt.load(__package__, "alone"), given | {"Language": language_name(claim.language)})
    except ReplyError:
        return sentence
    written = " ".join(reply["alone"].split())
    return written if _is_faithful(written, sentence, around, claim) else sentence


def _is_faithful(written: str, sentence: str, around: str, claim: Claim) -> bool:
    language, known = claim.language, f"{known_text(claim)} {around} {sentence}"
    if Vocabulary(known, language).invented(written) or Vocabulary(written, language).invented(sentence):
        return False
    own, old = set(keys(written, language)), set(keys(sentence, language))
    return (
        len(own - set(keys(known, language))) <= _NEW_WORDS
        and len(own & old) >= _KEPT_SHARE * len(old)
        and len(cues_in(written, language, "negations")) == len(cues_in(sentence, language, "negations"))
        and len(sentences(written, language)) == 1
        and not reports_the_speaker(written, claim)
    )
