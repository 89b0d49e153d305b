"""The one row that sums up a collection."""

from dataclasses import asdict, dataclass

import sqlalchemy as sa

from dubito.store.schema import collections


@dataclass
class State:
    """A row of `schema.collections`."""

    name: str
    embedder: str = ""
    dimensions: int = 0
    size: int = 0
    total_length: int = 0
    last_number: int = 0
    rewrites: int = 0
    revision: str = ""

    @classmethod
    def load(cls, connection: sa.Connection, name: str) -> "State":
        """The state of a collection, blank if nothing was ever put in."""
        row = connection.execute(sa.select(collections).where(collections.c.name == name)).mappings().first()
        return cls(**row) if row else cls(name)

    def save(self, connection: sa.Connection) -> None:
        """Write the state. The connection holds the write lock."""
        connection.execute(collections.delete().where(collections.c.name == self.name))
        connection.execute(collections.insert(), asdict(self))
