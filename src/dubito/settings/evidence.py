"""How evidence is weighed."""

from pathlib import Path

from pydantic import Field

from dubito.settings.section import Section


class EvidenceSettings(Section):
    """The `[evidence]` table. A source is named by a site, a file or folder, or a pattern such as `*/drafts/*`."""

    trusted: list[str] = Field([], description="Sources that prevail over the others where they disagree.")
    excluded: list[str] = Field([], description="Sources that are never read.")
    rounds: int = Field(0, ge=0, le=3, description="Rounds of follow-up questions.")
    min_confidence: float = Field(0.6, ge=0.5, le=1, description="A less sure answer is given as unknown.")
    max_risk: float | None = Field(None, gt=0, le=1, description="A verdict likelier to be wrong is withheld.")
    second_searches: int = Field(
        2, ge=0, le=10, description="Open questions of a claim that get a search of their own."
    )
    verdict_weights: Path | None = Field(None, description="A file from `dubito train verdicts`.")
    ranking_weights: Path | None = Field(None, description="A file from `dubito train ranking`.")
