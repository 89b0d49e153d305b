"""Questions from a chat model, which is shown the nearest examples first."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from pydantic import BaseModel, Field

from dubito.decompose.examples import Example
from dubito.decompose.guard import Source, well_formed
from dubito.decompose.literal import from_text
from dubito.decompose.references import known_text, resolve
from dubito.decompose.rules import FOLLOW_UPS, filled_up
from dubito.decompose.selection import distinct
from dubito.lexicon import LANGUAGES, lexicon, say
from dubito.models.chat import ChatClient
from dubito.models.protocols import Embedder, Floats
from dubito.records import Claim, Question
from dubito.records.claims import MAX_QUESTIONS

_DEMONSTRATIONS = 4
_MOST_QUESTIONS = 8
# Local servers often have room for only 4,000 tokens.
_CLAIM_CHARACTERS = 3000
_PASSAGE_CHARACTERS = 500


class Questions(BaseModel):
    """Yes/no questions."""

    questions: list[str] = Field(min_length=1, max_length=MAX_QUESTIONS)


def _described(claim: Claim) -> dict[str, object]:
    facts = {
        "claim": claim.text[:_CLAIM_CHARACTERS],
        "speaker": claim.speaker,
        "date": claim.date,
        "venue": claim.venue,
    }
    return {name: str(value) for name, value in facts.items() if value}


class ChatDecomposer:
    """Works in any language that the model knows. A failure is an error: nothing else stands in."""

    needs_context = False

    def __init__(self, client: ChatClient, embedder: Embedder, examples: Callable[[], Sequence[Example]]) -> None:
        self._client, self._embedder, self._examples = client, embedder, examples

    @cached_property
    def _index(self) -> tuple[Sequence[Example], Floats]:
        examples = self._examples()
        return examples, self._embedder.embed([example.claim.text for example in examples])

    def _system(self, claim: Claim) -> str:
        examples, vectors = self._index
        lines = [lexicon("questions", "en")["instructions"]]
        for place in np.argsort(vectors @ self._embedder.embed([claim.text])[0])[-_DEMONSTRATIONS:]:
            example = examples[place]
            shown = distinct((from_text(example.claim, text) for text in example.questions), example.claim.language)
            lines.append(f"Input: {json.dumps(_described(example.claim), ensure_ascii=False)}")
            lines.append(f"Reply: {json.dumps({'questions': [q.text for q in shown]}, ensure_ascii=False)}")
        return "\n".join(lines)

    def _ask(self, claim: Claim, extra: dict[str, object], context: Sequence[str]) -> list[Question]:
        source = Source(" ".join([known_text(claim), *context]), claim.language)

        def usable(reply: Questions) -> list[Question]:
            texts = [resolve(" ".join(text.split()), claim) for text in reply.questions]
            whole = [text for text in texts if text.isprintable() and well_formed(text, claim.language)]
            # German and others write every noun with a capital, so there only numbers can be checked.
            invented = source.invented if claim.language in LANGUAGES else source.new_numbers
            if faithful := [from_text(claim, text) for text in whole if not invented(text)]:
                return faithful
            raise ValueError("it has names or numbers that the claim lacks" if whole else "it has no yes/no question")

        request = json.dumps(_described(claim) | {"language": claim.language} | extra, ensure_ascii=False)
        return usable(self._client.ask(self._system(claim), f"Input: {request}", Questions, usable))

    def decompose(self, claim: Claim, context: Sequence[str] = ()) -> list[Question]:
        """The model's questions, less repeats and those that fail the guard."""
        written = self._ask(claim, {"number_of_questions": claim.count} if claim.count else {}, context)
        return filled_up(claim, distinct(written, claim.language)[: claim.count or _MOST_QUESTIONS])

    def follow_up(self, claim: Claim, asked: Sequence[Question], context: Sequence[str]) -> list[Question]:
        """Questions that the evidence found so far suggests."""
        if not context:
            return []
        passages = [passage[:_PASSAGE_CHARACTERS] for passage in context]
        extra: dict[str, object] = {"already_asked": [question.text for question in asked], "evidence": passages}
        return distinct(self._ask(claim, extra, passages), claim.language, asked)[:FOLLOW_UPS]

    def warning(self, claim: Claim) -> str | None:
        """Says so if the language has no rules for statements."""
        return None if claim.language in LANGUAGES else say("questions", "en", "by_chat", language=claim.language)
