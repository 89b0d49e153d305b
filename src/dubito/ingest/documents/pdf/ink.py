"""Which letters of a PDF page can be seen, by PDFium's own rendering: those whose drawing changes the picture.

That covers text in the colour of its ground, under a box or a picture, clipped, off the page or on a closed layer.
"""

import ctypes
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from dubito.ingest.documents.contrast import FAINTEST

_SCALE, _LONGEST_SIDE = 1.5, 3000
_LAYERS = 4
# A scan may have a number or a stamp typeset on it.
_STAMPED = 0.2


class Box(NamedTuple):
    """In points, from the page's bottom left corner."""

    left: float
    bottom: float
    right: float
    top: float


class Letter(NamedTuple):
    """A character, the box of its ink, and the address of the text object that draws it."""

    text: str
    ink: Box
    drawn_by: int | None


def address(handle: Any) -> int | None:
    """What tells one of PDFium's objects from another."""
    return ctypes.cast(handle, ctypes.c_void_p).value


class _Canvas:
    """A page, drawn with some of its texts and without its rotation, of which boxes know nothing."""

    def __init__(self, page: Any) -> None:
        from pypdfium2 import raw

        self._page, self._corners = page, Box(*page.get_bbox())
        self._scale = min(_SCALE, _LONGEST_SIDE / max(page.get_size()))
        self.texts = {address(each.raw): each for each in page.get_objects([raw.FPDF_PAGEOBJ_TEXT])}

    def drawn(self, texts: set[int | None]) -> Any:
        from pypdfium2 import raw

        for key, each in self.texts.items():
            raw.FPDFPageObj_SetIsActive(each, key in texts)
        bitmap = self._page.render(scale=self._scale, rotation=-self._page.get_rotation() % 360, grayscale=True)
        picture = bitmap.to_numpy().astype(np.int16)
        for each in self.texts.values():
            raw.FPDFPageObj_SetIsActive(each, True)
        return picture

    def pixels(self, box: Box, trim: float = 0, pad: float = 0) -> tuple[slice, slice]:
        """`trim` is the share that is cut off the top and off the bottom, and `pad` the pixels added all round."""
        wider = pad / self._scale
        cut = trim * (box.top - box.bottom) - wider
        rows = self._corners.top - box.top + cut, self._corners.top - box.bottom - cut
        columns = box.left - wider - self._corners.left, box.right + wider - self._corners.left
        top, low, left, right = (int(each * self._scale) for each in (*rows, *columns))
        return slice(max(top, 0), max(low + 1, 0)), slice(max(left, 0), max(right + 1, 0))


def _paint(text: Any) -> tuple[int, ...]:
    from pypdfium2 import raw

    colour = [ctypes.c_uint() for _ in "rgba"]
    raw.FPDFPageObj_GetFillColor(text, *colour)
    return raw.FPDFTextObj_GetTextRenderMode(text), *(each.value for each in colour)


def _layers(letters: Sequence[Letter], canvas: _Canvas, shape: tuple[int, ...]) -> dict[int | None, tuple[int, int]]:
    """Texts that overlap, or meet in different colours, are drawn apart, so that none shows by another's ink."""
    boxes: dict[int | None, list[Box]] = {}
    for letter in letters:
        boxes.setdefault(letter.drawn_by, []).append(letter.ink)
    depth, layers = np.zeros(shape, np.int8), {}
    for number, (_, alike) in enumerate(groupby(boxes, lambda key: _paint(canvas.texts.get(key)))):
        for key in alike:
            lefts, bottoms, rights, tops = zip(*boxes[key], strict=True)
            rows, columns = canvas.pixels(Box(min(lefts), min(bottoms), max(rights), max(tops)), 0.25)
            place = rows, slice(columns.start + 1, max(columns.stop - 1, 0))
            under = min(int(depth[place].max(initial=0)), _LAYERS - 1)
            layers[key], depth[place] = (under, number % 2), under + 1
    return layers


def _look(letter: Letter, canvas: _Canvas, bare: Any) -> str:
    """Its colour and the shade of its ground. Black on white has none, and only figures need one."""
    if not letter.text.isdecimal():
        return ""
    ground = bare[canvas.pixels(letter.ink)]
    look = _paint(canvas.texts.get(letter.drawn_by))[1:4], int(np.median(ground)) if ground.size else 255
    return "" if look == ((0, 0, 0), 255) else str(look)


def seen(page: Any, letters: Sequence[Letter]) -> list[str | None]:
    """Each letter's look, or None if it is unseen. A scan's invisible text layer counts wherever the scan has ink."""
    from pypdfium2 import raw

    canvas = _Canvas(page)
    bare = canvas.drawn(set())
    layers = _layers(letters, canvas, bare.shape)
    changed = {
        layer: abs(canvas.drawn({key for key in layers if layers[key] == layer}) - bare) > 255 * FAINTEST
        for layer in set(layers.values())
    }
    # The tails of letters may stick out from under a box, while a thin mark may be drawn a pixel from its place.
    places = [
        canvas.pixels(ink, trim=0.25) if text.isalnum() else canvas.pixels(ink, pad=1.5) for text, ink, _ in letters
    ]
    found = [bool(changed[layers[each.drawn_by]][place].any()) for each, place in zip(letters, places, strict=True)]
    if sum(found) > _STAMPED * len(found) or not any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
        return [_look(each, canvas, bare) if shown else None for each, shown in zip(letters, found, strict=True)]
    # A text layer fits its scan only roughly, so a wider place is looked at.
    under = (bare[canvas.pixels(each.ink, pad=1.5)] for each in letters)
    inked = [bool(patch.size and np.ptp(patch) > 255 * FAINTEST) for patch in under]
    return ["" if a or b else None for a, b in zip(found, inked, strict=True)]
