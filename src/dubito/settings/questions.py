"""How questions are written."""

from dubito.settings.section import Section


class QuestionSettings(Section):
    """The `[questions]` table."""

    decomposer: str = "default"
