"""What the generator reads and writes. Training and use share this one definition."""

import re
from collections.abc import Iterable, Sequence

from dubito.records.claims import Claim
from dubito.records.questions import Kind
from dubito.settings.questions import Variant

# T5's vocabulary has no curly quotes.
_PLAIN = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "—": " - ", "–": "-", "…": "..."})
_CLAIM_WORDS = 120
_CONTEXT_WORDS = 110
_MARKER = re.compile(r"\b(literal|implied):")


def plain(text: str, limit: int | None = None) -> str:
    """The first `limit` words, in characters that T5 knows."""
    return " ".join(text.translate(_PLAIN).split()[:limit])


def prompt(claim: Claim, variant: Variant, context: Sequence[str] = ()) -> str:
    """The generator's input. It opens with the task, so that one adapter can serve several variants."""
    task = "Write one yes/no question" if variant.startswith("nucleus") else "Write yes/no questions"
    origin = ", ".join(plain(str(part), 12) for part in (claim.speaker, claim.date and claim.date.year) if part)
    text = f"{task} to check the claim. Speaker: {origin or 'unknown'}. Claim: {plain(claim.text, _CLAIM_WORDS)}"
    if variant.endswith("justify") and context:
        return f"{text} Findings: {plain(' '.join(context), _CONTEXT_WORDS)}"
    return text


def write_list(questions: Iterable[tuple[Kind, str]]) -> str:
    """Each question after its kind, so that a decoder can be made to go on with an implied one."""
    return " ".join(f"{kind}: {plain(text)}" for kind, text in questions)


def read_list(output: str) -> list[tuple[Kind, str]]:
    """The finished questions in the generator's output."""
    parts = _MARKER.split(output)[1:]
    return [
        ("literal" if kind == "literal" else "implied", text[: text.index("?") + 1].strip())
        for kind, text in zip(parts[::2], parts[1::2], strict=True)
        if "?" in text
    ]
