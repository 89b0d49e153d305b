"""The parts that a model cut a claim into, made whole sentences."""

import re
from collections.abc import Sequence

from dubito.check.questions.overlap import keys
from dubito.lexicon import LANGUAGES, lexicon
from dubito.text.names import names
from dubito.text.sentences import sentences
from dubito.text.statements import is_open
from dubito.text.words import stop_words

_ELISION = re.compile(r" ?[(\[]?(?:\.{3}|…)[)\]]?")
_FEWEST_KEYS = 2
_WHOLLY_QUOTED = re.compile(r'["“«]([^"“”«»]+)["”»]*\.?')


def whole_sentences(parts: Sequence[str], language: str) -> list[str]:
    """One statement for each sentence of the parts."""
    return _whole([said for part in parts for said in _statements(part, language)], language)


def _statements(part: str, language: str) -> list[str]:
    """The sentences that assert something. A quotation stays whole."""
    if quoted := _WHOLLY_QUOTED.fullmatch(part):
        part = quoted[1]
    if re.search(r"\w[,:]? (?:[\"“«]|[‘'](?!\d))", part):
        return [part]
    plain = " ".join(_ELISION.sub(lambda gap: _across(gap, language), part).split())
    found = (plain[span.start : span.end] for span in sentences(plain, language))
    if language in LANGUAGES:
        found = (re.sub(f"^{lexicon('questions', language)['linking']}", "", said) for said in found)
    return [
        said[0].upper() + said[1:]
        for said in found
        if len(keys(said, language)) >= _FEWEST_KEYS
        and not said.endswith(":")
        and not (said.endswith("?") and is_open(said, language))
    ]


def _across(gap: re.Match[str], language: str) -> str:
    """What stands for an elision: a full stop, if a new sentence opens after it."""
    word = gap.string[gap.end() :].lstrip().partition(" ")[0]
    opens = len(word) > 1 and word.istitle() and word.lower() in stop_words(language)
    return ". " if opens and gap.string[: gap.start()].rstrip()[-1:].isalnum() else " "


def _whole(statements: Sequence[str], language: str) -> list[str]:
    """A subordinate clause that the model cut off goes back to the statement that follows it."""
    opener = lexicon("questions", language)["subordinate"] if language in LANGUAGES else None
    joined: list[str] = []
    for said in statements:
        if opener and joined and re.match(opener, joined[-1]) and "," not in joined[-1]:
            named = any(name.start == 0 for name in names(said, language))
            joined[-1] = f"{joined[-1].rstrip('.')}, {said if named else said[0].lower() + said[1:]}"
        else:
            joined.append(said)
    return joined
