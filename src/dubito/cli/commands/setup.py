"""`dubito setup`."""

import os
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

import typer

from dubito.cli.options import DataOption
from dubito.errors import InputError
from dubito.lexicon import say

if TYPE_CHECKING:
    from dubito.setting_up import Choices
    from dubito.settings import Settings

_say = partial(say, "setup", "en")


def _pick(title: str, options: Mapping[str, str], default: str) -> str:
    print(f"\n{title}", *(f"  {name:12} {about}" for name, about in options.items()), sep="\n")
    while (answer := typer.prompt("Your choice", default).strip().lower()) not in options:
        print(_say("unknown", name=answer, names=", ".join(options)))
    return str(answer)


def _typed(name: str, now: Any) -> str | None:
    """A key is not shown, and Enter keeps the one that is set."""
    if not name.endswith("_key"):
        return str(typer.prompt(_say(name), now)).strip()
    kept = f" ({_say('kept')})" if now else ""
    return str(typer.prompt(_say(name) + kept, "", hide_input=True, show_default=False)).strip() or None


def _interview(choices: "Choices", settings: "Settings") -> dict[str, Any]:
    from dubito.setting_up import NEEDS, SOURCES, starters
    from dubito.settings.desk import EngineName

    starter = _pick(_say("starter_title"), starters() | {"none": _say("no_starter")}, choices.starter or "none")
    said: dict[str, Any] = {"starter": None if starter == "none" else starter, "sources": []}
    print(f"\n{_say('sources_title')}")
    for source in SOURCES:
        if typer.confirm(f"  {_say(source)}. {_say(f'{source}_sends')}", source in choices.sources):
            said["sources"].append(source)
    if "web" in said["sources"]:
        engines = {name: _say(f"{name}_sends") for name in get_args(EngineName)}
        said["engine"] = _pick(_say("engine_title"), engines, choices.engine)
    for name in (NEEDS[name] for name in choices.model_copy(update=said).asked if name in NEEDS):
        said[name] = _typed(name, getattr(choices, name) or getattr(settings.sources, name))
    models = {name: _say(f"{name}_sends") for name in ("local", "server", "none")}
    said["model"] = _pick(_say("model_title"), models, choices.model)
    if said["model"] == "server":
        said["language"] = _typed("language", choices.language)
        said["language_name"] = _typed("language_name", choices.language_name or "default")
        said["language_key"] = _typed("language_key", settings.models.language_key)
    return said


def _summary(choices: "Choices", settings: "Settings") -> Iterator[str]:
    from dubito.setting_up import downloads

    if choices.starter:
        yield f"{choices.starter}: {_say('starter_sends')}"
    for name in (*choices.asked, choices.model):
        yield f"{_say(name)}: {_say(f'{name}_sends')}"
    yield from filter(None, [downloads(settings, choices.model, "en"), _say("trial")])


def setup(
    starter: Annotated[str | None, typer.Option(metavar="NAME", help="x-fact-it, x-fact or datacommons.")] = None,
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="web, wikipedia, google, worldbank, eurostat or none. Repeatable."),
    ] = None,
    engine: Annotated[
        Literal["duckduckgo", "brave", "tavily", "searxng"] | None, typer.Option(help="What searches the web.")
    ] = None,
    contact: Annotated[str | None, typer.Option(help="Your e-mail or site, which Wikipedia asks for.")] = None,
    model: Annotated[
        str | None, typer.Option(metavar="local|none|URL", help="The language model, or its server's address.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Ask nothing. Keys come from their DUBITO_ variables.")] = False,
    data: DataOption = None,
) -> None:
    """Choose a starter archive, the sources that may be asked and a model. Nothing is sent until you agree."""
    from dubito.setting_up import Choices, check, current, set_up
    from dubito.settings import load_settings, settings_file

    if os.environ.get("DUBITO_SETTINGS") and not (path := settings_file()).exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
    settings = load_settings()
    given: dict[str, Any] = {"starter": starter, "engine": engine, "contact": contact, "model": model}
    given |= {"sources": source and [name for name in dict.fromkeys(source) if name != "none"]}
    given |= {"model": "server", "language": model} if model not in (None, "local", "none") else {}
    choices = current(settings).model_copy(update={name: value for name, value in given.items() if value is not None})
    try:
        if not yes:
            choices = Choices.model_validate(dict(choices) | _interview(choices, settings))
        check(choices, settings, "en")
        print("", *_summary(choices, settings), "", sep="\n")
        agreed = yes or typer.confirm(_say("agree"))
    except typer.Abort:
        if sys.stdin.isatty():
            raise
        raise InputError("Nobody is there to answer. Give the choices as options, with --yes.") from None
    if not agreed:
        print(_say("nothing_done"))
        return
    outcomes = set_up(choices, settings, data=data)
    print(*(outcome.text for outcome in outcomes), sep="\n")
    if not all(outcome.worked for outcome in outcomes):
        raise typer.Exit(1)
    print('Now try: dubito check "a claim", or dubito serve.')
