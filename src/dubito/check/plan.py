"""With no verdict, what a reporter could do next. Its sentences are chosen from a list, so it can state no fact."""

from collections.abc import Sequence

from dubito.lexicon import lexicon
from dubito.models.protocols import Embedder
from dubito.records import Claim, Question
from dubito.records.research import Lead

# A question further than this from every example gets the general advice.
_NEAR = 0.3
# A question is read beside its claim, and alone may not say what it is about.
_CLAIM_SHARE = 0.3


def plan(claim: Claim, questions: Sequence[Question], embedder: Embedder) -> list[Lead]:
    """A lead for each open question or, if none is open, for the claim."""
    asked = [each.text for each in questions if each.unsettled] or [claim.text]
    examples = {like: kind for kind, about in lexicon("plan", "en")["kinds"].items() for like in about.get("like", [])}
    vectors = embedder.embed([claim.text, *asked])
    nearness = ((1 - _CLAIM_SHARE) * vectors[1:] + _CLAIM_SHARE * vectors[0]) @ embedder.embed(list(examples)).T
    kinds = [list(examples.values())[row.argmax()] if row.max() >= _NEAR else "other" for row in nearness]
    advice = lexicon("plan", claim.language)["kinds"]
    return [
        Lead(question=text, record=advice[kind]["record"], ask=advice[kind]["ask"])
        for text, kind in zip(asked, kinds, strict=True)
    ]
