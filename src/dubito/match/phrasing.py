"""Where two claims part in what they say of the same things: scope, certainty, direction, roles, subject."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations, takewhile

from dubito.match.cues import classes, cue
from dubito.match.differences import difference
from dubito.match.similarity import coverage
from dubito.match.wording import Wording
from dubito.records import Difference
from dubito.text.words import WORD, fold, stem, stems, stop_words

_LONGEST = 80
_REPEATED = 0.6


def contrast(
    table: str, here: Wording, there: Wording, one_sided: bool = False, unless: Sequence[str] = ()
) -> Iterator[Difference]:
    """The two use different classes of a table: all against some, up against down."""
    mine, theirs = (
        {name: said for name, said in classes(table, each.text, each.language).items() if name not in unless}
        for each in (here, there)
    )
    if mine.keys().isdisjoint(theirs) and ((mine or theirs) if one_sided else (mine and theirs)):
        yield difference(table, here, next(iter(mine.values()), ""), there, next(iter(theirs.values()), ""))


def debunking(here: Wording, there: Wording) -> Iterator[Difference]:
    """The text repeats the claim in order to dispute it."""
    if (word := here.says("debunking")) and not there.says("debunking"):
        yield difference("debunking", here, word, there, "", message="debunking")


def _tokens(text: Wording) -> tuple[list[str], list[str]]:
    """The words as written and as stems, each name as one."""
    spans = {found.start(): (found.end(), stem(fold(found[0]), text.language)) for found in WORD.finditer(text.text)}
    spans |= {name.start: (name.end, name.key) for name in text.names if text.text[name.start : name.end] == name.text}
    written, keys, reached = [], [], 0
    for start, (end, key) in sorted(spans.items()):
        if start >= reached:
            written.append(text.text[start:end])
            keys.append(key)
            reached = end
    return written[:_LONGEST], keys[:_LONGEST]


def _content(written: list[str], language: str) -> list[int]:
    return [at for at, word in enumerate(written) if fold(word) not in stop_words(language)]


def roles(here: Wording, there: Wording) -> Iterator[Difference]:
    """The claim is the checked one with two of its terms exchanged."""
    (written, mine), (_, theirs) = _tokens(here), _tokens(there)
    if here.language != there.language or coverage(mine, theirs) < 0.75:
        return
    # The passive exchanges the terms and keeps their roles, and so does "less than" for "more than".
    if bool(here.says("passive")) != bool(there.says("passive")) or any(contrast("comparison", here, there)):
        return
    shared = {mine[at]: at for at in reversed(_content(written, here.language)) if mine[at] in theirs}
    plain = SequenceMatcher(None, mine, theirs, autojunk=False).ratio()
    for (one, first), (other, second) in combinations(sorted(shared.items(), key=lambda item: item[1]), 2):
        between = " ".join(written[first + 1 : second])
        if theirs.index(one) < theirs.index(other) or not between or cue("joint", here.language).fullmatch(between):
            continue
        swapped = [{one: other, other: one}.get(key, key) for key in mine]
        if SequenceMatcher(None, swapped, theirs, autojunk=False).ratio() >= max(0.8, plain + 0.05):
            yield difference("roles", here, written[first], there, written[second], message="roles")
            return


def substitutions(here: Wording, there: Wording) -> Iterator[Difference]:
    """In one frame of words, the two have different words: "more cars" and "more phones"."""
    (written, mine), (their_written, theirs) = _tokens(here), _tokens(there)
    if here.language != there.language or coverage(here.stems, there.stems) < 0.5:
        return
    for step, start, end, their_start, their_end in SequenceMatcher(None, mine, theirs, autojunk=False).get_opcodes():
        if step == "replace" and end - start <= 3 and their_end - their_start <= 3:
            if any(word.isdecimal() for word in written[start:end] + their_written[their_start:their_end]):
                continue
            new, old = " ".join(written[start:end]), " ".join(their_written[their_start:their_end])
            if (
                max(coverage(stems(new, here.language), there.stems), coverage(stems(old, there.language), here.stems))
                < 0.6
            ):
                yield difference("wording", here, new, there, old)


def points(text: Wording) -> list[Wording]:
    """The clauses and list items of a text."""
    joint = re.compile(f"[;:]|{cue('joint', text.language).pattern}", re.IGNORECASE)
    parts = [text.part(part.strip(" ,.!")) for sentence in text.sentences for part in joint.split(sentence.text)]
    return [part for part in parts if part.stems]


def unsaid(text: Wording, other: Wording) -> list[Wording]:
    """The points of `text` that `other` does not touch. Across languages, words cannot tell: all but the first."""
    parts = points(text)
    if text.language != other.language:
        return parts[1:]
    return [part for part in parts if coverage(part.stems, other.stems) < 0.4] if len(parts) > 1 else []


def beyond(text: Wording, other: Wording, opener: str) -> str | None:
    """A phrase that `opener` leads in, and that only `text` has, beside words that repeat `other`."""
    if text.language != other.language:
        return None
    for found in cue(opener, text.language).finditer(text.text):
        phrase = re.split(r"[,;:!?]|\.(?!\d)", text.text[found.start() :])[0]
        own = stems(phrase[len(found[0]) :], text.language) or stems(phrase, text.language)
        rest = stems(text.text.replace(phrase, " "), text.language)
        # A phrase that opens the sentence, or stands before its verb, runs on into the words that are shared.
        new = list(takewhile(lambda word: coverage([word], other.stems) < 1 / 2, own))
        shared = [*rest, *own[len(new) :]]
        if new and min(coverage(other.stems, shared), coverage(shared, other.stems)) >= _REPEATED:
            return phrase.strip()
    return None
