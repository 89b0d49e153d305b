"""The floating shapes and pictures of a Word file: those that are hidden, and those that hide the text behind them.

Nothing here lays a page out. Word anchors a shape in the paragraph nearest to it, and the rest is estimated.
"""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lxml.etree import XPath

from dubito.ingest.documents.word.looks import W

_NAMESPACES = {
    "w": W.strip("{}"),
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "pic": "http://schemas.openxmlformats.org/drawingml/2006/picture",
    "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
    "v": "urn:schemas-microsoft-com:vml",
    "w10": "urn:schemas-microsoft-com:office:word",
}
_EMU = 12_700
_POINTS = {"pt": 1.0, "in": 72.0, "cm": 28.35, "mm": 2.835, "px": 0.75, "": 0.75}
# In points, for ordinary type. Lines are taken to be long, so that a shape reaches rather too far than too short.
_LINE, _LINE_CHARACTERS, _MARGIN, _TEXT_WIDTH, _TALLEST_PAGE = 14, 100, 72, 468, 1200


def _path(expression: str) -> Any:
    return XPath(expression, namespaces=_NAMESPACES)


_FILLED = """wps:spPr[a:solidFill or a:gradFill or a:pattFill or a:blipFill]
    [not(*[not(self::a:ln)]/*/a:alpha[@val < 90000])]
    or (wps:style/a:fillRef[@idx > 0] and not(wps:spPr[a:noFill or a:solidFill]))"""
# Even a picture with clear parts, such as a stamp, may hide a word.
_COVERS = _path(f"""//wp:anchor[wp:wrapNone][not(@behindDoc = 1 or wp:docPr/@hidden = 1)]
    [.//wps:wsp[not(wps:cNvCnPr)][{_FILLED}] or .//pic:pic[not(.//a:alphaModFix[@amt < 90000])]]""")
_OLD_COVERS = _path("""//w:r/*[self::w:pict or self::w:object]
    /*[self::v:rect or self::v:roundrect or self::v:oval or self::v:image or self::v:shape[v:textbox or v:imagedata]]
    [contains(@style, 'absolute')][not(contains(@style, 'z-index:-') or contains(@style, 'visibility:hidden'))]
    [not(starts-with(@filled, 'f') and not(v:imagedata) or v:fill/@opacity or w10:wrap[@type != 'none'])]""")
_HIDDEN = _path("//w:drawing[*/wp:docPr/@hidden = 1] | //w:pict[*[contains(@style, 'visibility:hidden')]]")
_OFFSET, _MEASURED_FROM = (
    {way: _path(f"{kind}(wp:position{way}/{part})") for way in "HV"}
    for kind, part in (("number", "wp:posOffset"), ("string", "@relativeFrom"))
)
_EXTENT = _path("number(wp:extent/@*[name() = $side])")
_CHARACTERS = _path("w:r/w:t/text() | w:*/w:r/w:t/text()")


class _Box(NamedTuple):
    """In points, from the top left of its paragraph. What the file does not say is NaN."""

    left: float
    top: float
    width: float
    height: float


def _box(shape: Any) -> _Box:
    if shape.get("style") is None:
        box = _Box(*(_OFFSET[way](shape) for way in "HV"), *(_EXTENT(shape, side=side) for side in ("cx", "cy")))
        box, across, down = _Box(*(each / _EMU for each in box)), *(_MEASURED_FROM[way](shape) for way in "HV")
    else:
        style = dict(re.findall(r"([\w-]+):([^;]*)", shape.get("style")))
        box = _Box(*(_length(style.get(name, "")) for name in ("margin-left", "margin-top", "width", "height")))
        across, down = (style.get(f"mso-position-{way}-relative", "text") for way in ("horizontal", "vertical"))
    top = box.top if down in ("paragraph", "line", "text") else math.nan
    return box._replace(left=box.left - _MARGIN if across == "page" else box.left, top=top)


def _length(written: str) -> float:
    found = re.fullmatch(r"(-?\d*\.?\d+)(pt|in|cm|mm|px|)", written.strip())
    return float(found[1]) * _POINTS[found[2]] if found else math.nan


def _height(block: Any) -> float:
    """A table is taken for a line a row."""
    lines = len(block.findall(W + "tr")) or math.ceil(sum(map(len, _CHARACTERS(block))) / _LINE_CHARACTERS)
    return _LINE * max(lines, 1)


def _reached(blocks: Iterable[Any], points: float) -> Iterator[Any]:
    """Those of which a shape that goes on for so many points covers half a line or more."""
    points = min(points, _TALLEST_PAGE)
    for block in blocks:
        if not points > _LINE / 2:
            return
        yield block
        points -= _height(block)


def _behind(shape: Any) -> Iterator[Any]:
    box, anchor = _box(shape), next(shape.iterancestors(W + "p"), None)
    if anchor is None or box.left > _TEXT_WIDTH or box.left + box.width < 0 or min(box.width, box.height) < _LINE / 3:
        return
    # A shape that is placed on the page may lie on either side of its paragraph.
    above, below = (box.height - _LINE, box.height) if math.isnan(box.top) else (-box.top, box.top + box.height)
    yield from _reached(anchor.itersiblings(W + "p", W + "tbl", preceding=True), above)
    yield from _reached([anchor], below)
    yield from _reached(anchor.itersiblings(W + "p", W + "tbl"), below - _height(anchor))


def blank_out(body: Any) -> bool:
    """Takes out the hidden shapes, and the text that an opaque one may cover. Returns whether there was such text."""
    for shape in _HIDDEN(body):
        shape.clear()
    covered = {block for shape in (*_COVERS(body), *_OLD_COVERS(body)) for block in _behind(shape)}
    # A text box that is anchored in a covered paragraph floats above it.
    texts = [
        text
        for block in covered
        for text in block.iter(W + "t")
        if next(text.iterancestors(W + "txbxContent"), None) is next(block.iterancestors(W + "txbxContent"), None)
    ]
    for text in texts:
        text.text = ""
    return bool(texts)
