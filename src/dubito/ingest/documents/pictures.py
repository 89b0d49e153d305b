"""Screenshots and scans, by RapidOCR, whose models ship with it."""

import math
import re
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from io import BytesIO
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from dubito.errors import InputError
from dubito.ingest.documents import layout
from dubito.ingest.documents.prose import Document
from dubito.lexicon import LANGUAGES
from dubito.limits import MAX_PICTURE_LETTERS, MAX_PICTURE_SIDE, MAX_PIXELS, MAX_SCANNED_PAGES
from dubito.tables.files.inside import Word
from dubito.text.words import stop_words

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")
SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP", re.DOTALL)
PAGE_PIXELS = 2000
"""The longest side that is read at once."""

_ORIENTATION = 0x0112
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_GLUED = re.compile(r"(?<=[\d%])[a-z]{2,5}(?![a-z])|(?<![A-Za-z])[a-z]{2,5}(?=\d)")
_SURE, _PLAUSIBLE, _NARROWEST = 0.9, 0.5, 64
# Which way up a picture lies is told from its first lines.
_TRIED_LINES = 6
# A line's box, with its margins, holds about so many letters for each time that its height goes into its width.
_LETTERS_A_SQUARE = 2.3
# In heights. A shorter line is padded, and takes as long to read.
_SHORTEST_LINE = 7
_TURN = threading.Lock()


class _Line(NamedTuple):
    """A line that has been found but not yet read."""

    box: Word
    pixels: Any


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={"Global.log_level": "error", "Global.max_side_len": PAGE_PIXELS, "Global.use_cls": False}
        | {"Det.limit_type": "max", "Det.limit_side_len": PAGE_PIXELS}
        # Long lines that are read together take a gigabyte, and no less time.
        | {"Rec.rec_batch_num": 1}
    )


def _strips(picture: Any) -> Iterator[tuple[int, Any]]:
    """Shrunk to fit, a long screenshot could not be read. It is cut at its plainest rows instead."""
    top = 0
    while top < picture.height:
        end = picture.height
        if end - top > PAGE_PIXELS:
            first = top + PAGE_PIXELS // 2
            busy = np.asarray(picture.crop((0, first, picture.width, top + PAGE_PIXELS)).convert("L")).std(axis=1)
            end = first + int(np.convolve(busy, np.ones(9), "valid").argmin()) + 4
        yield top, picture.crop((0, top, picture.width, end)).convert("RGBA")
        top = end


def _spaced(text: str) -> str:
    """The recogniser can miss the space between a figure and a short word, as in "480in2019"."""

    def apart(found: re.Match[str]) -> str:
        return f" {found[0]} " if any(found[0] in stop_words(language) for language in LANGUAGES) else found[0]

    return " ".join(_GLUED.sub(apart, text).split())


def _turned(picture: Any, angle: int) -> Any:
    """No wider than is read at once. It is shrunk first, since each copy of a large picture takes 200 MB."""
    scale = PAGE_PIXELS / (picture.height if angle % 180 else picture.width)
    if scale < 1:
        smooth = picture.convert("RGBA") if picture.mode in ("1", "P") else picture
        picture = smooth.resize([math.ceil(side * scale - 1e-6) for side in picture.size], reducing_gap=2)
    return picture.rotate(angle, expand=True) if angle else picture


def _found(picture: Any) -> Iterator[list[_Line]]:
    """The lines of each strip that has text."""
    from PIL import Image

    for top, strip in _strips(picture):
        if strip.getcolors(1):  # all of one colour
            continue
        # The engine would blow a sliver up until its short side is wide enough.
        sheet = Image.new("RGB", (max(strip.width, _NARROWEST), max(strip.height, _NARROWEST)), "white")
        sheet.paste(strip, mask=strip)
        with _TURN:
            boxes = _engine()(sheet, use_rec=False).boxes
        if boxes is not None:
            cut_out = _engine().crop_text_regions(_engine().load_img(sheet), boxes)
            yield [_Line(_box(corners, top), pixels) for corners, pixels in zip(boxes, cut_out, strict=True)]


def _box(corners: Any, top: int) -> Word:
    across, down = corners[:, 0], corners[:, 1]
    height = float(down[2] + down[3] - down[0] - down[1]) / 2
    return Word("", float(across.min()), float(across.max()), -top - float(down.mean()) - height / 2, height)


