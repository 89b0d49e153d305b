"""How questions are written."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from dubito.settings.section import Section

Variant = Literal["multiple", "nucleus", "multiple-justify", "nucleus-justify"]


class QuestionSettings(Section):
    """The `[questions]` table."""

    decomposer: Literal["default"] | Variant = "default"
    implied: bool = Field(True, description="Write implied questions too.")
    adapter: Path | None = Field(None, description="A folder made by `dubito train questions`.")
    examples: Path | None = Field(None, description="Claims with questions, in the form that training reads.")
