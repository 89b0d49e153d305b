"""Who may sign in. Passwords and tokens are stored only as hashes."""

import hashlib
import hmac
import secrets
import time
import unicodedata

import sqlalchemy as sa

from dubito.errors import InputError
from dubito.store import Store
from dubito.store.schema import user_tokens, users

MIN_PASSWORD = 10
MAX_NAME = 60
SCRYPT = "16384 8 5"
"""N, r and p for new passwords. Each stored hash keeps its own."""


def _hashed(password: str, salt: bytes, parameters: str) -> bytes:
    n, r, p = map(int, parameters.split())
    # An accented letter is typed as one code point on one system and as two on another.
    typed = unicodedata.normalize("NFKC", password).encode()
    return hashlib.scrypt(typed, salt=salt, n=n, r=r, p=p, maxmem=256 * n * r)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _is_name(name: str) -> bool:
    return 0 < len(name) <= MAX_NAME and name.isprintable() and name == name.strip()


class Users:
    """Named users, and the tokens of their browsers and scripts."""

    def __init__(self, store: Store) -> None:
        self._database = store.database

    def add(self, name: str, password: str) -> None:
        """Add a user, or give one a new password, which ends their sessions and tokens."""
        if not _is_name(name):
            raise InputError(f"That name cannot be used. Give 1 to {MAX_NAME} printable characters.")
        if len(password) < MIN_PASSWORD:
            raise InputError(f"The password is too short. Give at least {MIN_PASSWORD} characters.")
        salt = secrets.token_bytes(16)
        row = {"name": name, "salt": salt, "password": _hashed(password, salt, SCRYPT), "scrypt": SCRYPT}
        self._database.execute(*_forgetting(name), users.insert().values(row))

    def remove(self, name: str, *, opening: bool = False) -> None:
        """Remove a user. Their name stays in the history of the cases. Only `opening` removes the last one."""
        self._require(name)
        with self._database.write() as connection:
            for statement in _forgetting(name):
                connection.execute(statement)
            if not (opening or connection.scalar(sa.select(sa.func.count()).select_from(users))):
                raise InputError(
                    f"{name} is the last user, and with no user nobody is asked to sign in. Add another first, "
                    "or give --open to let in anyone who can reach the workbench."
                )

    def names(self) -> list[str]:
        """All users."""
        return sorted(row.name for row in self._database.rows(users.select()))

    def verify(self, name: str, password: str) -> bool:
        """Whether the password is the user's. An unknown name takes as long as a known one."""
        row = next(iter(self._database.rows(users.select().filter_by(name=name if _is_name(name) else ""))), None)
        hashed = _hashed(password, row.salt, row.scrypt) if row else _hashed(password, b"", SCRYPT)
        return row is not None and hmac.compare_digest(hashed, row.password)

    def issue(self, name: str, seconds: float | None = None) -> str:
        """A new token that stands for the user, for so long or until it is revoked."""
        self._require(name)
        token, now = secrets.token_urlsafe(32), time.time()
        row = {"digest": _digest(token), "name": name, "expires": None if seconds is None else now + seconds}
        expired = user_tokens.delete().where(user_tokens.c.expires < now)
        self._database.execute(expired, user_tokens.insert().values(row))
        return token

    def holder(self, token: str) -> str | None:
        """The user that a token stands for."""
        valid = user_tokens.c.expires.is_(None) | (user_tokens.c.expires > time.time())
        rows = self._database.rows(user_tokens.select().filter_by(digest=_digest(token)).where(valid))
        return next((row.name for row in rows), None)

    def revoke(self, token: str) -> None:
        """Make a token worthless."""
        self._database.execute(user_tokens.delete().filter_by(digest=_digest(token)))

    def _require(self, name: str) -> None:
        if name not in self.names():
            raise InputError(f"There is no user {name!r}. See `dubito users list`.")


def _forgetting(name: str) -> list[sa.Delete]:
    return [table.delete().filter_by(name=name) for table in (user_tokens, users)]
