"""Options that several commands take."""

from pathlib import Path
from typing import Annotated, Literal

import typer

ArchiveOption = Annotated[
    str | None,
    typer.Option(
        "--archive",
        metavar="PATH|URL",
        help="SQLite file or PostgreSQL URL. Default: DUBITO_ARCHIVE, else your data folder.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
DataOption = Annotated[
    Path | None,
    typer.Option("--data", metavar="DIR", help="A local copy of the public sets, one folder a set. Default: download."),
]
ProfileOption = Annotated[
    Literal["careful", "quick"] | None,
    typer.Option(help="careful (the default) uses the language model; quick only the small models."),
]
DeviceOption = Annotated[str | None, typer.Option("--device", metavar="cpu|cuda", help="Where the models run.")]
TopOption = Annotated[
    int | None, typer.Option("--top", min=1, metavar="N", help="How many new claims of a speech to take. Default: 10.")
]
LimitOption = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N claims.")]
PlotsOption = Annotated[Path | None, typer.Option(metavar="DIR", help="Write the curves here.")]
AllOption = Annotated[bool, typer.Option("--all", help="Take every claim of a speech.")]
AdapterOutputOption = Annotated[
    Path, typer.Option(metavar="DIR", help="Where the adapter goes. A stopped run resumes here.")
]
StartFromOption = Annotated[Path | None, typer.Option(metavar="DIR", help="Go on from a reader's adapter.")]
TrainingDeviceOption = Annotated[str | None, typer.Option(metavar="cpu|cuda", help="Default: a GPU if there is one.")]
