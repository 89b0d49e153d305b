"""Greedy writing that is held to a JSON schema."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dubito.models.language.prompt import Schema, tightened
from dubito.models.protocols import Floats

Logits = Callable[[Sequence[int], int], Floats]
"""The scores of the token after each of the last so many of a text."""

_ALTERNATIVES = 10
# For a repeat of so many tokens, how many more are guessed. Four tokens cost hardly more to compute than one.
_GUESSES = {3: 7, 2: 3, 1: 2}


def generate(logits: Logits, vocabulary: Any, prompt: list[int], schema: Schema, max_tokens: int) -> dict[str, Any]:
    """The reply as one choice of OpenAI's chat completion.

    A reply copies much of its prompt, so the next few tokens are guessed from it and checked in one pass (Saxena 2023,
    prompt lookup). That changes no token.
    """
    from llguidance import LLMatcher

    matcher = LLMatcher(vocabulary, LLMatcher.grammar_from_json_schema(json.dumps(tightened(schema))), log_level=0)
    text, written = list(prompt), list[dict[str, Any]]()

    def write(token: int, alternatives: dict[int, float]) -> None:
        matcher.consume_token(token)
        text.append(token)
        others = [{"token": vocabulary.decode_str([each]), "logprob": score} for each, score in alternatives.items()]
        written.append({"token": vocabulary.decode_str([token]), "top_logprobs": others})

    while not matcher.is_stopped() and len(written) < max_tokens:
        if forced := matcher.compute_ff_tokens():
            for token in forced:
                write(token, {token: 0.0})
            continue
        guessed = _guess(text)
        for row, expected in zip(logits([*text, *guessed], len(guessed) + 1), [*guessed, None], strict=True):
            best = _best(np.where(np.frombuffer(matcher.compute_logit_bias(), np.uint8)[: len(row)], row, -np.inf))
            write(token := next(iter(best)), best)
            if token != expected or matcher.is_stopped():
                break
    return {
        "message": {"content": vocabulary.decode_str(text[len(prompt) :])},
        "logprobs": {"content": written},
        "finish_reason": "stop" if matcher.is_stopped() else "length",
    }


def _best(scores: Floats) -> dict[int, float]:
    """The likeliest tokens first, with their log probabilities among those."""
    best = np.argpartition(-scores, _ALTERNATIVES)[:_ALTERNATIVES]
    best = best[np.argsort(-scores[best])]
    logarithms = scores[best] - np.logaddexp.reduce(scores[best])
    return {int(token): float(score) for token, score in zip(best, logarithms, strict=True) if score > -np.inf}


def _guess(text: list[int]) -> list[int]:
    """What followed the text's last tokens where they last stood."""
    for length, count in _GUESSES.items():
        for at in range(len(text) - length - 1, -1, -1):
            if text[at : at + length] == text[-length:]:
                return text[at + length : at + length + count]
    return []
