"""Files that hold a desk's unpublished work."""

from pathlib import Path


def create_private(path: Path) -> None:
    """An empty file for its owner alone, unless one is there. SQLite gives its side files the same rights."""
    if not path.exists():
        path.touch(0o600)
