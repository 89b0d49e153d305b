"""From a new installation to a useful desk: an archive to start with, the sources that may be asked, and a model."""

import os
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from pydantic import Field, SecretStr

from dubito.errors import DubitoError, InputError
from dubito.ingest.fetch import Fetcher
from dubito.ingest.files import replacing
from dubito.ingest.lists.entries import import_files
from dubito.ingest.research.engines import chosen, engine
from dubito.ingest.research.wikipedia import Wikipedia
from dubito.ingest.sources.google import Google
from dubito.lab.datasets import catalogue, dataset, locate
from dubito.lexicon import say
from dubito.models import Models
from dubito.models.hub import to_download
from dubito.models.language.prompt import Prompt
from dubito.records import Claim, Record
from dubito.settings import Settings, load_settings, settings_file
from dubito.settings.desk import DeskSettings, EngineName, SourceName, SourceSettings
from dubito.settings.models import ModelSettings
from dubito.store import Store

Model = Literal["local", "server", "none"]
SOURCES = tuple(name for name in get_args(SourceName) if name not in get_args(EngineName))
NEEDS = {"brave": "brave_key", "tavily": "tavily_key", "searxng": "searxng_url"}
NEEDS |= {"wikipedia": "contact", "google": "google_key"}
"""The setting without which an engine or a source cannot be asked."""

# What a connection is tried with. It says nothing of the desk's work.
_TRIAL = "climate"
_GREETING = Prompt(instructions="Say yes.", fields={"reply": {"type": "string"}}, demonstrations=[], max_tokens=20)


class Choices(Record):
    """What the user chose. A key or an address that is left out stays as it is."""

    starter: str | None = None
    sources: list[str] = Field(default=[])
    engine: EngineName = "duckduckgo"
    brave_key: SecretStr | None = None
    tavily_key: SecretStr | None = None
    searxng_url: str | None = None
    contact: str | None = None
    google_key: SecretStr | None = None
    model: Model = "local"
    language: str | None = Field(default=None, description="The address of the model's server.")
    language_name: str | None = None
    language_key: SecretStr | None = None

    @property
    def asked(self) -> list[str]:
        """The sources, with the web as its engine."""
        return [self.engine if name == "web" else name for name in self.sources]


class StepReport(NamedTuple):
    """How one step went."""

    worked: bool
    text: str


def starters() -> dict[str, str]:
    """The archives that can be downloaded, each with its size and terms."""
    offered = (each for each in catalogue().values() if each.starter and each.files)
    return {each.name: "; ".join(filter(None, [each.about, each.size, each.terms])) for each in offered}


def current(settings: Settings) -> Choices:
    """The choices that would change nothing, less the keys."""
    own, served = settings.sources, "://" in settings.models.language
    return Choices(
        sources=list(dict.fromkeys("web" if name == "searxng" else name for name in own.use)),
        engine="searxng" if "searxng" in own.use and "web" not in own.use else chosen(own) or "duckduckgo",
        searxng_url=own.searxng_url,
        contact=own.contact,
        model="none" if settings.profile == "quick" else "server" if served else "local",
        language=settings.models.language if served else None,
        language_name=settings.models.language_name if served else None,
    )


def downloads(settings: Settings, model: Model, language: str) -> str:
    """What the first check will fetch. Empty if this machine has it all."""
    own = settings.models
    local = ModelSettings().language if "://" in own.language else own.language
    needed = [own.embedder, own.reranker, own.entailer, *([local] if model == "local" else [])]
    megabytes = sum(to_download(needed).values())
    return say("setup", language, "downloads", size=f"{megabytes / 1000:.1f}") if megabytes else ""


def check(choices: Choices, settings: Settings, language: str) -> None:
    """Refuse choices that cannot work. Nothing is sent."""
    tell = partial(say, "setup", language)
    for given, known in (([choices.starter] if choices.starter else [], starters()), (choices.sources, SOURCES)):
        if unknown := [name for name in given if name not in known]:
            raise InputError(tell("unknown", name=unknown[0], names=", ".join(known)))
    for name in (name for name in choices.asked if name in NEEDS):
        if not (getattr(choices, NEEDS[name]) or getattr(settings.sources, NEEDS[name])):
            raise InputError(tell("lacks", name=tell(name), what=tell(NEEDS[name])))
    if choices.model == "server" and "://" not in (choices.language or ""):
        raise InputError(tell("lacks", name=tell("server"), what=tell("language")))


