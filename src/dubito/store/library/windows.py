"""A long paragraph in parts that an embedding model reads to the end."""

import re

# The default embedder reads 128 tokens. A piece is about one token, or less in ordinary prose.
_PIECES_A_WINDOW = 110
_PIECE = re.compile(r"[a-zA-Z\u00c0-\u052f]{1,4}|\d\d?|\S")
_SENTENCE_ENDS = frozenset(".!?;。！？।")


def windows(text: str) -> list[str]:
    """Parts that together hold all of `text`, cut after a sentence where one ends near, else between words."""
    pieces = list(_PIECE.finditer(text))
    parts = []
    first = 0
    while first < len(pieces):
        last = min(first + _PIECES_A_WINDOW, len(pieces)) - 1
        if last < len(pieces) - 1:
            last = max(range(first + _PIECES_A_WINDOW // 2, last + 1), key=lambda i: (_break(text, pieces[i]), i))
        parts.append(text[pieces[first].start() : pieces[last].end()])
        first = last + 1
    return parts


def _break(text: str, piece: re.Match[str]) -> int:
    """How good a place to cut the end of `piece` is."""
    spaced = text[piece.end()].isspace()
    return 2 if piece[0] in _SENTENCE_ENDS and (spaced or not piece[0].isascii()) else int(spaced)
