"""The labels of a table that a statement names, in either language."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dubito.models.protocols import Embedder
from dubito.records.tables import Table
from dubito.tables.answering.wording import Stretch, Wording, neutral, terms
from dubito.tables.arithmetic.series import is_total
from dubito.tables.arithmetic.units import has_cue
from dubito.tables.reading.marks import bare
from dubito.text.names import names
from dubito.text.words import fold, words

# Longer lists are of names, which are matched as they are spelt.
FEW_LABELS = 200
# Words as near as this are translations. Imports and exports, or doctors and nurses, stay well below it.
_SAME_WORD = 0.93
_MOST_WORDS = 400
# The lengths of a word that may be an abbreviation.
_SHORTENED = range(3, 21)


class Mention(NamedTuple):
    """A label that the statement has, `whole` or by its leading word. It is `named` if it is a proper name there."""

    start: int
    label: int
    stretches: tuple[Stretch, ...]
    named: bool
    whole: bool = True


def label_terms(label: str, language: str) -> set[str]:
    """The words of a label that a statement must have."""
    found = {term for term, _, _ in terms(bare(label), language)}
    return found - neutral(language) or found


def translations(said: Wording, table: Table, embedder: Embedder) -> tuple[tuple[str, str], ...]:
    """For each word of the statement that the table lacks, the table's word for it."""
    listed = (each.labels for each in table.dimensions if len(each.labels) <= FEW_LABELS and not each.countries)
    texts = [table.name, *(label for labels in listed for label in labels)]
    its = {term: text[start:end].lower() for text in texts for term, start, end in terms(text, said.language)}
    own = {term: word.lower() for term, word in said.subject.items() if term not in its and term.isalpha()}
    known = [term for term in its if term.isalpha()][:_MOST_WORDS]
    if not (own and known):
        return ()
    cosines = embedder.embed(list(own.values())) @ embedder.embed([its[term] for term in known]).T
    return tuple((term, known[row.argmax()]) for term, row in zip(own, cosines, strict=True) if row.max() >= _SAME_WORD)


def abbreviated(label: str, said: Wording) -> set[tuple[str, int, int]]:
    """The statement's terms that a heading shortens or runs together, as "tbilrate" does "Treasury bill rate"."""

    def spelt(word: str, at: int) -> int | None:
        """Where the terms end whose beginnings make up the word."""
        if not word or at == len(said.terms):
            return None if word else at
        term, start, end = said.terms[at]
        spellings = fold(said.text[start:end]), term.lstrip("=")
        cuts = (cut for cut in range(len(word), 0, -1) if any(each.startswith(word[:cut]) for each in spellings))
        return next(filter(None, (spelt(word[cut:], at + 1) for cut in cuts)), None)

    found = set[tuple[str, int, int]]()
    for word in (each for each in words(bare(label)) if len(each) in _SHORTENED):
        runs = (said.terms[at:end] for at in range(len(said.terms)) if (end := spelt(word, at)))
        found.update(next(runs, ()))
    return found


def mentions(labels: Sequence[str], countries: Sequence[str], said: Wording) -> list[Mention]:
    """In order. "York" is not mentioned by "New York", if that is a label too."""
    keys = {name.key: (name.start, name.end) for name in said.names}
    found = [Mention(keys[key][0], at, (keys[key],), True) for at, key in enumerate(countries) if key in keys]
    # Stemming a hundred thousand labels is slow, so they must first share the start of a word.
    starts = re.compile("|".join(re.escape(word[:4]) for word in words(said.text) if len(word) > 1) or "$^")
    for at, label in enumerate(labels):
        if countries and countries[at] in keys:
            continue
        if (countries or len(labels) <= FEW_LABELS) and is_total(label):
            found += [Mention(own[0], at, (own,), True) for own in _aggregate(label, said)]
        elif len(labels) <= FEW_LABELS or starts.match(fold(label)):
            found += _spelt(label, at, said)
    covered = [{at for start, end in each.stretches for at in range(start, end)} for each in found]
    return sorted(each for each, own in zip(found, covered, strict=True) if not any(own < its for its in covered))


def leading(labels: Sequence[str], said: Wording, taken: set[str]) -> list[Mention]:
    """Labels whose first word the statement has, if no other label has that word. `taken` words do not count."""
    if not 1 < len(labels) <= FEW_LABELS:
        return []
    spelt = [[term for term, _, _ in terms(bare(label), said.language)] for label in labels]
    places = {term: (start, end) for term, start, end in said.terms if term in said.subject and term not in taken}
    return [
        Mention(places[own[0]][0], at, (places[own[0]],), False, False)
        for at, own in enumerate(spelt)
        if own and own[0] in places and sum(own[0] in other for other in spelt) == 1
    ]


def _aggregate(label: str, said: Wording) -> Iterator[Stretch]:
    """A total is mentioned only if it has a name: the world, the EU, the euro area."""
    if has_cue(label, "world"):
        yield from [(cue.start, cue.end) for cue in said.cues("world")][:1]
        return
    name = re.split(r" - |\d", bare(label))[0].strip()
    keys = {each.key for each in names(name, "en") if each.end - each.start == len(name)}
    if named := [(each.start, each.end) for each in said.names if each.key in keys]:
        yield named[0]
    elif len(name.split()) > 1 and (at := fold(said.text).find(fold(name))) >= 0:
        yield at, at + len(name)


def _spelt(label: str, at: int, said: Wording) -> Iterator[Mention]:
    wanted = label_terms(label, said.language)
    if not wanted or not wanted <= {term for term, _, _ in said.terms}:
        return
    # Two labels may share a word, so the one that stands as it is spelt is looked for first.
    literal = re.search(rf"(?<!\w){re.escape(fold(bare(label)))}(?!\w)", fold(said.text))
    places = {term: (start, end) for term, start, end in reversed(said.terms)}
    own = (literal.span(),) if literal else tuple(sorted({places[term] for term in wanted}))
    yield Mention(own[0][0], at, own, any(name.start <= own[0][0] < name.end for name in said.names))
