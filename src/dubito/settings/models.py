"""Which models run, and where."""

from pathlib import Path
from typing import Literal

from pydantic import Field, SecretStr

from dubito.settings.section import Section


class ModelSettings(Section):
    """The `[models]` table. A model is a hub name, `name@revision`, or a folder."""

    embedder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    entailer: str = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
    reranker: str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    speech: str = "openai/whisper-small"
    language: str = Field(default="HuggingFaceTB/SmolLM3-3B", description="Or a GGUF file, or a server's address.")
    language_name: str = Field(default="default", description="The model's name on that server.")
    language_key: SecretStr | None = None
    language_requests: int = Field(default=1, ge=1, le=64, description="Claims of a batch sent to that server at once.")
    brief_tokens: int | None = Field(default=None, ge=100, le=100_000, description="Evidence read for a claim.")
    device: Literal["cpu", "cuda"] = "cpu"
    quantise: bool = True
    threads: int = 0
    score_cache: Path | None = None
