"""A cell as a person reads it: a figure, a bound, or nothing that can be computed on."""

import math
import re
from typing import NamedTuple

from dubito.lexicon import LANGUAGES
from dubito.tables.reading.marks import BRACKETS, marks_in, spelt
from dubito.tables.reading.notes import Key
from dubito.text.tokens import Tokens, phrases
from dubito.text.words import fold

_DIGITS = r"\d(?:[\d.,'’\u00a0\u202f]|\s(?=\d{3}\b))*(?<=\d)(?:[eE][-+]?\d+)?|[.,]\d+"
_FORM = re.compile(
    rf"(?P<bound>[^\d$€£¥₹(\[]*?)\s*[-+−–]?(?P<open>[(\[])?[-+−–]?(?:(?:US)?(?P<money>[$€£¥₹]) ?)?(?P<inner>\()?[-+−–]?"
    rf"(?:{_DIGITS})(?:\s?(?:[-–]|to|a)\s?[$€£]?(?P<upper>\d{{1,3}}(?:[.,]\d{{3}})+|\d+)(?![.,]?\d))?"
    r"(?P<word>\s?[A-Za-z]+\b)?\s?(?P<sign>[%$€£¢])?(?P<close>[)\]]%?)?(?P<after>.*)",
    re.DOTALL,
)
_MINOR = {"p": "£", "c": "$€", "¢": "$"}
# What "under 5" stops short of 5 by, as a share of it.
_SHORT = 1e-7


class Shown(NamedTuple):
    """It lies from `low` to `high`. A `whole` one has its own scale, as £1.2bn has, and takes none from a heading."""

    low: float
    high: float
    sign: str = ""
    whole: bool = False
    marks: tuple[str, ...] = ()


def _listed(text: str, key: str) -> str | None:
    spelling = tuple(Tokens(text, "en", "tables").words)
    return next(filter(None, (phrases("tables", code, key).meanings.get(spelling) for code in LANGUAGES)), None)


def _bounded(value: float, bound: str | None) -> tuple[float, float]:
    short, floor = max(abs(value), 1) * _SHORT, 0.0 if value > 0 else -math.inf
    return {
        None: (value, value),
        "below": (floor, value - short),
        "at_most": (floor, value),
        "above": (value + short, math.inf),
        "at_least": (value, math.inf),
        "about": (value - abs(value) / 10, value + abs(value) / 10),
    }[bound]


def read_cell(text: str | None, value: float | None, key: Key, *, money: str, signed: bool) -> Shown | None:
    """`value` is the first number of `text`. Its headings may state `money`, and may say that it can be below zero."""
    if value is None:
        return _by_its_legend(text, key) if text else None
    if not math.isfinite(value) or value in key.codes:
        return None
    if text is None:
        return Shown(value, value)
    form = _FORM.fullmatch(text)
    if not form or bool(form["open"] or form["inner"]) != bool(form["close"]):
        return None
    word, after = form["word"] or "", form["after"]
    sign = form["money"] or form["sign"] or ("%" if "%" in (form["close"] or "") else "")
    if unit := _own_unit(word, sign, key):
        word = ""
    elif word == "p" and money == "£" and not sign and not key.legend("p"):
        return Shown(value / 100, value)  # Pence, or provisional pounds.
    factor, sign = unit or (1.0, sign)
    closing = _listed(f"{word}{after}", "bounds")
    bound = closing or _listed(form["bound"], "bounds")
    if form["bound"] and (closing or not bound):
        return None
    low, high = _bounded(value * factor, bound)
    high = float(re.sub(r"\D", "", form["upper"])) * factor if form["upper"] else high
    shown = Shown(low, high, sign, unit is not None, () if closing else tuple(marks_in(f"{word}{after}")))
    if low > high:
        return None
    return _in_brackets(shown, "[" in text[:2], key, signed or bool(money)) if form["close"] else shown


def _own_unit(word: str, sign: str, key: Key) -> tuple[float, str] | None:
    """The factor and the sign of "bn" or of pence. Set apart from a figure, a single letter is a flag."""
    minor = _MINOR.get(sign if sign == "¢" else word if not sign else "", "")
    beside = [each for each in minor if any(each in form for form in key.forms)]
    if minor and (beside or sign or ("0" not in key.forms and word == "p" and not key.legend("p"))):
        return 0.01, (beside or minor)[0]
    letters, is_money = fold(word.strip()), sign not in ("", "%")
    if letters == "b" and not (is_money and word == word.strip()):
        return None
    scale = _listed(letters, "suffixes") if len(letters) > 1 or word == word.strip() or is_money else None
    return (float(scale), sign) if scale else None


def _in_brackets(shown: Shown, square: bool, key: Key, signed: bool) -> Shown:
    """They mean what the notes say. With no note they are a minus in accounts, and leave the sign open elsewhere."""
    legend = key.legend(BRACKETS)
    if "negative" in legend.kinds if legend else not square and (signed or any(set("$€£") & set(x) for x in key.forms)):
        return shown._replace(low=-shown.high, high=-shown.low)
    if legend or square:
        return shown._replace(marks=(*shown.marks, BRACKETS))
    return shown._replace(low=-shown.high)


def _by_its_legend(text: str, key: Key) -> Shown | None:
    """A note may say that a dash is zero, or that a star stands for fewer than five."""
    legend = key.legend(spelt(text))
    if legend and legend.bounds:
        low, high = legend.bounds
        return Shown(low, high) if low else Shown(*_bounded(high, "at_most" if legend.inclusive else "below"))
    return Shown(0.0, 0.0) if legend and legend.kinds == {"nil"} else None
