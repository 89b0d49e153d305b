"""Where the sentences of a text begin and end."""

import re
from collections.abc import Iterator

from sentencex import get_sentence_boundaries

from dubito.records import Span

# sentencex keeps a quotation in one piece, however many sentences it has. It is shown the text without the marks.
_UNQUOTE = str.maketrans(dict.fromkeys('"“”«»', " "))
_LINE_BREAK = re.compile(r"\n(?=[^\S\n]*(?:[-*•#>]|\d{1,3}[.)] ))")
_CLOSING = '"”»'


def sentences(text: str, language: str) -> list[Span]:
    """Each sentence, without the white space around it. A single line break ends one only before a list item."""
    spans, start = [], 0
    for end in sorted({*_ends(text, language), *(found.end() for found in _LINE_BREAK.finditer(text)), len(text)}):
        piece = text[start:end]
        if piece.strip():
            spans.append(Span(start=end - len(piece.lstrip()), end=start + len(piece.rstrip())))
        start = end
    return spans


def _ends(text: str, language: str) -> Iterator[int]:
    shown = text.translate(_UNQUOTE).encode(errors="replace").decode()
    for boundary in get_sentence_boundaries(language, shown):
        end = boundary["start_index"] + len(boundary["text"].rstrip())
        while end < len(text) and text[end] in _CLOSING:
            end += 1
        yield end
