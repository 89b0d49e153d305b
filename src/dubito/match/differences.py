"""Naming a difference, in the language of the new claim."""

from itertools import groupby

from dubito.lexicon import say
from dubito.match.similarity import coverage
from dubito.match.wording import Wording
from dubito.records import Difference
from dubito.text.words import WORD, stems


def difference(kind: str, here: Wording, mine: str, there: Wording, theirs: str, message: str = "") -> Difference:
    """`mine` are the new claim's words and `theirs` the checked claim's. Either may be empty."""
    key = message or ("both" if mine and theirs else "only_here" if mine else "only_there")
    text = say("match", here.language, key, here=mine, there=theirs)
    return Difference(kind=kind, text=text, here=here.locate(mine), there=there.locate(theirs))


def own_words(text: Wording, other: Wording) -> str:
    """The fullest stretch of `text` that has no content word of `other`. Across languages, words cannot tell."""
    if text.language != other.language:
        return ""
    found = [(word, stems(word[0], text.language)) for word in WORD.finditer(text.text)]
    stretches = []
    for shared, group in groupby(found, key=lambda each: bool(each[1] and coverage(each[1], other.stems))):
        run = list(group)
        if not shared and (content := [word for word, stemmed in run if stemmed]):
            stretches.append((len(content), text.text[run[0][0].start() : content[-1].end()]))
    return max(stretches, default=(0, ""))[1]
