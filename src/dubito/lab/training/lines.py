"""JSON Lines files of cases."""

from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from dubito.errors import InputError
from dubito.ingest.files import decode, opened
from dubito.records import Record, explain

Line = TypeVar("Line", bound=Record)


def read_lines(path: Path, kind: type[Line]) -> list[Line]:
    """A JSON Lines file of cases of any kind."""
    with opened(path) as file:
        lines = decode(file.read(), str(path)).split("\n")
    required = [repr(name) for name, field in kind.model_fields.items() if field.is_required()]
    remedy = f"Each line is JSON with {', '.join(required)}."
    cases = []
    for number, line in enumerate(lines, 1):
        try:
            cases += [kind.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise InputError(f"{path}, line {number}: {explain(error)}. {remedy}") from None
    if not cases:
        raise InputError(f"{path} holds no cases. {remedy}")
    return cases
