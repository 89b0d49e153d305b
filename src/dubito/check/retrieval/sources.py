"""Which sources a desk trusts or excludes, and which paragraphs are copies."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatch
from pathlib import Path

import regex

from dubito.records import Paragraph
from dubito.settings.evidence import EvidenceSettings
from dubito.text.words import fold

# Words, and figures with all that gives them their value: -3.5% is no copy of 3.5%, nor $5 of €5.
_TELLING = regex.compile(r"(?:(?<!\w)[-+])?\d+(?:[.,]\d+)*|[\p{L}\p{M}]+|[\p{Sc}%‰<>]")
# A dateline such as "ROME (AP) — ", or a credit in brackets at the end.
_CREDIT = regex.compile(r"^[A-Z ,.]{0,30}\([^)]{1,30}\)|\(\D{1,30}\)\W*$")


def is_listed(source: str, patterns: Iterable[str]) -> bool:
    """Whether a site (with its subdomains), an address, a file, a folder or a wildcard pattern names the source."""
    return any(fnmatch(source, pattern) or _lies_under(source, pattern) for pattern in patterns if pattern.strip())


def _lies_under(source: str, pattern: str) -> bool:
    if "://" in source:
        (host, path), (site, prefix) = _address(source), _address(pattern)
        return f".{host}".endswith(f".{site}") and path[: len(prefix)] == prefix
    file, named = Path(source).resolve(), Path(pattern).expanduser()
    return file.is_relative_to(named.resolve()) or (
        not named.is_absolute() and file.parts[-len(named.parts) :] == named.parts
    )


def _address(url: str) -> tuple[str, list[str]]:
    authority, *path = url.split("://", 1)[-1].split("#")[0].split("?")[0].split("/")
    host = authority.rpartition("@")[2].split(":")[0].lower()
    return host.removeprefix("www."), [part for part in path if part]


def admitted(paragraphs: Sequence[Paragraph], settings: EvidenceSettings) -> list[Paragraph]:
    """The paragraphs of sources not excluded, in order. Of several copies one stays, from a trusted source if any."""
    sources = {paragraph.source for paragraph in paragraphs}
    excluded = {source for source in sources if is_listed(source, settings.excluded)}
    trusted = {source for source in sources if is_listed(source, settings.trusted)}
    kept: dict[str, Paragraph] = {}
    for paragraph in paragraphs:
        if paragraph.source in excluded or not (key := _wording(paragraph.text)):
            continue
        if key not in kept or (paragraph.source in trusted and kept[key].source not in trusted):
            kept[key] = paragraph
    return list(kept.values())


def wording(text: str) -> str:
    """What copies of a sentence have in common."""
    return _wording(_CREDIT.sub(" ", text))


def _wording(text: str) -> str:
    return " ".join(_TELLING.findall(fold(text)))
