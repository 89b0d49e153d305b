"""A page as a browser shows it: without what is struck out or hidden, and without the marks of footnotes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from cssselect2 import ElementWrapper
from tinycss2 import color3, parse_component_value_list

from dubito.ingest.documents.contrast import BLACK, WHITE, Colour, blends
from dubito.ingest.documents.css import Cascade, Declared
from dubito.ingest.documents.prose import ends_sentence
from dubito.ingest.documents.raised import raised
from dubito.tables.files.inside import FOOTNOTE, LOOK, SET_IN

_SHIFTS = ("left", "top", "right", "text-indent", "margin-left")
_PROPERTIES = {
    *("display", "visibility", "content-visibility", "opacity", "animation", "overflow", "height", "width", "clip"),
    *("transform", "text-decoration", "vertical-align", "font-size", "color", "background", "background-image"),
    *_SHIFTS,
    "padding-left",
    "font-style",
}
_BLOCKS = ("p", "div", "pre", "li", "tr", "blockquote", "summary", "h1", "h2", "h3", "h4", "h5", "h6")
_NOTHING = re.compile(r"0*\.?0+[a-z%]*|(?:0?\.\d+|1)p[xt]")
_FAR_OFF = re.compile(r"-(?:\d{4,}|999)[a-z%]*|-\d{3}r?em")
_CLIPPED = re.compile(r"rect\((?:[01](?:px)?[ ,]*){4}\)")

_LENGTH = re.compile(r"(\d*\.?\d+)(px|pt|r?em)")
# The classes by which the common frameworks and publishing systems hide an element, and those that show it again.
_HIDES = re.compile(
    r"(?:(?:is|u|js|ng|w3|uk|govuk|element)-+)?(?:hidden|hide|invisible|visually-?hidden|sr-only|display-none)"
    r"|(?:d|d-md|d-lg|d-xl)-none|(?:sm|md|lg|xl):hidden|(?:hidden|hide)-(?:desktop|lg|screen)|[\w-]+--hidden"
    r"|screen-reader-(?:text|only)|show-for-(?:sr|print)|(?:print|mobile)-only|visible-(?:print|xs)(?:-\w+)?"
    r"|collapse|tab-pane|modal|dropdown-menu"
)
_SHOWS = re.compile(
    r"show|in|(?:is-)?(?:active|open)|(?:d-(?:sm|md|lg|xl)-|(?:sm|md|lg|xl):)(?:block|flex|grid|inline|table).*"
)
_MAIN = "descendant-or-self::*[self::main or self::article or self::h1]"
_WRAPPED = "descendant-or-self::*[self::h2 or self::h3 or self::table]"


class _Look(NamedTuple):
    """What an element hands down, and its children may set otherwise."""

    invisible: bool
    tiny: bool
    ink: Colour | None
    ground: Colour | None
    clear: bool = False
    paint: tuple[tuple[str, str], ...] = ()


def _is_gone(style: Declared) -> bool:
    """Hidden with all that it holds."""
    flat = any(_NOTHING.fullmatch(style.get(side, "")) for side in ("height", "width"))
    return bool(
        style.get("display") == "none"
        or style.get("content-visibility") == "hidden"
        or "line-through" in style.get("text-decoration", "")
        or "scale(0)" in style.get("transform", "")
        or (_NOTHING.fullmatch(style.get("opacity", "")) and "animation" not in style)
        or (flat and style.get("overflow") in ("hidden", "clip"))
        or _CLIPPED.fullmatch(style.get("clip", ""))
        or any(_FAR_OFF.fullmatch(style.get(shift, "")) for shift in _SHIFTS)
    )


def _is_marked_hidden(element: Any, style: Declared) -> bool:
    """What a missing style sheet is taken to hide. A page that was saved under a dialog marks all its article so."""
    classes = element.get("class", "").lower().split()
    marked = element.get("aria-hidden") == "true" or any(map(_HIDES.fullmatch, classes))
    shown = not marked or "display" in style or any(map(_SHOWS.fullmatch, classes))
    return not (shown or element.xpath("self::main | self::article | .//main | .//article | .//h1"))


def _set_in(element: Any, style: Declared) -> int:
    """How far its text stands from the left, in spaces."""
    lengths = (_LENGTH.fullmatch(style.get(side, "")) for side in ("padding-left", "margin-left", "text-indent"))
    spaces = sum(min(float(each[1]), 99) * (4 if "em" in each[2] else 0.25) for each in lengths if each)
    named = re.search(r"(?<!no-)(?<!no)indent\D?(\d?)", element.get("class", ""))
    return round(spaces) or (2 * int(named[1] or 1) if named else 0)


def _colour(value: str, behind: Colour | None) -> tuple[Colour | None, bool]:
    """The colour that a value paints over `behind`, and whether it paints nothing."""
    parts = [part for part in parse_component_value_list(value) if part.type != "whitespace"]
    found = color3.parse_color(parts[0]) if len(parts) == 1 else None
    if value == "none" or (isinstance(found, tuple) and found[3] == 0):
        return behind, True
    return (found[:3] if isinstance(found, tuple) and found[3] == 1 else None), False


def _look(element: Any, style: Declared, look: _Look) -> _Look:
    own = {"color": element.get("color"), "background": element.get("bgcolor")} | style
    said = {name: value for name, value in own.items() if value and value not in ("inherit", "unset", "currentcolor")}
    if "background" in said:
        look = look._replace(ground=_colour(said["background"], look.ground)[0])
    if said.get("background-image", "none") != "none":
        look = look._replace(ground=None)
    if "color" in said:
        ink, clear = _colour(said["color"], None)
        look = look._replace(ink=ink, clear=clear)
    if "visibility" in said:
        look = look._replace(invisible=said["visibility"] in ("hidden", "collapse"))
    if "font-size" in said:
        look = look._replace(tiny=bool(_NOTHING.fullmatch(said["font-size"])))
    return look


def _painted(element: Any, style: Declared, look: _Look, *, complete: bool) -> _Look:
    """What a table's rows and cells set of colour and slant. With a sheet missing, any class may set either."""
    own = {"color": element.get("color"), "background": element.get("bgcolor")} | style
    own["class"] = "" if complete else " ".join(x for x in element.get("class", "").split() if not re.search(r"\d", x))
    said = {name: own[name] for name in ("color", "background", "font-style", "class") if own.get(name)}
    return look._replace(paint=tuple(sorted((dict(look.paint) | said).items())))


