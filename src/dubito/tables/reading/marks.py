"""The marks on a cell or a label, each with one spelling: (a), [a] and a are one mark, and so are ¹ and [note 1]."""

import re
import unicodedata

BRACKETS = "()"
"""The mark of a figure that stands in brackets, round or square."""

STANDS_OUT = "■"
"""The mark of a figure that differs from the rest in colour or type."""

MARK = r"[(\[](?:note |nota )?(?:[a-zA-Z]|[a-z]{2}|\d{1,2}|\*+)[)\]]|\*+|[†‡#]|[⁰¹²³⁴-⁹]+"
_LETTERS = re.compile(r"@?[A-Z]|[a-z]{1,3}|\d{1,2}")
_ASIDE = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
# The ² of km² is no mark.
_RAISED = re.compile(r"\*+|[†‡]|(?<!\bm)(?<!\bkm)(?<!10)[⁰¹²³⁴-⁹]+")


def spelt(mark: str) -> str:
    """Its one spelling."""
    plain = re.sub(r"^not[ea] ", "", mark.strip("()[] "), flags=re.IGNORECASE)
    return plain if plain == "…" else unicodedata.normalize("NFKC", plain) or BRACKETS


def marks_in(flag: str) -> list[str]:
    """Eurostat's "bp" is two marks. Words are kept whole, as a remark."""
    found = []
    for part in filter(None, (each.strip(" |") for each in flag.split(";"))):
        rest = re.sub(MARK, " ", part).replace("|", " ").replace(",", " ").split()
        if part == BRACKETS:
            found.append(part)
        elif len(rest) <= 2 and all(map(_LETTERS.fullmatch, rest)) and part not in ("est", "rev", "ytd"):
            found += map(spelt, re.findall(MARK, part))
            found += [mark for each in rest for mark in (list(each) if each.islower() else [each])]
        else:
            found.append(part.strip("()[] "))
    return found


def bare(label: str) -> str:
    """A label less its marks and what it has in brackets."""
    return _RAISED.sub("", _ASIDE.sub("", label))


def asides(label: str) -> list[str]:
    """What a label has in brackets, other than marks, part by part."""
    found = (each[1] for each in _ASIDE.finditer(label) if not re.fullmatch(MARK, each[0].strip()))
    return [part.strip() for aside in found for part in re.split(r"[,;] ", aside)]


def marks_on(label: str) -> list[str]:
    """The marks that a label carries."""
    bracketed = [each[0].strip() for each in _ASIDE.finditer(label) if re.fullmatch(MARK, each[0].strip())]
    return [spelt(mark) for mark in [*bracketed, *_RAISED.findall(_ASIDE.sub("", label))]]
