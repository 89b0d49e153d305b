"""Word lists and messages: `<topic>/<language>.toml` in this folder."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

LANGUAGES = ("en", "it")


@cache
def lexicon(topic: str, language: str) -> dict[str, Any]:
    """A topic's table in a language, or in English where the language has none."""
    name = language if language in LANGUAGES else "en"
    return tomllib.loads((files(__name__) / topic / f"{name}.toml").read_text(encoding="utf-8"))


def say(topic: str, language: str, key: str, /, **values: object) -> str:
    """A sentence from the topic's `[messages]` table, filled in."""
    return str(lexicon(topic, language)["messages"][key]).format(**values)
