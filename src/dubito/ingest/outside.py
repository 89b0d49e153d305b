"""Outside sources of earlier checks and of evidence."""

from collections.abc import Sequence

from dubito.records import Claim, Entry, Paragraph, Question
from dubito.settings.desk import SourceSettings


class Outside:
    """The sources that the settings name."""

    def __init__(self, settings: SourceSettings) -> None:
        self.settings = settings

    def checks(self, claim: Claim) -> tuple[list[Entry], list[str]]:
        """Earlier checks, and warnings."""
        return [], []

    def paragraphs(self, claim: Claim, questions: Sequence[Question]) -> tuple[list[Paragraph], list[str]]:
        """Evidence, and warnings."""
        return [], []
