"""The declarations that win for each element of a page, on a desktop screen. Linked style sheets are never fetched."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2

Declared = dict[str, str]

_BROWSER = """
[hidden], dialog:not([open]) {display: none}
del, s, strike {text-decoration: line-through}
sup {vertical-align: super}
"""
_SAME = {"background-color": "background", "text-decoration-line": "text-decoration", "max-height": "height"}
_SCREEN_PIXELS, _EM = 1280, 16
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


def _rules(source: Any, depth: int = 0) -> Iterator[Any]:
    for rule in tinycss2.parse_stylesheet(source, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.content and depth < 8:
            condition, kind = tinycss2.serialize(rule.prelude).strip(), rule.lower_at_keyword
            applies = _on_screen(condition) if kind == "media" else not condition.startswith("not")
            if applies and kind in ("media", "supports", "layer"):
                yield from _rules(rule.content, depth + 1)


class Cascade:
    """A page's style sheets and `style` attributes, for the properties in `wanted`."""

    def __init__(self, tree: Any, wanted: Collection[str]) -> None:
        self._wanted, self._matcher = wanted, cssselect2.Matcher()
        self._inline = lru_cache(1024)(self._declarations)
        self._add(_BROWSER, origin=0)
        for sheet in tree.xpath("//style[not(ancestor::noscript or ancestor::template)]"):
            if _on_screen(sheet.get("media", "")):
                self._add(sheet.text or "", origin=1)

    def _declarations(self, source: Any) -> list[tuple[bool, str, str]]:
        parsed = (each for each in tinycss2.parse_blocks_contents(source) if each.type == "declaration")
        return [
            (each.important, name, tinycss2.serialize(each.value).strip().lower())
            for each in parsed
            if (name := _SAME.get(each.lower_name, each.lower_name)) in self._wanted
        ]

    def _add(self, sheet: str, origin: int) -> None:
        for rule in _rules(sheet):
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
