"""The words for codes: from code lists that lie beside a file, and for countries from the CLDR."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from dubito.lexicon import LANGUAGES, lexicon
from dubito.records.tables import Dimension
from dubito.tables.arithmetic.units import headed
from dubito.text.gazetteer import gazetteer
from dubito.text.tokens import Tokens, phrases
from dubito.text.words import fold, words

CodeLists = Mapping[str, Mapping[str, str]]

_FEW, _SHORT_LIST = 4, 30
_NUMBERED = re.compile(r"(\d+) ?[-.)] ?([^\W\d].*)")
# Eurostat's and the World Bank's own codes.
_ALIASES = {"EL": "GR", "UK": "GB", "XKX": "XK", "FX": ""}
_NO_COUNTRIES = ("EU", "EZ", "UN", "QO", "ZZ", "EA")


@cache
def _territories() -> dict[str, str]:
    """English names by code, of two letters and of three."""
    from babel import Locale
    from babel.core import get_global

    named = {code: name for code, name in Locale("en").territories.items() if code.isalpha()}
    named = {code: name for code, name in named.items() if code not in _NO_COUNTRIES}
    longer = {old: new[0] for old, new in get_global("territory_aliases").items() if len(old) == 3 and len(new) == 1}
    return named | {old: named[new] for old, new in (longer | _ALIASES).items() if new in named and old.isalpha()}


@cache
def _country_names() -> dict[tuple[str, ...], str]:
    keys = {fold(name) for name in _territories().values()}
    return {name: known.key for code in LANGUAGES for name, known in gazetteer(code).items() if known.key in keys}


def _country(label: str, code: str) -> str:
    if code in _territories():
        return fold(_territories()[code])
    name = re.sub(r"\s*\(.*|\*", "", label)
    if official := phrases("tables", "en", "countries").meanings.get(tuple(words(name))):
        return fold(_territories()[official])
    # "Egypt, Arab Rep." is a country, and "Italy, north" is not.
    usual = re.sub(r",.*\b(Rep|Republic|RB|The|Sts)\b\.?$", "", name)
    return _country_names().get(tuple(Tokens(usual, "en", "names").words), "")


def _ages(code: str) -> str | None:
    """Eurostat's codes for age groups."""
    spellings = {
        r"Y(\d+)-(\d+)": "{} to {} years",
        r"Y_LT(\d+)": "Less than {} years",
        r"Y_GE(\d+)": "{} years or over",
    }
    found = ((re.fullmatch(pattern, code), said) for pattern, said in spellings.items())
    return next((said.format(*match.groups()) for match, said in found if match), None)


def _mostly_countries(name: str, codes: Sequence[str]) -> bool:
    """The states of the US and the provinces of Italy share many codes with countries."""
    share = sum(code in _territories() for code in codes) / max(sum(map(bool, codes)), 1)
    return share > 0 if headed(name, "country_headings") else share > 0.75 and len(codes) > 4


def _standard(name: str) -> Iterator[Mapping[str, str]]:
    yield from (codes for key, codes in lexicon("tables", "en")["codes"].items() if headed(name, f"{key}_headings"))


def worded(name: str, labels: Sequence[str], codes: Sequence[str], lists: CodeLists) -> Dimension:
    """A dimension whose codes have been put into words, and whose countries are known."""
    own = [listed for key, listed in lists.items() if key.rstrip("0123456789") == name.upper().rstrip("0123456789")]
    listed = max([*own, *_standard(name), {}], key=lambda each: sum(label in each for label in labels))
    if not own and headed(name, "age_headings"):
        listed = {code: said for code in labels if (said := _ages(code))}
    paired = [re.fullmatch(r"([A-Z0-9_-]+): ?(\D.*)", label) for label in labels[:1000]]
    if all(paired):  # SDMX-CSV with labels: "IT: Italy"
        codes, labels = [label.partition(":")[0] for label in labels], [x.partition(":")[2].strip() for x in labels]
    elif len(labels) > _FEW and all(numbered := [_NUMBERED.fullmatch(label) for label in labels]):
        # Where the number is all that tells two labels apart, as in "2-Year" and "10-Year", it is no code.
        coded = {each[2]: each[1] for each in numbered if each}
        labels, codes = (list(coded), list(coded.values())) if len(coded) == len(labels) else (labels, codes)
    if headed(name, "multiplier_headings"):
        powers = {code: code.removesuffix(".0") for code in labels if re.fullmatch(r"[-\d.,]+", code)}
        known = lexicon("tables", "en")["codes"]["multiplier"]
        listed = {code: known.get(x) or (f"(x 10^{x})" if x.isdecimal() else f"(x {x})") for code, x in powers.items()}
    by_code = _mostly_countries(name, codes or labels)
    if not codes and (by_code or any(label in listed for label in labels)):
        codes = labels
        labels = [listed.get(code) or (by_code and _territories().get(code)) or code for code in codes]
    countries = []
    if by_code or any(_country(label, "") for label in labels[:1000]):
        countries = [_country(label, codes[at] if by_code else "") for at, label in enumerate(labels)]
    named = [at for at, key in enumerate(countries) if key]
    # Among its regions a country has a capital, and comes first or last. Georgia among states and turkey are namesakes.
    if len(named) == 1 and not codes and not (lone := labels[named[0]]).isupper():
        countries = [] if 0 < named[0] < len(labels) - 1 or (lone.islower() and len(labels) > 1) else countries
    absent = [label for label in listed.values() if label not in labels] if own and len(listed) < _SHORT_LIST else []
    return Dimension(
        name=name, labels=tuple(labels), codes=tuple(codes), countries=tuple(countries), absent=tuple(absent)
    )
