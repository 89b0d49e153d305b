"""`dubito text`."""

from typing import Annotated

import typer

from dubito.cli.opening import configured_models
from dubito.text.printing import printable


def text(
    location: Annotated[str, typer.Argument(metavar="FILE", help="A document, picture, recording or URL.")],
    lang: Annotated[str | None, typer.Option(help="A recording's language. Default: detected.")] = None,
) -> None:
    """Print a file's text as Dubito reads it, so that you can correct a scan or a transcription and use that."""
    from dubito.cli.inputs import open_speech

    print(*map(printable, open_speech(location, configured_models(), lang).texts), sep="\n\n")
