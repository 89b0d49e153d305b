"""What a release offered stays on offer. To lock a new release, run this file: it rewrites surface.txt."""

import inspect
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import typer.main

import dubito
from dubito.cli.app import app
from dubito.records import ClaimInput, Entry, Failure, Result
from dubito.settings import Settings
from dubito.web.app import create_app

LOCKED = Path(__file__).with_name("surface.txt")


def python():
    yield from (f"export {name}" for name in dubito.__all__)
    for name in ("__init__", "check", "match", "triage", "decompose"):
        for place, each in enumerate(inspect.signature(getattr(dubito.Checker, name)).parameters.values()):
            position = place if each.kind is each.POSITIONAL_OR_KEYWORD else each.kind.name.lower()
            yield f"argument Checker.{name} {each.name} {position}"


def commands(command, path="dubito"):
    yield f"command {path}"
    for parameter in command.params:
        usage, _ = parameter.get_help_record(typer.Context(command)) or ("", "")
        for flag in parameter.opts:
            yield f"flag {path} {flag}"
            yield from (f"flag {path} {flag} = {choice}" for choice in re.findall(r"[\w-]+(?=\|)|(?<=\|)[\w-]+", usage))
    for name, below in getattr(command, "commands", {}).items():
        yield from commands(below, f"{path} {name}")


def fields(schema, definitions, path):
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    yield from (f"{path} = {value}" for value in schema.get("enum", [schema["const"]] if "const" in schema else []))
    for name, below in schema.get("properties", {}).items():
        yield f"{path}.{name}"
        yield from fields(below, definitions, f"{path}.{name}")
    for below in [*schema.get("anyOf", []), *schema.get("oneOf", []), schema.get("items")]:
        yield from fields(below, definitions, path) if isinstance(below, dict) else ()


def records():
    for record in (ClaimInput, Entry, Failure, Result, Settings):
        schema = record.model_json_schema()
        yield from fields(schema, schema.get("$defs"), f"field {record.__name__}")


def api():
    with TemporaryDirectory() as folder, dubito.Checker(Path(folder, "a.db")) as checker:
        described = create_app(checker).openapi()
    for path, operations in described["paths"].items():
        for method, operation in operations.items():
            yield f"route {method} {path}"
            yield from (f"route {method} {path} {each['name']}" for each in operation.get("parameters", []))
    for name, schema in described["components"]["schemas"].items():
        yield from (f"api {name}.{field}" for field in schema.get("properties", {}))


def surface():
    return {*python(), *commands(typer.main.get_command(app)), *records(), *api()}


def test_nothing_released_is_gone():
    assert set(LOCKED.read_text().splitlines()) - surface() == set()


if __name__ == "__main__":
    LOCKED.write_text("".join(f"{line}\n" for line in sorted(surface())))
