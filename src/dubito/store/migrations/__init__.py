"""Schema versions. A migration is `versions/NNNN_name.py`, and its revision is NNNN."""

import threading
from pathlib import Path

import sqlalchemy as sa

# Not Alembic's default name, which other programs' databases have too.
VERSION_TABLE = "dubito_version"

_FOLDER = Path(__file__).parent
_one_at_a_time = threading.Lock()  # Alembic keeps the running migration in a global


def versions() -> list[str]:
    """Every version that this release knows, oldest first. Read from file names: Alembic is slow to import."""
    return sorted(path.name[:4] for path in (_FOLDER / "versions").glob("[0-9][0-9][0-9][0-9]_*.py"))


def version(connection: sa.Connection) -> str:
    """The version of a store."""
    return str(connection.scalar(sa.text(f"SELECT version_num FROM {VERSION_TABLE}")))


def upgrade(connection: sa.Connection, version: str = "head") -> None:
    """Bring the schema up to `version` within the connection's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    with _one_at_a_time:
        command.upgrade(config, version)
