"""How evidence is weighed."""

from dubito.settings.section import Section


class EvidenceSettings(Section):
    """The `[evidence]` table."""

    trusted: list[str] = []
    excluded: list[str] = []
    rounds: int = 0
