"""Challenge sets: claims rewritten news-like and social-like, after Valer, Ramponi and Tonelli 2023."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from dubito.lab.evaluation.matching.challenge_rules import news_like, social_like
from dubito.lexicon import say
from dubito.models.encoders import Entailer
from dubito.models.language import LanguageModel, Prompt
from dubito.models.protocols import ENTAILMENT
from dubito.records import MAX_CLAIM_LENGTH, Entry
from dubito.text.language import detect
from dubito.text.names import names
from dubito.text.numbers.quantities import quantities
from dubito.text.periods import periods
from dubito.text.social import clean
from dubito.text.words import words
from dubito.triage.reading import read

GENRES = {"news": news_like, "social": social_like}
_TRIES = 5
_ENTAILED = 0.5
_REPLY, _REPLY_TOKENS = {"text": {"type": "string"}}, 400

# From a claim, its language and a genre to a rewrite, or None if there is no faithful one.
Writer = Callable[[str, str, str], str | None]


def challenge_rows(entry: Entry, seed: int, chat: Writer | None = None) -> Iterator[dict[str, Any]]:
    """One row a genre. A rewrite depends on the seed and the claim, not on the rows around it."""
    language = (entry.language or "")[:2].lower() or detect(entry.claim)
    date = entry.claim_date or entry.review_date
    for genre, rewrite in GENRES.items():
        written = chat(entry.claim, language, genre) if chat else None
        random = Random(f"{seed} {genre} {entry.claim}".encode(errors="replace"))
        drafts = (rewrite(entry.claim, language, random) for _ in range(_TRIES))
        text = written or next((draft for draft in drafts if keeps_details(entry.claim, draft, language)), entry.claim)
        yield {
            "id": f"{entry.identity}-{genre}",
            "claim": text,
            "genre": genre,
            "expected": entry.identity,
            "speaker": entry.speaker,
            "date": date and date.isoformat(),
            "machine_made": "chat" if written else "rule",
        }


def keeps_details(claim: str, rewrite: str, language: str) -> bool:
    """Whether the rewrite has the claim's quantities, dates, names and negations, and no other figure or place."""
    if len(rewrite) > MAX_CLAIM_LENGTH:
        return False
    before, after = clean(claim), clean(rewrite)
    keys, kept = {name.key for name in names(after, language)}, set(words(after))
    named = all(name.key in keys or set(words(name.text)) <= kept for name in names(before, language))
    return named and _details(before, language) == _details(after, language)


def _details(text: str, language: str) -> tuple[object, ...]:
    return (
        sorted((each.value, each.bound, each.unit or "") for each in quantities(text, language)),
        {(period.first, period.last) for period in periods(text, language)},
        {name.key for name in names(text, language) if name.place},
        any(sentence.find("negation") for sentence in read(text, language)),
    )


def chat_writer(model: LanguageModel, entailer: Entailer) -> Writer:
    """Rewrites by a chat model, kept only if the details hold and the rewrite entails the claim."""

    def write(claim: str, language: str, genre: str) -> str | None:
        instructions = say("challenge", language, "instructions", style=say("challenge", language, genre))
        prompt = Prompt(instructions=instructions, fields=_REPLY, demonstrations=[], max_tokens=_REPLY_TOKENS)
        text = str(model.ask(prompt, {"Claim": claim})["text"]).strip()
        if not text or not keeps_details(claim, text, language):
            return None
        return text if entailer.entail([(clean(text), clean(claim))])[0, ENTAILMENT] >= _ENTAILED else None

    return write
