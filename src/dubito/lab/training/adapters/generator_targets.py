"""From checked claims to the pairs of texts that the question generator learns."""

import random
from collections.abc import Sequence

from dubito.check.questions.examples import Example
from dubito.check.questions.overlap import keys, kind_of, near_duplicates
from dubito.lexicon import lexicon
from dubito.papers.prompts import prompt, write_list
from dubito.records.claims import Claim
from dubito.records.questions import Kind
from dubito.settings.questions import Variant


def _points_elsewhere(question: str, claim: Claim) -> bool:
    pointers = set(lexicon("questions", "en")["pointers"])
    return bool(pointers & set(question.lower().split()) - set(claim.text.lower().split()))


def _place(question: str, claim: Claim) -> float:
    own = set(keys(question))
    places = [index for index, key in enumerate(keys(claim.text)) if key in own]
    return sum(places) / max(len(places), 1)


def target_list(example: Example, chance: random.Random) -> list[tuple[Kind, str]]:
    """The questions without repeats: literal ones in the claim's order, then implied ones.

    Which of two near-duplicates stays is drawn anew each epoch. Questions that cannot be read alone
    ("Did this state do so?") are used only where a claim has fewer than two others of their kind.
    """
    claim = example.claim
    shuffled = chance.sample(list(example.questions), len(example.questions))
    kept: dict[Kind, list[str]] = {"literal": [], "implied": []}
    for text in sorted(shuffled, key=lambda question: _points_elsewhere(question, claim)):
        kind = kind_of(text, f"{claim.speaker or ''} {claim.text}")
        enough = len(kept[kind]) >= (1 if kind == "literal" else 2)
        repeat = any(near_duplicates(text, other) for others in kept.values() for other in others)
        if not repeat and not (enough and _points_elsewhere(text, claim)):
            kept[kind].append(text)
    kept["literal"].sort(key=lambda question: _place(question, claim))
    return [(kind, text) for kind, texts in kept.items() for text in texts]


def epoch_pairs(
    examples: Sequence[Example], variants: Sequence[Variant], chance: random.Random
) -> list[tuple[str, str]]:
    """One (input, output) a claim. Each claim draws its variant, and a nucleus variant one of its questions."""
    pairs = []
    for example in examples:
        possible = [name for name in variants if example.justification or not name.endswith("justify")]
        if not possible:
            continue
        variant = chance.choice(possible)
        questions = target_list(example, chance)
        if variant.startswith("nucleus"):
            questions = [chance.choice(questions)]
        pairs.append((prompt(example.claim, variant, example.justification), write_list(questions)))
    return pairs
