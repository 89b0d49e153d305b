"""Getting a model onto the disk, once, in the form that is run."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from dubito.errors import ModelError
from dubito.models.catalog import PINS
from dubito.settings import cache_folder

_SMALL_FILES = ["*.json", "*.model", "*.txt"]
_OTHER_FORMATS = ["onnx/*", "openvino/*"]


def _repository(name: str) -> tuple[str, str | None]:
    repository, _, revision = name.partition("@")
    return repository, revision or (PINS[repository].revision if repository in PINS else None)


def identity(name: str) -> str:
    """Names these very weights: a hub model with its revision, or a folder's fingerprint wherever it is moved."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return "@".join(filter(None, _repository(name)))
    digest = hashlib.sha256()
    for path in sorted(p for p in folder.iterdir() if p.suffix in {".json", ".safetensors", ".bin"}):
        size = path.stat().st_size
        with path.open("rb") as file:
            for part in range(64):  # Samples: hashing a gigabyte at each start would take seconds.
                file.seek(size * part // 64)
                digest.update(file.read(4096))
    return f"folder@{digest.hexdigest()[:16]}"


def fetch(name: str) -> Path:
    """The folder of a model, downloaded if it is on the hub."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

    if not sys.stderr.isatty():
        disable_progress_bars()
    repository, revision = _repository(name)
    download = partial(snapshot_download, repository, revision=revision, ignore_patterns=_OTHER_FORMATS)
    try:
        folder = Path(download(allow_patterns=_SMALL_FILES))
        if name in PINS and not any(folder.glob("*.safetensors")):
            print(f"Downloading {name} ({PINS[name].megabytes} MB).", file=sys.stderr)
        for weights in ("model*.safetensors", "pytorch_model*.bin"):
            folder = Path(download(allow_patterns=[*_SMALL_FILES, weights]))
            if any(folder.glob(weights)):
                return folder
        cause = "no weights arrived"
    except Exception as error:  # The hub client raises its own, its HTTP library's and the system's errors.
        cause = type(error).__name__
    raise ModelError(
        f"Cannot download the model {name} ({cause}). Check the name and the connection to huggingface.co, "
        "or name a local folder in the [models] settings."
    )


def prepared(name: str, recipe: str, build: Callable[[Path, Path], None]) -> Path:
    """The folder that `build(source, out)` makes from a model. It appears whole or not at all."""
    key = identity(name)
    readable = re.sub(r"[^\w.-]+", "-", key.partition("@")[0].rpartition("/")[2])[:60]
    target = cache_folder() / "models" / f"{readable}-{hashlib.sha256(f'{key} {recipe}'.encode()).hexdigest()[:12]}"
    if target.is_dir():
        return target
    from filelock import FileLock

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not target.is_dir():
                source = fetch(name)
                print(f"Preparing {name} for this machine. This happens once.", file=sys.stderr)
                for abandoned in target.parent.glob(f"{target.name}.partial*"):
                    shutil.rmtree(abandoned, ignore_errors=True)
                draft = target.with_name(f"{target.name}.partial-{os.getpid()}")
                draft.mkdir()
                build(source, draft)
                draft.rename(target)
    except OSError as error:
        raise ModelError(
            f"Cannot prepare {name} in {target.parent} ({error}). Free some space or set DUBITO_CACHE elsewhere."
        ) from error
    return target
