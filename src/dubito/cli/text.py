"""`dubito text`."""

from typing import Annotated

import typer


def text(location: Annotated[str, typer.Argument(metavar="FILE", help="A document, picture or URL.")]) -> None:
    """Print a document's text as Dubito reads it, so that you can correct a scan and use that instead."""
    from dubito.cli.render import warn
    from dubito.ingest.documents.evidence import cautions, open_document
    from dubito.publish.report import printable

    document = open_document(location)
    for caution in cautions(document, location):
        warn(caution)
    print(*map(printable, document.texts), sep="\n\n")
