"""The declarations that win for each element of a page, on a desktop screen.

A linked style sheet counts if it was saved in the page's folder. None is ever fetched.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import cssselect2
import tinycss2
from tinycss2.bytes import decode_stylesheet_bytes

from dubito.limits import MAX_STYLE_SHEETS

Declared = dict[str, str]

_BROWSER = """
[hidden], dialog:not([open]) {display: none}
del, s, strike {text-decoration: line-through}
i, em {font-style: italic}
mark {background: yellow}
sup {vertical-align: super}
"""
_SAME = {"background-color": "background", "text-decoration-line": "text-decoration", "max-height": "height"}
_SCREEN_PIXELS, _EM = 1280, 16
_SHEETS = """(//style | //link[contains(translate(@rel, 'STYLEH', 'styleh'), 'stylesheet')])
    [not(@disabled or contains(@rel, 'alternate') or ancestor::noscript or ancestor::template)]"""
_IMPORTED = re.compile(r"""(?:url\(\s*)?["']?(?P<address>[^"')]+)["']?\s*\)?(?P<media>.*)""", re.DOTALL)
_DEEPEST = 8
_WIDTH = re.compile(r"\((min-|max-)?width[:<>=]*?([<>])?=?([\d.]+)(px|r?em)\)")


def _holds(condition: str) -> bool:
    if width := _WIDTH.fullmatch(condition):
        pixels = float(width[3]) * (1 if width[4] == "px" else _EM)
        return pixels <= _SCREEN_PIXELS if width[1] == "min-" or width[2] == ">" else pixels >= _SCREEN_PIXELS
    return condition in ("", "all", "screen", "(orientation:landscape)", "(prefers-color-scheme:light)")


def _on_screen(media: str) -> bool:
    """Whether a list of media queries holds."""
    queries = (re.sub(r"\s|only\b", "", query) for query in media.lower().split(","))
    return any(
        query.startswith("not") != all(map(_holds, re.split(r"and(?=\()", query.removeprefix("not"))))
        for query in queries
    )


class Cascade:
    """A page's style sheets and `style` attributes, for the properties in `wanted`.

    It is `complete` unless the page links to a sheet that is not in `folder`.
    """

    def __init__(self, tree: Any, wanted: Collection[str], folder: Path | None) -> None:
        self._wanted, self._matcher, self._folder = wanted, cssselect2.Matcher(), folder and folder.resolve()
        self._inline = lru_cache(1024)(self._declarations)
        self.complete, self._opened, self._room = True, set[Path](), MAX_STYLE_SHEETS
        self._add(self._rules(_BROWSER), origin=0)
        for sheet in tree.xpath(_SHEETS):
            if _on_screen(sheet.get("media", "")):
                own = self._rules(sheet.text or "") if sheet.tag == "style" else self._linked(sheet.get("href", ""))
                self._add(own, origin=1)

    def _linked(self, address: str, within: Path = Path(), depth: int = 0) -> Iterator[Any]:
        """The rules of a saved sheet, whose address is relative to the folder `within`."""
        try:
            if self._folder is None or urlsplit(address).netloc:
                raise FileNotFoundError(address)
            path = (self._folder / within / unquote(urlsplit(address).path)).resolve()
            if path in self._opened:
                return
            if not (path.is_relative_to(self._folder) and path.is_file() and path.stat().st_size <= self._room):
                raise FileNotFoundError(address)
            data = path.read_bytes()
        except (OSError, ValueError, RuntimeError):
            self.complete = False
            return
        self._opened.add(path)
        self._room -= len(data)
        yield from self._rules(decode_stylesheet_bytes(data)[0], path.parent, depth)

    def _rules(self, source: Any, within: Path = Path(), depth: int = 0) -> Iterator[Any]:
        for rule in tinycss2.parse_stylesheet(source, skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule":
                yield rule
            elif rule.type == "at-rule" and depth < _DEEPEST:
                condition, kind = tinycss2.serialize(rule.prelude).strip(), rule.lower_at_keyword
                applies = _on_screen(condition) if kind == "media" else not condition.startswith("not")
                if applies and rule.content and kind in ("media", "supports", "layer"):
                    yield from self._rules(rule.content, within, depth + 1)
                elif kind == "import" and (named := _IMPORTED.fullmatch(condition)) and _on_screen(named["media"]):
                    yield from self._linked(named["address"], within, depth + 1)

    def _declarations(self, source: Any) -> list[tuple[bool, str, str]]:
        parsed = (each for each in tinycss2.parse_blocks_contents(source) if each.type == "declaration")
        return [
            (each.important, name, tinycss2.serialize(each.value).strip().lower())
            for each in parsed
            if (name := _SAME.get(each.lower_name, each.lower_name)) in self._wanted
        ]

    def _add(self, rules: Iterator[Any], origin: int) -> None:
        for rule in rules:
            declarations = self._declarations(rule.content)
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude) if declarations else []
            except cssselect2.SelectorError:  # a browser drops such a rule too
                continue
            for selector in selectors:
                if selector.pseudo_element is None:
                    self._matcher.add_selector(selector, (origin, declarations))

    def of(self, element: Any) -> Declared:
        """For an element that cssselect2 has wrapped."""
        matched = [payload for *_, payload in self._matcher.match(element)]
        matched.append((2, self._inline(element.etree_element.get("style", ""))))
        ranked = [((important, origin), name, value) for origin, own in matched for important, name, value in own]
        return {name: value for _, name, value in sorted(ranked, key=lambda each: each[0])}
