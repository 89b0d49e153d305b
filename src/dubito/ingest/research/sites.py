"""What kind of site an address is on."""

import re

from dubito.check.retrieval.sources import is_listed
from dubito.ingest.lists.claimreview import host
from dubito.text.words import word_set

# Governments, armed forces, treaty bodies and universities, by endings that only they can register.
_OFFICIAL = re.compile(r"(?:^|\.)(?:gov|mil|int|edu|(?:gov|gob|gouv|govt|mil|edu|ac|nhs|police|parliament)\.[a-z]{2})$")


def _among(address: str, kind: str) -> bool:
    site = f".{host(address)}"
    return any(site.endswith(f".{listed}") for listed in word_set("sources", "en", kind))


def is_primary(address: str, trusted: list[str]) -> bool:
    """Whether it is the desk's trusted source, or the site of a body that keeps records."""
    return is_listed(address, trusted) or _among(address, "primary") or bool(_OFFICIAL.search(host(address) or ""))


def is_social(address: str) -> bool:
    """Whether anyone can post there."""
    return _among(address, "social")
