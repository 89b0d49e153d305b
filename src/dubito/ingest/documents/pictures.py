"""Screenshots and scans, by RapidOCR, whose models ship with it."""

import re
import threading
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from io import BytesIO
from itertools import chain
from typing import Any

import numpy as np

from dubito.errors import InputError
from dubito.ingest.documents import layout
from dubito.ingest.documents.prose import Document
from dubito.lexicon import LANGUAGES
from dubito.limits import MAX_PICTURE_SIDE, MAX_PIXELS, MAX_SCANNED_PAGES
from dubito.tables.files.inside import Word
from dubito.text.words import stop_words

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")
SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP", re.DOTALL)
PAGE_PIXELS = 2000
"""The longest side that is read at once."""

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_GLUED = re.compile(r"(?<=[\d%])[a-z]{2,5}(?![a-z])|(?<![A-Za-z])[a-z]{2,5}(?=\d)")
_SURE, _NARROWEST = 0.9, 64
_TURN = threading.Lock()


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={"Global.log_level": "error", "Global.max_side_len": PAGE_PIXELS, "Global.use_cls": False}
        | {"Det.limit_type": "max", "Det.limit_side_len": PAGE_PIXELS}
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
        yield top, picture.crop((0, top, picture.width, end))
        top = end


def _spaced(text: str) -> str:
    """The recogniser can miss the space between a figure and a short word, as in "480in2019"."""

    def apart(found: re.Match[str]) -> str:
        return f" {found[0]} " if any(found[0] in stop_words(language) for language in LANGUAGES) else found[0]

    return " ".join(_GLUED.sub(apart, text).split())


def _read(picture: Any) -> Iterator[list[tuple[Word, float]]]:
    """For each strip that has text, its lines and how sure each is."""
    from PIL import Image

    picture = picture.convert("RGBA")
    picture.thumbnail((PAGE_PIXELS, picture.height))
    for top, strip in _strips(picture):
        if strip.getcolors(1):  # all of one colour
            continue
        # The engine would blow a sliver up until its short side is wide enough.
        sheet = Image.new("RGB", (max(strip.width, _NARROWEST), max(strip.height, _NARROWEST)), "white")
        sheet.paste(strip, mask=strip)
        with _TURN:
            seen = _engine()(sheet)
        found = []
        for text, corners, score in zip(seen.txts, seen.boxes, seen.scores, strict=True) if seen.txts else []:
            across, down = corners[:, 0], corners[:, 1]
            height = float(down[2] + down[3] - down[0] - down[1]) / 2
            bottom = -top - float(down.mean()) - height / 2
            found.append((Word(_spaced(text), float(across.min()), float(across.max()), bottom, height), score))
        yield from [found] * bool(found)


def _legible(lines: list[tuple[Word, float]]) -> int:
    """How many characters lie level and were read surely."""
    return sum(len(line.text) for line, score in lines if score > _SURE and line.right - line.left > line.height)


def recognise(picture: Any) -> list[layout.Row]:
    """The lines of text in a Pillow image, from the top. One that reads badly as it lies is turned."""
    most, best = -1, iter(list[list[tuple[Word, float]]]())
    for angle in (0, 90, 270, 180):
        strips = _read(picture.rotate(angle, expand=True))
        first = next(strips, [])
        if (legible := _legible(first)) > most:
            most, best = legible, chain([first], strips)
        if 2 * legible > sum(len(line.text) for line, _ in first):
            break
    return layout.rows(line for strip in best for line, _ in strip if line.text)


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
            yield ImageOps.exif_transpose(picture)
    except Image.DecompressionBombError:
        raise too_large from None
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError(f"{name} is not a picture that can be opened. Save it as PNG or JPEG.") from error


def read_picture(data: bytes, name: str) -> Document:
    """The text in a picture."""
    pages = {number: recognise(frame) for number, frame in enumerate(_frames(data, name), 1)}
    found = paragraphs(pages)
    numbers = [number for number, _ in found] if len(pages) > 1 else []
    return Document([text for _, text in found], numbers, recognised=frozenset(range(len(found))))
