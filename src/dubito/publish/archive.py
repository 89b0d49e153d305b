"""The archive as JSON Lines, CSV or ClaimReview. Each imports as the same archive."""

from collections.abc import Iterable
from typing import TextIO

from dubito.publish.claimreview import as_json, claim_review
from dubito.publish.tables import write_csv
from dubito.records import Entry
from dubito.settings.desk import DeskSettings


def export(entries: Iterable[Entry], kind: str, out: TextIO, desk: DeskSettings) -> None:
    """Write entries one by one, so that memory does not grow with the archive."""
    if kind == "csv":
        write_csv(list(Entry.model_fields), (list(entry.model_dump(mode="json").values()) for entry in entries), out)
    elif kind == "claimreview":
        out.write("[")
        for number, entry in enumerate(entries):
            review = as_json(claim_review(entry, desk))
            out.write(f"{',' if number else ''}\n{review}")
        out.write("\n]\n")
    else:
        out.writelines(f"{entry.model_dump_json()}\n" for entry in entries)