def set_up(choices: Choices, settings: Settings, language: str = "en", data: Path | None = None) -> list[StepReport]:
    """Try each connection, save what worked, and import the archive. Call it only once the user has agreed."""
    check(choices, settings, language)
    tell, outcomes = partial(say, "setup", language), list[StepReport]()

    def worked(name: str, step: Callable[[], object]) -> bool:
        try:
            step()
            outcomes.append(StepReport(True, tell("works", name=tell(name))))
        except DubitoError as error:
            outcomes.append(StepReport(False, tell("fails", name=tell(name), cause=str(error).rstrip("."))))
        return outcomes[-1].worked

    sources: dict[str, Any] = {"use": []}
    for source, name in zip(choices.sources, choices.asked, strict=True):
        given = _given(choices, NEEDS.get(name, ""), "engine" if source == "web" else "")
        if worked(name, partial(_try_source, source, settings.sources.model_copy(update=given | {"cache_hours": 0}))):
            sources |= given | {"use": [*sources["use"], source]}
    models, changes = _models(choices, settings.models), dict[str, Any](sources=sources)
    if choices.model != "server" or worked("server", partial(_try_server, settings.models.model_copy(update=models))):
        changes |= {"profile": "quick" if choices.model == "none" else "careful", "models": models}
    outcomes.append(StepReport(True, tell("saved", path=_save(changes))))
    outcomes += [StepReport(False, tell("overridden", name=name)) for name in _overriding(changes)]
    if choices.starter:
        try:
            outcomes.append(StepReport(True, tell("imported", count=_import(choices.starter, settings, data))))
        except DubitoError as error:
            outcomes.append(StepReport(False, tell("not_imported", cause=error)))
    return outcomes


def _given(choices: Choices, *names: str) -> dict[str, Any]:
    return {name: value for name, value in choices if name in names and value}


def _models(choices: Choices, now: ModelSettings) -> dict[str, Any]:
    """None takes a setting out. One server's key never goes to another."""
    if choices.model == "server":
        moved = {"language_key": None, "language_name": "default"} if choices.language != now.language else {}
        return moved | _given(choices, "language", "language_name", "language_key")
    served = choices.model == "local" and "://" in now.language
    return dict.fromkeys(("language", "language_name", "language_key") if served else ())


def _try_source(name: str, settings: SourceSettings) -> None:
    if name == "web":
        engine(settings).search(_TRIAL, "en")
    elif name == "wikipedia":
        Wikipedia(settings).search(_TRIAL, "en")
    elif name == "google":
        Google(settings, DeskSettings()).checks(Claim(text=_TRIAL))
    else:
        path = {"worldbank": "indicator", "eurostat": "catalogue/toc/txt?lang=en"}[name]
        url = getattr(settings, f"{name}_url").rstrip("/")
        with Fetcher(settings.timeout, settings.contact).stream(f"{url}/{path}"):
            pass


def _try_server(settings: ModelSettings) -> None:
    Models(settings.model_copy(update={"score_cache": None})).language.ask(_GREETING, {"text": _TRIAL})


def _save(changes: dict[str, Any]) -> Path:
    """The file keeps its other settings and its comments. It may hold keys, so only its owner can read it."""
    import tomlkit

    path = settings_file().resolve()
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    _merge(document, changes)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.touch(0o600)
            draft.write_text(tomlkit.dumps(document), encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {path} ({error.strerror}). Name another file in DUBITO_SETTINGS.") from None
    return path


def _merge(table: Any, changes: dict[str, Any]) -> None:
    for name, value in changes.items():
        if value is None:
            table.pop(name, None)
        elif not isinstance(value, dict):
            table[name] = value.get_secret_value() if isinstance(value, SecretStr) else value
        elif value:
            table.setdefault(name, {})
            _merge(table[name], value)


def _overriding(changes: dict[str, Any]) -> list[str]:
    """The variables that win over what was just saved."""
    now = load_settings()
    differing = ["profile"] if changes.get("profile", now.profile) != now.profile else []
    for table in ("sources", "models"):
        saved = changes.get(table, {}).items()
        differing += [f"{table}__{name}" for name, value in saved if getattr(getattr(now, table), name) != value]
    return [variable for name in differing if os.environ.get(variable := f"DUBITO_{name.upper()}")]


def _import(name: str, settings: Settings, data: Path | None) -> int:
    folder = locate(name, data)
    with closing(Store(settings.archive, Models(settings.models).embedder)) as store:
        import_files(store.archive, [folder / file for file in dataset(name).starter], desk=settings.desk)
        return store.archive.count()
