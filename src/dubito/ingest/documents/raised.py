"""Raised text: a footnote's mark is no part of the sentence, but a power or an ordinal's ending is."""

import re

_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_LENGTH = re.compile(r"(?<![^\W\d])(?:[kcdm]?m|Km|ft|mi|yd)$")
_TEN = re.compile(r"(?<![\d.,$€£])10$")
_POWER = re.compile(r"[-−]\d{1,2}|[2-9]|[1-9]\d")
_NOTE = re.compile(r"[\W\d]*|\W*(?:[a-z]|[ivx]+)\W*|\[.*\]")


def raised(before: str, mark: str) -> str:
    """What the raised text `mark` reads as, after the text `before`."""
    said, last = mark.strip(), before[-4:]
    if (said in ("2", "3") and _LENGTH.search(last)) or (_TEN.search(last) and _POWER.fullmatch(said)):
        return mark.translate(_RAISED)
    if last[-1:].isdecimal() and said == "o":
        return mark.replace("o", "º")
    if _NOTE.fullmatch(said):
        return " " if mark[-1:].isspace() else ""
    return mark
