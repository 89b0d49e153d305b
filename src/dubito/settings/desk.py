"""The desk that publishes, and the outside sources that it uses."""

from typing import Literal

from pydantic import Field, SecretStr

from dubito.records import Label
from dubito.settings.section import Section

SourceName = Literal["web", "wikipedia", "google", "searxng", "worldbank", "eurostat"]
EngineName = Literal["duckduckgo", "brave", "tavily", "searxng"]

# When labels share the desk's words, the words mean the plainest of them.
_PLAINEST_LAST = (Label.PANTS_ON_FIRE, Label.MOSTLY_FALSE, Label.MOSTLY_TRUE, Label.HALF_TRUE, Label.FALSE, Label.TRUE)


class DeskSettings(Section):
    """The `[desk]` table."""

    name: str | None = None
    url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    scale: dict[Label, str] = Field(default={}, description="The words that the desk publishes for each label.")
    ratings: dict[str, Label] = Field(default={}, description="More words to recognise on import.")

    def words(self, label: Label) -> str:
        """What the desk calls a label."""
        return self.scale.get(label) or label.replace("-", " ").capitalize()

    def labels(self) -> dict[str, Label]:
        """The label for each of the desk's own words."""
        return {self.scale[label]: label for label in _PLAINEST_LAST if label in self.scale} | self.ratings


class SourceSettings(Section):
    """The `[sources]` table. None is used unless named, since asking one discloses the claim."""

    use: list[SourceName] = Field(default=[])
    contact: str | None = Field(default=None, description="The operator's e-mail or site, sent in the User-Agent.")
    engine: EngineName | None = Field(default=None, description="What `web` asks. Default: the first that is set up.")
    brave_key: SecretStr | None = None
    brave_url: str = "https://api.search.brave.com/res/v1/web/search"
    tavily_key: SecretStr | None = None
    tavily_url: str = "https://api.tavily.com/search"
    google_key: SecretStr | None = None
    google_url: str = "https://factchecktools.googleapis.com/v1alpha1/claims:search"
    wikipedia_url: str = "https://{language}.wikipedia.org/w/api.php"
    searxng_url: str | None = None
    worldbank_url: str = "https://api.worldbank.org/v2"
    eurostat_url: str = "https://ec.europa.eu/eurostat/api/dissemination"
    timeout: float = Field(default=15.0, gt=0, description="Seconds for one request.")
    max_searches: int | None = Field(default=None, ge=1, le=50, description="A claim and source: 10, or 1 for SearXNG.")
    max_pages: int = Field(default=24, ge=1, le=100, description="Pages fetched for one claim from one source.")
    max_seconds: float = Field(default=45.0, gt=0, description="The longest that one claim waits for its sources.")
    cache_hours: float = Field(default=24.0, ge=0)
