"""The brief: whole sentences, each once, as many as the language model is to read."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from dubito.check.retrieval.sources import wording
from dubito.records import Paragraph, Span
from dubito.text.passages import WINDOW, Passage, passages

CHARACTERS_A_TOKEN = 4
_FEWEST_WORDS = 3
_FURTHEST_NEIGHBOUR = 12
_CREDIT = re.compile(r"[(\[][^\d]*[)\]]\.?")


def lines(paragraphs: Iterable[Paragraph]) -> list[Passage]:
    """What can be numbered and quoted, in order. A copy counts once, so one wire story cannot crowd out the rest."""
    kept: dict[str, Passage] = {}
    for paragraph in paragraphs:
        for line in _joined(passages(paragraph)):
            kept.setdefault(wording(line.premise), line)
    return [line for words, line in kept.items() if words]


def _joined(sentences: Sequence[Passage]) -> list[Passage]:
    """A question stays with its answer, and a few words with their neighbour. A credit such as "(File)" goes."""
    joined: list[Passage] = []
    for sentence in (each for each in sentences if not (_is_short(each) and _CREDIT.fullmatch(each.text))):
        last = joined[-1] if joined else None
        leaning = last and (_is_short(last) or _is_short(sentence) or last.text.endswith("?"))
        if last and leaning and sentence.span.end - last.span.start <= WINDOW:
            joined[-1] = replace(last, span=Span(start=last.span.start, end=sentence.span.end))
        else:
            joined.append(sentence)
    return joined


def _is_short(passage: Passage) -> bool:
    return len(passage.text.split()) < _FEWEST_WORDS


def size(found: Iterable[Passage]) -> float:
    """In tokens, roughly."""
    return sum(len(each.text) for each in found) / CHARACTERS_A_TOKEN


def filled(picked: Sequence[Passage], pool: Sequence[Passage], tokens: float) -> list[Passage]:
    """The picked lines, best first, and then ever further neighbours, while there is room. In the pool's order.

    A quotation goes on in the next sentence, and a correction follows a report.
    """
    places = {line: at for at, line in enumerate(pool)}
    seeds = list(dict.fromkeys(places[line] for line in picked))
    wanted = [at for seed in seeds for at in ([seed, seed - 1] if pool[seed].premise != pool[seed].text else [seed])]
    # What follows the best line matters more than the last of the picks.
    wanted[2:2] = [seed + 1 for seed in seeds[:1] if _beside(pool, seed, 1)]
    steps = [step for reach in range(1, _FURTHEST_NEIGHBOUR) for step in (reach, -reach)]
    wanted += [seed + step for step in steps for seed in seeds if _beside(pool, seed, step)]
    kept = []
    for at in dict.fromkeys(wanted):
        if at >= 0 and size([pool[at]]) <= tokens:
            tokens -= size([pool[at]])
            kept.append(at)
    return [pool[at] for at in sorted(kept)]


def _beside(pool: Sequence[Passage], at: int, step: int) -> bool:
    return 0 <= at + step < len(pool) and pool[at + step].paragraph.source == pool[at].paragraph.source
