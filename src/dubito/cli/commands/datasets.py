"""`dubito datasets`."""

from typing import Annotated

import typer

from dubito.cli.options import DataOption, JsonOption


def datasets(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Sets to download.")] = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the public sets, or download the ones named."""
    import json

    from dubito.lab.datasets import catalogue, dataset, locate
    from dubito.settings import cache_folder

    for each in [dataset(name) for name in names or catalogue()]:
        folder = locate(each.name, data) if names else (data or cache_folder() / "datasets") / each.name
        here = folder.is_dir() and all((folder / name).is_file() for name in each.files)
        if as_json:
            facts = each.model_dump(include={"name", "about", "credit", "terms", "note"})
            print(json.dumps(facts | {"folder": str(folder) if here else None}))
            continue
        get = f"dubito datasets {each.name}" + (f" ({each.size})" if each.size else "") if each.files else None
        lines = {"By": each.credit, "Terms": each.terms, "Note": each.note}
        lines |= {"Here": str(folder)} if here else {"Get": get}
        print(f"{each.name}: {each.about}", *(f"  {key:<6}{text}" for key, text in lines.items() if text), "", sep="\n")
