"""Columns that need a different type on each database."""

import struct
from collections.abc import Callable
from typing import Any

import numpy as np
import sqlalchemy as sa

from dubito.models.protocols import Floats

_HEADER = struct.Struct(">HH")  # pgvector's binary form: dimensions, a reserved zero, then big-endian floats


class _Blob(sa.TypeDecorator[Floats]):
    impl = sa.LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Floats | None, dialect: sa.Dialect) -> bytes:
        return np.asarray(value, "<f4").tobytes()

    def process_result_value(self, value: Any, dialect: sa.Dialect) -> Floats:
        return np.frombuffer(value, "<f4")


class _PgVector(sa.types.UserDefinedType[Floats]):
    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        return "vector"

    def column_expression(self, column: sa.ColumnElement[Floats]) -> sa.ColumnElement[Floats]:
        return sa.func.vector_send(column, type_=self)

    def result_processor(self, dialect: sa.Dialect, coltype: object) -> Callable[[Any], Floats]:
        return lambda value: np.frombuffer(value, ">f4", offset=_HEADER.size).astype(np.float32)


def pgvector_bytes(vector: Floats) -> bytes:
    """A vector as a binary COPY takes it."""
    return _HEADER.pack(len(vector), 0) + vector.astype(">f4").tobytes()


Vector = _Blob().with_variant(_PgVector(), "postgresql")

# Sorted by code point on both databases, whatever the server's locale.
Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def storable(text: str) -> str:
    """`text` without NUL, which PostgreSQL cannot hold, and without half characters, which UTF-8 cannot."""
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()
