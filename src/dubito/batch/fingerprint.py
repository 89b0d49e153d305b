"""All that a result depends on, apart from its own row."""

import hashlib
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dubito.checker import Checker

# These change where and how fast the work is done, never its outcome.
_IMMATERIAL: dict[str, Any] = {"archive": True, "models": {"threads", "score_cache", "language_requests"}}
_PACKAGE = Path(__file__).parents[1]


def fingerprint(checker: Checker, verb: str) -> bytes:
    """A hash of the release, options and prompts, the settings and the files they name, evidence and the store."""
    settings = checker.settings.model_dump(mode="json", exclude=_IMMATERIAL)
    parts: list[object] = [version("dubito"), verb, checker.method, checker.top_k, settings, *_named_files(settings)]
    parts += [checker.skipped, *checker.documents]
    if verb != "triage":
        parts += [checker.store.archive.index.state().revision, checker.store.library.index.state().revision]
    if verb in ("check", "decompose"):
        parts += checker.examples()
    # Prompts, word lists and fitted weights. `match` and `triage` also go by whether a profile was asked for.
    parts += [path.read_bytes() for kind in ("toml", "json") for path in sorted(_PACKAGE.rglob(f"*.{kind}"))]
    parts += ["profile" in checker.settings.model_fields_set]
    digest = hashlib.sha256()
    for part in parts:
        digest.update(ascii(part).encode())
    return digest.digest()


def _named_files(setting: object) -> Iterator[tuple[str, int, int]]:
    """A model or calibration can be trained again under the same name."""
    if isinstance(setting, dict):
        for value in setting.values():
            yield from _named_files(value)
    elif isinstance(setting, str) and setting:
        try:
            path = Path(setting).expanduser()
            files = sorted(path.iterdir()) if path.is_dir() else [path]
            yield from [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        except (OSError, RuntimeError, ValueError):
            return  # Most settings name no file.