def _read(lines: Sequence[_Line]) -> list[tuple[Word, float]]:
    """The lines that hold text, and how sure each is."""
    found = []
    for line in lines:
        with _TURN:
            seen = _engine().recognize_txt([line.pixels])
        if seen.scores[0] >= _PLAUSIBLE and (text := _spaced(seen.txts[0])):
            found.append((line.box._replace(text=text), seen.scores[0]))
    return found


def _upright(picture: Any) -> tuple[list[tuple[Word, float]], Iterator[_Line]]:
    """The first lines, read the way up in which most letters lie level and are sure, and the lines after them."""
    tried = []
    for angle in (0, 90, 270, 180):
        strips = _found(_turned(picture, angle))
        first = next(strips, [])
        read = _read(first[:_TRIED_LINES])
        legible = sum(len(line.text) for line, score in read if score > _SURE and line.right - line.left > line.height)
        tried.append((legible, read, chain(first[_TRIED_LINES:], chain.from_iterable(strips))))
        if 2 * legible > sum(len(line.text) for line, _ in read):
            break
        tried = [max(tried, key=lambda each: each[0])]
    return max(tried, key=lambda each: each[0])[1:]


def recognise(picture: Any, name: str, most_letters: float = math.inf) -> list[layout.Row]:
    """The lines of text in a Pillow image, from the top. Finding lines is quick, so they are counted before reading."""
    read, later = _upright(picture)
    waiting, letters = [], 0.0
    for line in later:
        waiting.append(line)
        letters += _LETTERS_A_SQUARE * max(line.pixels.shape[1] / line.pixels.shape[0], _SHORTEST_LINE)
        if letters > most_letters:
            raise InputError(
                f"{name} is over the limit of about {most_letters:,} letters in a picture. Cut it into parts."
            )
    return layout.rows(line for line, _ in [*read, *_read(waiting)])


def paragraphs(pages: Mapping[int, list[layout.Row]]) -> list[tuple[int, str]]:
    """Recognised pages as paragraphs, each with its page."""
    ordered = {number: layout.in_reading_order(rows) for number, rows in layout.without_furniture(pages).items()}
    marked = {number: list(map(_hyphenated, lines)) for number, lines in ordered.items()}
    return layout.paragraphs({n: layout.blocks(lines, layout.SEEN) for n, lines in marked.items()}, layout.SEEN)


def _hyphenated(line: Word) -> Word:
    broken = line.text.endswith("-") and line.text[-2:-1].isalpha()
    return line._replace(text=f"{line.text[:-1]}\xad") if broken else line


def _frames(data: bytes, name: str) -> Iterator[Any]:
    """The picture the right way up, or each page of a TIFF. Sizes are checked before anything is unpacked."""
    from PIL import Image, ImageOps

    limit = f"{MAX_PIXELS // 10**6} million pixels, or {MAX_PICTURE_SIDE:,} on a side"
    too_large = InputError(f"{name} is over the limit of {limit}. Crop or shrink it.")
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(BytesIO(data), formats=_FORMATS)
        count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
        if count > MAX_SCANNED_PAGES:
            raise InputError(f"{name} has {count:,} scanned pages and the limit is {MAX_SCANNED_PAGES}. Split it.")
        for number in range(count):
            picture.seek(number)
            if picture.width * picture.height > MAX_PIXELS or max(picture.size) > MAX_PICTURE_SIDE:
                raise too_large
            picture.load()
            yield ImageOps.exif_transpose(picture) if picture.getexif().get(_ORIENTATION, 1) != 1 else picture
    except Image.DecompressionBombError:
        raise too_large from None
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError(f"{name} is not a picture that can be opened. Save it as PNG or JPEG.") from error


def read_picture(data: bytes, name: str) -> Document:
    """The text in a picture."""
    pages = {number: recognise(frame, name, MAX_PICTURE_LETTERS) for number, frame in enumerate(_frames(data, name), 1)}
    found = paragraphs(pages)
    numbers = [number for number, _ in found] if len(pages) > 1 else []
    return Document([text for _, text in found], numbers, recognised=frozenset(range(len(found))))
