"""The question generator: T5 with its adapter merged in, on CTranslate2."""

from functools import cached_property, partial
from pathlib import Path
from threading import Lock
from typing import Any

from dubito.errors import ModelError
from dubito.models import hub
from dubito.models.adapter import SHIPPED, Recipe, export, fingerprint, read_recipe
from dubito.settings.models import ModelSettings

_INPUT_TOKENS = 384
_QUESTION_TOKENS = 44
_SHORT_QUESTION_TOKENS = 30
_TOP_P = 0.95


class Generator:
    """Continues a prompt. Nothing is loaded before the first call. Safe to use from several threads."""

    def __init__(self, adapter: Path | None, settings: ModelSettings) -> None:
        self._adapter, self._settings = (adapter or SHIPPED).expanduser(), settings
        self._lock = Lock()

    @cached_property
    def recipe(self) -> Recipe:
        """How the adapter was trained."""
        return read_recipe(self._adapter)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        import ctranslate2
        from tokenizers import Tokenizer

        folder = hub.prepared(self.recipe.base, f"int8 {fingerprint(self._adapter)}", partial(export, self._adapter))
        ctranslate2.set_random_seed(0)
        try:
            model = ctranslate2.Translator(str(folder), self._settings.device, intra_threads=self._settings.threads)
        except (RuntimeError, ValueError) as error:
            raise ModelError(
                f"Cannot load the question generator ({error}). Delete {folder} or use the CPU."
            ) from error
        return Tokenizer.from_file(str(folder / "tokenizer.json")), model

    def _run(self, prompt: str, start: str, length: int, **options: Any) -> list[str]:
        with self._lock:
            tokenizer, model = self._loaded
        source = [*tokenizer.encode(prompt, add_special_tokens=False).tokens[:_INPUT_TOKENS], "</s>"]
        prefix = tokenizer.encode(start, add_special_tokens=False).tokens
        (result,) = model.translate_batch(
            [source],
            [prefix] if prefix else None,
            beam_size=1,
            max_decoding_length=len(prefix) + length,
            disable_unk=True,
            return_end_token=True,
            **options,
        )
        return [tokenizer.decode([*map(tokenizer.token_to_id, tokens[len(prefix) :])]) for tokens in result.hypotheses]

    def greedy(self, prompt: str, questions: int, start: str = "", stop: str = "</s>") -> str:
        """The likeliest continuation of `start`, with room for so many questions."""
        length = max(_QUESTION_TOKENS, _SHORT_QUESTION_TOKENS * questions)
        return self._run(prompt, start, length, end_token=[stop, "</s>"])[0]

    def sample(self, prompt: str, count: int) -> list[str]:
        """Single questions by nucleus sampling (Holtzman and others 2020)."""
        options = {"num_hypotheses": count, "sampling_topk": 0, "sampling_topp": _TOP_P, "end_token": ["?", "</s>"]}
        return self._run(prompt, "", _QUESTION_TOKENS, **options)
