"""Screenshots and scans, by RapidOCR, whose models ship with it."""

import re
import threading
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from io import BytesIO
from typing import Any

import numpy as np

from dubito.errors import InputError
from dubito.ingest.documents import layout
from dubito.ingest.documents.prose import Document
from dubito.ingest.tables.inside import Word
from dubito.lexicon import LANGUAGES
from dubito.limits import MAX_PIXELS, MAX_SCANNED_PAGES
from dubito.text.words import stop_words

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")
SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP", re.DOTALL)
PAGE_PIXELS = 2000
"""The longest side that is read at once."""

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_GLUED = re.compile(r"(?<=[\d%])[a-z]{2,5}(?![a-z])|(?<![A-Za-z])[a-z]{2,5}(?=\d)")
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


def recognise(picture: Any) -> list[layout.Row]:
    """The lines of text in a Pillow image, from the top."""
    from PIL import Image

    picture = picture.convert("RGBA")
    picture.thumbnail((PAGE_PIXELS, picture.height))
    picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    found = []
    for top, strip in _strips(picture):
        with _TURN:
            seen = _engine()(strip) if min(strip.size) > 8 else None
        for text, corners in zip(seen.txts, seen.boxes, strict=True) if seen and seen.txts else []:
            across, down = corners[:, 0], corners[:, 1]
            height = float(down[2] + down[3] - down[0] - down[1]) / 2
            bottom = -top - float(down.mean()) - height / 2
            found += [Word(_spaced(text.strip()), float(across.min()), float(across.max()), bottom, height)] * bool(
                text.strip()
            )
    return layout.rows(found)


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

    too_large = InputError(f"{name} is over the limit of {MAX_PIXELS // 10**6} million pixels. Crop or shrink it.")
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(BytesIO(data), formats=_FORMATS)
        count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
        if count > MAX_SCANNED_PAGES:
            raise InputError(f"{name} has {count:,} scanned pages and the limit is {MAX_SCANNED_PAGES}. Split it.")
        for number in range(count):
            picture.seek(number)
            if picture.width * picture.height > MAX_PIXELS:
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
