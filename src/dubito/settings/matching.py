"""When an earlier rating is lent."""

from pathlib import Path

from pydantic import Field

from dubito.settings.section import Section


class MatchSettings(Section):
    """The `[match]` table."""

    max_error: float | None = Field(None, gt=0, lt=1)
    stale_after_days: int = Field(365, ge=0)
    calibration: Path | None = None
    paper_n: int = Field(1, ge=1)
    paper_tau: float = Field(0.6, ge=-1, le=1)
