"""From boxes of text on pages to paragraphs in reading order. PDFs and recognised pictures have nothing more."""

import re
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from dubito.ingest.documents.prose import ends_sentence
from dubito.tables.files.inside import Word
from dubito.text.sentences import sentences

Row = list[Word]
"""Words on one baseline, which may belong to several columns."""

_BROKEN_WORD = re.compile("(.?)[\x02\ufffe\xad] ?(?=(.?))")
_PAGE_NUMBER = re.compile(r"(?<![\d.,])\d{1,3}(?![.,]?\d)")
_GUTTER, _COLUMN_WORDS = 0.7, 3
_MARGIN_ROWS = 2
# Type of one size: a PDF says how tall it is, while a picture's lines differ by the letters in them.
TYPESET, SEEN = 0.13, 0.4


class Block(NamedTuple):
    """A paragraph, the height of its type, and whether its last line is as long as the lines of running text."""

    text: str
    height: float
    full: bool


def line(row: Row) -> Word:
    """The words as one box."""
    middle = sorted(row, key=lambda word: word.height)[len(row) // 2]
    return middle._replace(text=" ".join(word.text for word in row), left=row[0].left, right=row[-1].right)


def rows(words: Iterable[Word]) -> list[Row]:
    """Words that follow one another along a baseline."""
    found: list[Row] = []
    for word in words:
        last = found[-1][-1] if found else None
        if last and abs(last.bottom - word.bottom) < max(last.height, word.height) / 2 and word.left >= last.left:
            found[-1].append(word)
        else:
            found.append([word])
    return found


def _gutters(words: Iterable[Word]) -> Iterator[float]:
    """The middle of each upright strip that no word touches."""
    reach = None
    for word in sorted(words, key=lambda each: each.left):
        if reach is not None and word.left - reach > _GUTTER * word.height:
            yield (word.left + reach) / 2
        reach = word.right if reach is None else max(reach, word.right)


def _is_prose(column: Sequence[Row]) -> bool:
    """Rather than a table's cells, which are read across."""
    return len(column) > 1 and statistics.median(len(line(row).text.split()) for row in column) > _COLUMN_WORDS


def _columns(run: Sequence[Row]) -> list[Row]:
    for gutter in _gutters(word for row in run for word in row):
        left = [own for row in run if (own := [word for word in row if word.left < gutter])]
        right = [own for row in run if (own := [word for word in row if word.left >= gutter])]
        if _is_prose(left) and _is_prose(right):
            return [*left, *_columns(right)]
    return list(run)


def in_reading_order(page: Sequence[Row]) -> list[Word]:
    """The lines. Where rows run across a gutter, one column comes after the other."""
    runs: list[list[Row]] = []
    for row in page:
        if runs and any(_gutters(word for each in [*runs[-1], row] for word in each)):
            runs[-1].append(row)
        else:
            runs.append([row])
    return [line(row) for run in runs for row in _columns(run)]


def _in_margins(page: Sequence[Row]) -> list[Row]:
    """The top and bottom rows that stand apart from the rest, and are no sentence."""
    ordered, found = sorted(page, key=lambda row: row[0].bottom), []
    for edge in (ordered, ordered[::-1]):
        gaps = (abs(a[0].bottom - b[0].bottom) > 2 * a[0].height for a, b in pairwise(edge[: _MARGIN_ROWS + 1]))
        found += edge[: next((count for count, apart in enumerate(gaps, 1) if apart), 0)]
    return [row for row in found if not ends_sentence(row[-1].text)]


def _signatures(row: Row, number: int) -> set[str]:
    """The row's text, and the same with each small number taken for the page's."""
    text = line(row).text
    counted = _PAGE_NUMBER.finditer(text)
    return {text, *(f"{text[: n.start()]}\0{int(n[0]) - number}\0{text[n.end() :]}" for n in counted)}


def without_furniture(pages: Mapping[int, Sequence[Row]]) -> dict[int, list[Row]]:
    """The pages less their running headers, footers and page numbers: margin rows that another page repeats."""
    margins = {n: [(row, _signatures(row, n)) for row in _in_margins(page)] for n, page in pages.items()}
    seen = Counter(key for found in margins.values() for key in {key for _, keys in found for key in keys})
    kept = {}
    for number, page in pages.items():
        running = [row for row, keys in margins[number] if any(seen[key] > 1 for key in keys)]
        kept[number] = [row for row in page if row not in running]
    return kept


def _mend(broken: re.Match[str]) -> str:
    """The hyphen goes from "statis-tics" and stays in "COVID-19"."""
    return broken[1] if broken[1].isalpha() and broken[2].islower() else f"{broken[1]}-"


def _differ(one: float, other: float, tolerance: float) -> bool:
    return abs(one - other) > tolerance * max(one, other)


def blocks(lines: Sequence[Word], tolerance: float = TYPESET) -> list[Block]:
    """Lines are parted into paragraphs by their spacing, type, length and indent."""
    if not lines:
        return []
    drops = sorted(a.bottom - b.bottom for a, b in pairwise(lines) if a.bottom - b.bottom > a.height / 2)
    pitch = drops[len(drops) // 4] if drops else 0.0
    width = statistics.median_high(each.right - each.left for each in lines)
    groups = [[lines[0]]]
    for above, below in pairwise(lines):
        drop, ended = above.bottom - below.bottom, ends_sentence(above.text)
        stops = drop < 0 or drop > 1.7 * below.height or above.right - above.left < 0.8 * width
        indented = below.left - above.left > below.height / 2
        apart = drop > 1.3 * pitch and (ended or not below.text[0].islower())
        if apart or _differ(above.height, below.height, tolerance) or (ended and (stops or indented)):
            groups.append([below])
        else:
            groups[-1].append(below)
    return [
        Block(" ".join(each.text for each in own), own[0].height, own[-1].right - own[-1].left >= 0.6 * width)
        for own in groups
    ]


def paragraphs(pages: Mapping[int, Sequence[Block]], tolerance: float = TYPESET) -> list[tuple[int, str]]:
    """Each with its page. A sentence that a page's end or a footnote breaks off is finished where it began."""
    sizes = Counter[float]()
    for block in (block for page in pages.values() for block in page):
        sizes[round(block.height, 1)] += len(block.text)
    body = max(sizes, key=sizes.__getitem__, default=0.0)
    found, broken = list[tuple[int, str]](), None
    for number, page in pages.items():
        for block in page:
            text = block.text
            if _differ(block.height, body, tolerance):
                broken = broken if block.height < body else None
                found.append((number, text))
                continue
            if broken and _goes_on(broken[1], text, found[broken[0]][0], number, len(found) - broken[0] > 1):
                end, (first, begun) = sentences(text, "en")[0].end, found[broken[0]]
                found[broken[0]], text = (first, f"{begun} {text[:end]}"), text[end:].strip()
            if text:
                found.append((number, text))
            broken = None if ends_sentence(block.text) or not text else (len(found) - 1, block)
    return [(number, _BROKEN_WORD.sub(_mend, text)) for number, text in found]


def _goes_on(broken: Block, text: str, began: int, number: int, past_a_note: bool) -> bool:
    interrupted = number - began == 1 or (number == began and past_a_note)
    return interrupted and (broken.full or text[0].islower())
