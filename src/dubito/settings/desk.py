"""The desk that publishes, and the outside sources that it uses."""

from dubito.records import Label
from dubito.settings.section import Section


class DeskSettings(Section):
    """The `[desk]` table."""

    name: str | None = None
    url: str | None = None
    ratings: dict[str, Label] = {}


class SourceSettings(Section):
    """The `[sources]` table."""

    use: list[str] = []
