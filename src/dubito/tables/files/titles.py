"""The titles that a user gives to tables whose files do not say what they count."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from dubito.errors import InputError
from dubito.records import Paragraph
from dubito.records.tables import Table

_FOR_A_FILE = re.compile(r"([^=]+\.[A-Za-z]{3,8})=(.+)", re.DOTALL)


def with_titles(paragraphs: Sequence[Paragraph], titles: Sequence[str]) -> list[Paragraph]:
    """A title is FILE=TITLE, or stands alone if there is no doubt which file it is for."""
    tables = [each for each in paragraphs if isinstance(each, Table)]
    sources = list(dict.fromkeys(table.source for table in tables))
    given: dict[str, str] = {}
    for title in sorted(filter(str.strip, titles), key=lambda each: not _FOR_A_FILE.fullmatch(each)):
        if named := _FOR_A_FILE.fullmatch(title):
            meant, title = [source for source in sources if PurePath(source).name == PurePath(named[1]).name], named[2]
        else:
            untitled = dict.fromkeys(table.source for table in tables if not table.title)
            meant = [source for source in untitled or sources if source not in given]
        if not meant:
            raise InputError(f"No table among the evidence takes the title {title!r}. Give the table, or no title.")
        if len(meant) > 1 and not named:
            example = f"{PurePath(meant[0]).name}={title}"
            raise InputError(f"The title could be for any of {len(meant)} files. Say which, as in {example!r}.")
        given |= dict.fromkeys(meant, title)
    return [
        each.titled(given[each.source]) if isinstance(each, Table) and each.source in given else each
        for each in paragraphs
    ]
