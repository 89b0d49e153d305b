"""The public sets that the benchmarks use."""

from pathlib import Path

from dubito.errors import InputError


def locate(name: str, data: Path | None) -> Path:
    """The folder of a set in the local copy `data`."""
    if data is None or not (data / name).is_dir():
        raise InputError(f"There is no copy of {name}. Give --data a folder that holds {name}/.")
    return data / name
