"""Fitting the best passages, with their neighbours, into what a language model can read in some seconds."""

from collections.abc import Sequence

from dubito.text.passages import Passage

# In characters: about 300 tokens.
BUDGET = 1200


def excerpts(picked: Sequence[Passage], pool: Sequence[Passage], share: float = 1.0) -> list[Passage]:
    """The picked passages, best first, and then ever further neighbours, while there is room. In the pool's order.

    A quotation goes on in the next sentence, and a correction follows a report, so short sources are read whole.
    """
    places = {passage: at for at, passage in enumerate(pool)}
    seeds = list(dict.fromkeys(places[passage] for passage in picked))
    wanted = [at for seed in seeds for at in ([seed, seed - 1] if pool[seed].premise != pool[seed].text else [seed])]
    # What follows the best passage matters more than the last of the picks.
    wanted[2:2] = [seed + 1 for seed in seeds[:1] if _beside(pool, seed, 1)]
    steps = [step for reach in range(1, 12) for step in (reach, -reach)]
    wanted += [seed + step for step in steps for seed in seeds if _beside(pool, seed, step)]
    room, kept = share * BUDGET, []
    for at in dict.fromkeys(wanted):
        if len(pool[at].text) <= room:
            room -= len(pool[at].text)
            kept.append(at)
    return [pool[at] for at in sorted(kept)]


def _beside(pool: Sequence[Passage], at: int, step: int) -> bool:
    return 0 <= at + step < len(pool) and pool[at + step].paragraph.source == pool[at].paragraph.source
