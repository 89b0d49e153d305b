"""How questions are written."""

from pathlib import Path
from typing import Literal

from pydantic import Field, SecretStr

from dubito.settings.section import Section

Variant = Literal["multiple", "nucleus", "multiple-justify", "nucleus-justify"]


class QuestionSettings(Section):
    """The `[questions]` table."""

    decomposer: Literal["default", "rules", "chat"] | Variant = "default"
    implied: bool = Field(True, description="Write implied questions too.")
    adapter: Path | None = Field(None, description="A folder made by `dubito train questions`.")
    chat_url: str | None = Field(None, description="An OpenAI-compatible server, such as http://localhost:8080/v1.")
    chat_model: str = "default"
    chat_key: SecretStr | None = None
    chat_examples: Path | None = Field(None, description="Claims with questions, in the form that training reads.")
