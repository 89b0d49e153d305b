"""`dubito text`."""

from typing import Annotated

import typer

from dubito.text.printing import printable


def text(
    location: Annotated[str, typer.Argument(metavar="FILE", help="A document, picture, recording or URL.")],
    lang: Annotated[str | None, typer.Option(help="A recording's language. Default: detected.")] = None,
) -> None:
    """Print a file's text as Dubito reads it, so that you can correct a scan or a transcription and use that."""
    from dubito.cli.inputs import open_speech
    from dubito.models import Models
    from dubito.settings import load_settings

    print(*map(printable, open_speech(location, Models(load_settings().models), lang).texts), sep="\n\n")
