"""Turning a social post into plain prose."""

import html
import unicodedata

import regex

_TRAILER = regex.compile(r"[—–][^—–\n]{0,80}\(@\w{1,30}\)\s{0,3}(?:\w{3,9} \d{1,2}, \d{4}|\d{1,2} \w{3,9} \d{4})?")
_URL = regex.compile(r"(?:https?://|\bwww\.|pic\.twitter\.com/|\b(?:t\.co|bit\.ly)/)\S+", regex.I)
_RETWEET = regex.compile(r"^\s*RT @\w+:?")
_EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}\ufe0f\u20e3]\u200d?")
_INVISIBLE = regex.compile(r"[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_ENTITY = regex.compile(r"&#?\w{2,8};")
_TAG = regex.compile(r"(?<!\w)[#@](\d*\p{L}\w*)|(?<=\p{L}|\d)#(\p{L}\w*)")
_JOINT = regex.compile(
    r"_+|(?<=\p{Ll})(?<!Ma?c)(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L}{3})(?=\d)|(?<=\d)(?=\p{Lu}\p{L}{2}|\p{Ll}{3})"
)
_STRETCHED = regex.compile(r"(?<!\p{L})\p{Latin}+")
_RUN = regex.compile(r"(\p{L})\1{2,}", regex.I)
_NOT_STRETCHED = regex.compile(r"[IVXLC]+|(\p{L})\1\1|\p{Lu}{3,4}")
_MARKS = regex.compile(r"[!?]{2,}(?:1{1,4}!+)?")
_GAP = regex.compile(r" (?=[,;:!?.](?: |$))")


def clean(text: str) -> str:
    """The text without links, emoji and embed trailers, its hashtags as words and its emphasis toned down."""
    plain = _ENTITY.sub(lambda found: html.unescape(found[0]), unicodedata.normalize("NFC", text))
    plain = _INVISIBLE.sub("", plain)
    for noise in (_TRAILER, _RETWEET, _URL, _EMOJI):
        plain = noise.sub(" ", plain)
    plain = _TAG.sub(_tag_as_words, plain)
    plain = _STRETCHED.sub(lambda found: _unstretch(found[0]), plain)
    plain = _MARKS.sub(lambda found: "?" if "?" in found[0] else "!", plain)
    return str(_GAP.sub("", " ".join(plain.split())))


def mask(text: str) -> str:
    """The text with links, emoji, embed trailers and hashtag signs blanked. Every character keeps its position."""
    for noise in (_TRAILER, _RETWEET, _URL, _EMOJI, _INVISIBLE):
        text = noise.sub(lambda found: " " * len(found[0]), text)
    return text.replace("#", " ")


def _tag_as_words(tag: regex.Match[str]) -> str:
    return str(_JOINT.sub(" ", tag[1]) if tag[1] else " " + _JOINT.sub(" ", tag[2]))


def _unstretch(word: str) -> str:
    """A vowel or a last letter held for emphasis comes down to one, a consonant inside the word to two."""
    if not _RUN.search(word) or _NOT_STRETCHED.fullmatch(word):
        return word
    return str(_RUN.sub(lambda run: run[0][: 1 if run.end() == len(word) or run[1].lower() in "aiu" else 2], word))
