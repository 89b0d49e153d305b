"""Naming a difference, in the language of the new claim."""

from dubito.lexicon import say
from dubito.match.wording import Wording
from dubito.records import Difference


def difference(kind: str, here: Wording, mine: str, there: Wording, theirs: str, message: str = "") -> Difference:
    """`mine` are the new claim's words and `theirs` the checked claim's. Either may be empty."""
    key = message or ("both" if mine and theirs else "only_here" if mine else "only_there")
    text = say("match", here.language, key, here=mine, there=theirs)
    return Difference(kind=kind, text=text, here=here.locate(mine), there=there.locate(theirs))
