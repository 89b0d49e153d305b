"""Getting a model onto the disk, once, in the form that is run."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from dubito.errors import ModelError
from dubito.models.catalog import PINS
from dubito.settings import cache_folder

_SMALL_FILES = ["*.json", "*.model", "*.txt"]
_OTHER_FORMATS = ["onnx/*", "openvino/*", "runs/*"]
# A prepared model takes at least this share of its download's size.
_PREPARED_SHARE = 0.6


def _repository(name: str) -> tuple[str, str | None]:
    repository, _, revision = name.partition("@")
    return repository, revision or (PINS[repository].revision if repository in PINS else None)


def identity(name: str) -> str:
    """Names these very weights: a hub model with its revision, or a fingerprint of files wherever they are moved."""
    local = Path(name).expanduser()
    if not local.exists():
        return "@".join(filter(None, _repository(name)))
    held = sorted(p for p in local.glob("*") if p.suffix in {".json", ".safetensors", ".bin"})
    return f"folder@{fingerprint(held if local.is_dir() else [local])}"


def fingerprint(paths: Iterable[Path]) -> str:
    """From samples: hashing a gigabyte at each start would take seconds."""
    digest = hashlib.sha256()
    for path in paths:
        size = path.stat().st_size
        with path.open("rb") as file:
            for part in range(64):
                file.seek(size * part // 64)
                digest.update(file.read(4096))
    return digest.hexdigest()[:16]


def _require_pinned_files(name: str, folder: Path) -> None:
    for file, expected in PINS[name].files.items() if name in PINS else ():
        with (folder / file).open("rb") as content:
            if hashlib.file_digest(content, "sha256").hexdigest() != expected:
                raise ModelError(
                    f"{file} of {name} is not the file that Dubito was measured with. Delete {folder.parents[1]} "
                    f"to download it again. To use it as it is, set models.language to {name}@main."
                )


def to_download(names: Iterable[str]) -> dict[str, int]:
    """The pinned models among `names` that this machine has never prepared, with their sizes in megabytes."""
    ready = [path.name.rpartition("-")[0] for path in (cache_folder() / "models").glob("*/")]
    return {name: PINS[name].megabytes for name in names if name in PINS and _readable(name) not in ready}


def _readable(key: str) -> str:
    return re.sub(r"[^\w.-]+", "-", key.partition("@")[0].rpartition("/")[2])[:60]


def _require_room(name: str, folder: Path, share: float) -> None:
    """Refuse at once what would fill the disk half-way through. `share` is of the size of the model's download."""
    needed, free = round(share * PINS[name].megabytes), shutil.disk_usage(folder).free // 10**6
    if free < needed:
        raise ModelError(
            f"{name} needs {needed:,} MB in {folder}, which has {free:,} MB free. "
            "Free some space, or set HF_HOME and DUBITO_CACHE elsewhere."
        )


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
            _require_room(name, folder, 1 + _PREPARED_SHARE)
            print(f"Downloading {name} ({PINS[name].megabytes} MB).", file=sys.stderr)
        for weights in ("model*.safetensors", "pytorch_model*.bin"):
            folder = Path(download(allow_patterns=[*_SMALL_FILES, weights]))
            if any(folder.glob(weights)):
                _require_pinned_files(name, folder)
                return folder
        cause = "no weights arrived"
    except ModelError:
        raise
    except Exception as error:  # The hub client raises its own, its HTTP library's and the system's errors.
        cause = type(error).__name__
    raise ModelError(
        f"Cannot download the model {name} ({cause}). Check the name and the connection to huggingface.co, "
        "or name a local folder in the [models] settings."
    )


def prepared(name: str, recipe: str, build: Callable[[Path, Path], None]) -> Path:
    """The folder that `build(source, out)` makes from a model. It appears whole or not at all."""
    key = identity(name)
    digest = hashlib.sha256(f"{key} {recipe}".encode()).hexdigest()[:12]
    target = cache_folder() / "models" / f"{_readable(key)}-{digest}"
    if target.is_dir():
        return target
    from filelock import FileLock

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not target.is_dir():
                if name in PINS:
                    _require_room(name, target.parent, _PREPARED_SHARE)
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
