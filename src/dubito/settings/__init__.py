"""Settings: arguments win over `DUBITO_*` variables, which win over the settings file."""

import os
import tomllib
from pathlib import Path
from typing import Any

import platformdirs
from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from dubito.errors import InputError
from dubito.records import ProfileName, explain
from dubito.settings.desk import DeskSettings, SourceSettings
from dubito.settings.evidence import EvidenceSettings
from dubito.settings.matching import MatchSettings
from dubito.settings.models import ModelSettings
from dubito.settings.questions import QuestionSettings

_FITTED = [("match", "calibration"), ("questions", "adapter")]
_FITTED += [("evidence", f"{name}_weights") for name in ("verdict", "ranking")]


def data_folder() -> Path:
    """Where the default archive lives."""
    return platformdirs.user_data_path("dubito")


def cache_folder() -> Path:
    """Where prepared models and downloads live. It is safe to delete."""
    return Path(os.environ.get("DUBITO_CACHE") or platformdirs.user_cache_path("dubito"))


def _anchored(values: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A relative path to a fitted file is looked for beside the settings file too, so that it works from any folder."""
    for table, key in _FITTED:
        named = values[table].get(key) if isinstance(values.get(table), dict) else None
        if isinstance(named, str) and not Path(named).exists() and (folder / named).exists():
            values[table][key] = str(folder / named)
    return values


def settings_file() -> Path:
    """Where the settings are read from."""
    return Path(os.environ.get("DUBITO_SETTINGS") or platformdirs.user_config_path("dubito") / "settings.toml")


def _read_file() -> dict[str, Any]:
    path = settings_file()
    if not os.environ.get("DUBITO_SETTINGS") and not path.exists():
        return {}
    try:
        return _anchored(tomllib.loads(path.read_text(encoding="utf-8-sig")), path.absolute().parent)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the settings in {path} ({error}). Give a UTF-8 TOML file.") from error


class Settings(BaseSettings):
    """All settings. A nested one is set from the environment as `DUBITO_MATCH__MAX_ERROR`."""

    model_config = SettingsConfigDict(
        env_prefix="DUBITO_", env_nested_delimiter="__", env_ignore_empty=True, frozen=True
    )

    archive: str = Field(default_factory=lambda: str(data_folder() / "archive.db"))
    profile: ProfileName = "careful"
    models: ModelSettings = ModelSettings()
    match: MatchSettings = MatchSettings()
    questions: QuestionSettings = QuestionSettings()
    evidence: EvidenceSettings = EvidenceSettings()
    sources: SourceSettings = SourceSettings()
    desk: DeskSettings = DeskSettings()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[Any, ...]:
        """Put the settings file last."""
        return init_settings, env_settings, type(init_settings)(settings_cls, _read_file())  # type: ignore[arg-type]


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {k: _given(v) if isinstance(v, dict) else v for k, v in values.items() if v is not None}


def load_settings(**overrides: Any) -> Settings:
    """Settings with `overrides` on top, as in `match={"max_error": 0.01}`. None leaves a value as it is."""
    try:
        return Settings(**_given(overrides))
    except (ValidationError, SettingsError) as error:
        fault = explain(error) if isinstance(error, ValidationError) else str(error)
        raise InputError(f"Bad setting: {fault}. Correct the option, DUBITO_ variable or settings file.") from error
