"""How a run of a Word file looks, once its styles and what is behind it are taken into account."""

import re
from functools import cache
from typing import Any

from dubito.ingest.documents.contrast import BLACK, Colour, blends

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
Look = dict[str, str]
"""The value of each property by its tag. `ground` is the shading, and `auto` where it is not known."""

_OFF = ("0", "false", "off")
_SMALLEST_HALF_POINTS = 4
_HIGHLIGHTS = {
    **{"black": "000000", "white": "FFFFFF", "red": "FF0000", "green": "00FF00", "blue": "0000FF"},
    **{"yellow": "FFFF00", "cyan": "00FFFF", "magenta": "FF00FF", "lightGray": "C0C0C0", "darkGray": "808080"},
}
_FILLS = _HIGHLIGHTS | {"bg1": "FFFFFF", "lt1": "FFFFFF", "tx1": "000000", "dk1": "000000"}


def _own(element: Any, *kinds: str) -> Look:
    """What an element sets itself, in its properties of these kinds."""
    look = {}
    for properties in element.iterchildren(*(W + kind for kind in kinds)):
        for each in properties.iterchildren(W + "*"):
            name, value = each.tag.removeprefix(W), each.get(W + "val", "on")
            if name == "ind":
                look[name] = each.get(W + "left") or each.get(W + "start") or each.get(W + "firstLine", "0")
            elif name != "shd":
                look[name] = value
            elif (fill := each.get(W + ("color" if value == "solid" else "fill"), "auto")) != "auto":
                look["ground"] = fill
    return look


def _fill(shape: Any) -> str | None:
    """The ground of a text box, or None if the page shows through. Another shape or a picture may lie behind it."""
    if shape.find("{*}spPr/{*}noFill") is not None or shape.get("filled", "t").startswith("f"):
        paragraph = next(shape.iterancestors(W + "p"), shape)
        beside = paragraph.iter("{*}spPr") if shape.get("style") is None else paragraph.iterfind(".//*[@style]")
        return "auto" if len(list(beside)) > 1 else None
    plain = shape.find("{*}spPr/{*}solidFill/*")
    named = shape.get("fillcolor", "white") if shape.get("style") else "auto"
    if plain is not None and not len(plain):
        named = plain.get("val", "auto")
    code = named.partition(" ")[0].lstrip("#")
    return str(_FILLS.get(code, code))


@cache
def _colour(code: str) -> Colour | None:
    if not re.fullmatch("[0-9a-fA-F]{6}", code):
        return None
    red, green, blue = (each / 255 for each in bytes.fromhex(code))
    return red, green, blue


def is_unseen(look: Look) -> bool:
    """Hidden, struck out, too small to read, or in the colour of its ground."""
    if any(look.get(name, "0") not in _OFF for name in ("vanish", "strike", "dstrike")):
        return True
    if look.get("sz", "").isdecimal() and int(look["sz"]) <= _SMALLEST_HALF_POINTS:
        return True
    ink = _colour(look.get("color", "auto"))
    if (highlight := look.get("highlight", "none")) != "none":
        return blends(ink or BLACK, _colour(_HIGHLIGHTS.get(highlight, "auto")))
    # On dark shading Word turns text of no set colour white.
    return blends(ink, _colour(look["ground"]))


def paint(look: Look, around: Look) -> str:
    """The colours and the slant in which it differs from what is around it."""
    own = ((name, look.get(name, "auto")) for name in ("ground", "highlight", "color", "i"))
    return " ".join(f"{name}={x}" for name, x in own if x not in (around.get(name), "auto", "none", "000000", *_OFF))


class Styles:
    """The styles of one document."""

    def __init__(self, document: Any) -> None:
        styles = document.styles.element
        self._styles = {style.get(W + "styleId"): style for style in styles.iterchildren(W + "style")}
        self._known: dict[str | None, Look] = {None: {}}
        self._normal = next(iter(styles.xpath("w:style[@w:type='paragraph'][@w:default='1']/@w:styleId")), None)
        self.page = {"ground": next(iter(document.element.xpath("w:background/@w:color")), "FFFFFF")}
        for default in styles.xpath("w:docDefaults/w:rPrDefault"):
            self.page |= _own(default, "rPr")

    def _style(self, name: str | None) -> Look:
        if name not in self._known:
            self._known[name], style = {}, self._styles.get(name)
            if style is not None:
                inherited = self._style(next(iter(style.xpath("w:basedOn/@w:val")), None))
                # A table's style shades some rows and not others.
                shaded = {"ground": "auto"} if style.xpath("w:tblStylePr//w:shd") else {}
                self._known[name] = inherited | _own(style, "tblPr", "tcPr", "pPr", "rPr") | shaded
        return self._known[name]

    def inside(self, element: Any, around: Look) -> Look:
        """The look in a table, a cell, a paragraph, a run or a text box, from the look around it."""
        kind = element.tag.removeprefix(W)
        if kind == "txbxContent":
            return self.page | {"ground": _fill(element.getparent().getparent()) or self.page["ground"]}
        own = _own(element, f"{kind}Pr")
        return around | self._style(own.get(f"{kind}Style", self._normal if kind == "p" else None)) | own
