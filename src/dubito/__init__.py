"""Dubito: a fact-checking assistant that says when it cannot tell.

The names here are the public Python interface. Everything else may change.
"""

import os
from typing import TYPE_CHECKING, Any

from dubito.errors import DubitoError, InputError

if TYPE_CHECKING:
    from dubito.checker import Checker

__all__ = ["Checker", "DubitoError", "InputError"]

# Claims under check are confidential: no library may report on its use.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `dubito --help` loads no stage.
    if name == "Checker":
        from dubito.checker import Checker

        return Checker
    raise AttributeError(f"module 'dubito' has no attribute {name!r}")
