"""Rewriting a claim by rule, as a headline or as a post."""

import re
from random import Random

from dubito.lexicon import LANGUAGES, lexicon
from dubito.text.names import names
from dubito.text.numbers.quantities import quantities
from dubito.text.social import clean
from dubito.text.words import fold, is_common, stop_words

_EDITORIAL = re.compile(r"\(min\. ?[-\d:.]+\)|[\[(](?:\.\.\.|…)[\])]|[«»“”\"]")
_WORD = re.compile(r"(?<![\w'’#@/.-])[^\W\d_]{4,}(?![\w'’/-])")
_EMOJI = "😮😱🤯👀🔥😳🚨👇"
_LINK_LETTERS = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ"


def news_like(claim: str, language: str, random: Random) -> str:
    """Without quotation marks, with synonyms, the date moved and a kicker. Other languages are only tidied."""
    text = _bare(claim)
    if language not in LANGUAGES:
        return text
    table = lexicon("challenge", language)
    text = _swap(text, table["news_words"], random)
    if (dated := re.match(table["opening_time"], text)) and not re.search("[,.;:?!]", dated[2]):
        text = f"{dated[2][0].upper()}{dated[2][1:]} {dated[1][0].lower()}{dated[1][1:]}"
    return _framed(text, table["news_frames"], random)


def social_like(claim: str, language: str, random: Random) -> str:
    """With shorthand, a typo, a shouted word, hashtags, emoji and perhaps a link."""
    text, tags = _bare(claim), []
    if language in LANGUAGES:
        table = lexicon("challenge", language)
        text = _roughen(_swap(text, table["social_words"], random), language, random)
        text += "" if text.endswith("?") else random.choice([".", "!", "!!!", "..."])
        text, tags = _framed(text, table["social_frames"], random), random.sample(table["tags"], random.randint(0, 2))
    link = "https://example.org/" + "".join(random.choices(_LINK_LETTERS, k=8))
    ending = [*tags, link] if random.random() < 0.3 else tags
    return " ".join([text, random.choice(_EMOJI) * random.randint(1, 3), *ending])


def _bare(claim: str) -> str:
    """No quotation marks, cuts or time stamps, and no final full stop unless it ends an abbreviation."""
    return re.sub(r"(?<!\.\w)\.$", "", clean(_EDITORIAL.sub("", claim)).rstrip("!")) or claim


def _swap(text: str, table: dict[str, str], random: Random) -> str:
    listed = "|".join(map(re.escape, sorted(table, key=len, reverse=True)))
    return re.sub(rf"\b(?:{listed})\b", lambda old: table[old[0]] if random.random() < 0.8 else old[0], text)


def _framed(text: str, frames: list[str], random: Random) -> str:
    fitting = [frame for frame in frames if frame.endswith("{}") or not text.endswith("?")]
    return random.choice(fitting).replace("{}", text)


def _roughen(text: str, language: str, random: Random) -> str:
    """Hashtags go on any content word. Typos and capitals spare names and numbers."""
    named = names(text, language)
    counted = {at for each in quantities(text, language) for at in range(each.start, each.end)}
    inside = {at for name in named for at in range(name.start + (" " not in name.text), name.end)}
    spared = counted | inside
    found = [
        word
        for word in _WORD.finditer(text)
        if fold(word[0]) not in stop_words(language) and word.start() not in spared
    ]
    edits = zip(random.sample(found, min(len(found), 4)), ("tag", "typo", "shout", "tag"), strict=False)
    for word, edit in sorted(edits, key=lambda pair: -pair[0].start()):
        changed = "#" + word[0]
        if edit != "tag" and word[0].islower():
            changed = _typo(word[0], language, random) if edit == "typo" else word[0].upper()
        text = text[: word.start()] + changed + text[word.end() :]
    return text


def _typo(word: str, language: str, random: Random) -> str:
    """Two inner letters of a long word change places, unless that spells another word."""
    if len(word) < 7:
        return word
    at = random.randrange(2, len(word) - 2)
    slipped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    return word if is_common(fold(slipped), language) else slipped
