"""Users' text, made safe to show."""

import re

_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """Text on one line, less the control characters that could drive a terminal or reverse what follows."""
    return " ".join(_UNSEEN.sub(" ", str(text)).split())