def _lower(element: Any) -> None:
    """Raised text becomes what it reads as."""
    linked = element.xpath("(.//a | parent::a)[contains(@href, '#')]")
    before = "".join(element.xpath("preceding::text()[1]"))
    mark = element.text_content().strip()
    element.text = "" if linked else raised(before, element.text_content())
    del element[:]
    if mark and not element.text.strip() and not (linked and mark.startswith("[")):
        # A footnote's mark is no text, but a table ties its notes to its cells by it. A citation is neither.
        element.tag = "sup"
        element.set(FOOTNOTE, mark)
    else:
        element.drop_tag()


def as_shown(tree: Any, folder: Path | None = None) -> bool:
    """Changes an lxml tree in place, and says whether it had all its style sheets.

    A page that hides its whole body is taken to show it by a script.
    """
    cascade, gone, up = Cascade(tree, _PROPERTIES, folder), [], []
    # A style sheet that we do not have may give the text any colour.
    ink = BLACK if cascade.complete else None
    waiting = [(ElementWrapper.from_html_root(tree), _Look(False, False, ink, WHITE))]
    blank, in_rows = [], {each for row in tree.xpath("//tr[not(.//table)]") for each in row.iter()}
    while waiting:
        wrapped, look = waiting.pop()
        element, style = wrapped.etree_element, cascade.of(wrapped)
        look = _look(element, style, look)
        if element.tag in ("html", "head", "body"):
            look = look._replace(invisible=False)
        elif _is_gone(style) or (not cascade.complete and _is_marked_hidden(element, style)):
            gone.append(element)
            continue
        elif spaces := _set_in(element, style):
            element.set(SET_IN, str(spaces))
        if element in in_rows:
            look = _painted(element, style, look, complete=cascade.complete)
            element.attrib.update({LOOK: str(look.paint)} if look.paint else {})
        if look.invisible or look.tiny or look.clear or blends(look.ink, look.ground):
            blank.append(element)
        elif style.get("vertical-align") == "super" and element is not tree:
            up.append(element)
        waiting += [(child, look) for child in wrapped.iter_children()]
    # Selectors look at an element's neighbours, so nothing is changed until all are matched.
    for element in blank:
        element.text = None
        for child in element:
            child.tail = " " if child.tail else None
    for element in gone:
        element.drop_tree()
    for element in reversed(up):
        _lower(element)
    return cascade.complete


def sections_apart(tree: Any) -> Iterator[Any]:
    """The sections that a missing style sheet could hide by a class on top of those of a section beside them."""
    for parent in tree.xpath("//*[count(*[.//p or .//table]) > 1][not(ancestor::table)]"):
        sections, whole = parent.xpath("*[.//p or .//table]"), len(parent.text_content())
        kinds = {(each.tag, frozenset(each.classes)) for each in sections}
        for each in sections:
            own = frozenset(each.classes)
            # A plain `div` says nothing of what its neighbours are.
            marked = any(tag == each.tag and its < own and (its or tag != "div") for tag, its in kinds)
            is_main = 2 * len(each.text_content()) > whole or each.xpath(_MAIN)
            if marked and not (is_main or _is_shown(each, own)):
                yield each


def _is_shown(element: Any, classes: Iterable[str]) -> bool:
    return "display" in element.get("style", "") or any(map(_SHOWS.fullmatch, classes))


def set_apart(tree: Any) -> Iterator[Any]:
    """The text that a missing style sheet could hide by its class and still show the paragraphs around it."""
    for parent in tree.xpath("//*[p][not(ancestor::table)]"):
        kinds = Counter(frozenset(each.classes) for each in parent.findall("p"))
        usual = max(kinds, key=lambda classes: (kinds[classes], not classes))
        # A few words with a class of their own are part of their sentence.
        spans = (
            each for each in parent.xpath("p/span[../text()[normalize-space()]]") if ends_sentence(each.text_content())
        )
        for each in [*parent.iterchildren("*"), *spans]:
            classes = set(each.classes) - usual
            # A heading or a table may be wrapped for its looks. With paragraphs beside it, it is a section.
            inner = len(each.findall(".//p"))
            holds_more = inner > kinds.total() or each.xpath(_MAIN) or each.xpath(".//table" if inner else _WRAPPED)
            if classes and each.text_content().strip() and not (_is_shown(each, classes) or holds_more):
                yield each


def shown_text(tree: Any) -> str:
    """All that the page shows, with a blank line after each block."""
    as_shown(tree)
    for element in tree.xpath("//script | //style | //template"):
        element.drop_tree()
    for element in tree.iter("br", "td", "th", *_BLOCKS):
        element.tail = ("\n\n" if element.tag in _BLOCKS else " ") + (element.tail or "")
    return str(tree.text_content())
