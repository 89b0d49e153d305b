"""One amount as written, before its bounds are read: a measure, a share, a rank or a multiple."""

from dataclasses import dataclass, replace

from dubito.text.numerals import Numeral, and_a_half, numeral, ordinal
from dubito.text.tokens import Tokens
from dubito.text.words import stop_words

_SIGNS = ("$", "€", "£", "usd", "eur", "gbp")
# A round figure stands for its neighbours, but "1 million" is not 1.4 million.
_ROUND, _SCALED, _SPOKEN = 0.05, 0.1, 0.06


@dataclass(frozen=True)
class Amount:
    """Tokens `start` to `end`. `slack` is how far the truth may lie from `value` by rounding alone."""

    start: int
    end: int
    value: float
    slack: float
    unit: str | None = None
    scale: float = 1
    factor: float = 1
    upper: float | None = None
    counted: int | None = None


def amount(tokens: Tokens, at: int) -> Amount | None:
    """The amount that starts at this token."""
    if number := numeral(tokens, at):
        if _in_a_name(tokens, at):
            return None
        return _share(tokens, at, number) or _rank(tokens, at, number) or _measure(tokens, at, number)
    if tokens.among(at, "articles") and (share := _fraction(tokens, at, Numeral(1, 1, at + 1))):
        return share
    if (
        tokens.among(at, "articles")
        and (lasting := _measure(tokens, at, Numeral(1, 1, at + 1)))
        and lasting.value == 1.5
    ):
        return lasting  # "a year and a half", though not "$12 an hour"
    return _vague(tokens, at) or _single_word(tokens, at)


def _in_a_name(tokens: Tokens, at: int) -> bool:
    """COVID-19, G7, F-35 and 5G, but not EUR500, over-65 or 1-in-5."""
    if not tokens[at][0].isdecimal():
        return False
    before = at - 2 if tokens[at - 1] == "-" and tokens.joined(at - 1) else at - 1
    if tokens.joined(at) and tokens[before].isalpha():
        after_number = tokens.joined(before) and tokens[before - 1 - (tokens[before - 1] == "-")][-1:].isdecimal()
        return not (after_number or tokens[before] in _SIGNS or tokens.among(before, "bounds"))
    return tokens[at - 1] == "covid" or (tokens.joined(at + 1) and tokens[at + 1] in ("g", "s", "d"))


def _share(tokens: Tokens, at: int, number: Numeral) -> Amount | None:
    """Two thirds, 1/3, one in five, un italiano su tre."""
    if share := _fraction(tokens, at, number):
        return share
    if tokens.ahead(number.end, "units") or tokens[at - 1] in _SIGNS:
        return None
    for gap in range(3):
        link = number.end + gap + (tokens[number.end + gap] == "-")
        found = ("/", link + 1) if tokens[link] == "/" and not gap else tokens.ahead(link, "out_of")
        whole = found and numeral(tokens, found[1] + (tokens[found[1]] == "-"))
        if whole and 0 < number.value <= whole.value and _is_whole(tokens, link, number, whole):
            value = 100 * number.value / whole.value
            return Amount(
                at, whole.end, value, min(value, 100 - value) * _SPOKEN, "%", counted=number.end if gap else None
            )
        if not tokens[link].isalpha() or tokens[link] in stop_words(tokens.language):
            break
    return None


def _is_whole(tokens: Tokens, link: int, part: Numeral, whole: Numeral) -> bool:
    """Not "3 in 2019", "5 jobs in 10 years" or "40 shops in 50 towns"."""
    if (unit := tokens.ahead(whole.end, "units")) and (
        tokens[link] in ("in", "ogni") or not unit[0].startswith("times")
    ):
        return False
    if tokens[link] == "in" and 1900 <= whole.value <= 2100 and tokens[whole.end - 1].isdecimal():
        return False
    return tokens[link] != "in" or part.value == 1 or (link <= part.end + 1 and whole.value in (3, 4, 5, 10, 100))


def _fraction(tokens: Tokens, at: int, number: Numeral) -> Amount | None:
    name = number.end + (tokens[number.end] == "-")
    found = tokens.ahead(name, "denominators")
    if not found or not 0 < number.value < float(found[0]):
        return None
    end, value = found[1], number.value / float(found[0])
    article = end + tokens.among(end, "of")
    if scale := tokens.ahead(article + tokens.among(article, "articles"), "scales"):
        return _measure(tokens, at, Numeral(value * float(scale[0]), float(scale[0]) / 100, scale[1], float(scale[0])))
    if (
        number.value == 1
        and name == number.end
        and tokens[end].isalpha()
        and tokens[end] not in stop_words(tokens.language)
    ):
        return None  # "a third term"
    return Amount(at, end, 100 * value, 100 * min(value, 1 - value) * _SPOKEN, "%")


def _rank(tokens: Tokens, at: int, number: Numeral) -> Amount | None:
    if tokens.joined(number.end) and tokens.among(number.end, "ordinal_suffixes"):
        if tokens[number.end + 1] in ("c", "f") or not number.value.is_integer():
            return None
        return Amount(at, number.end + 1, number.value, 0, "ordinal")
    tens = number.end + (tokens[number.end] == "-")
    if number.value in range(20, 100, 10) and tens > number.end and (rank := ordinal(tokens[tens], tokens.language)):
        return Amount(at, tens + 1, number.value + rank, 0, "ordinal")
    if (cue := tokens.behind(at, "rank")) and number.value <= 100:
        return Amount(cue[1], number.end, number.value, 0, "ordinal")
    return None


def _measure(tokens: Tokens, at: int, number: Numeral) -> Amount | None:
    found = Amount(at, number.end, number.value, _slack(number), scale=number.scale)
    before = tokens.behind(at, "units")
    link = tokens.ahead(number.end, "of") if number.scale > 1 else None
    after = tokens.ahead(link[1] if link else number.end + (tokens[number.end] == "-"), "units")
    if before and tokens[at - 1] in _SIGNS and not (tokens.joined(at - 1) and tokens[at - 2][-1:].isdecimal()):
        repeated = after and after[0] == before[0]
        found = _in_unit(replace(found, start=before[1], end=after[1] if after and repeated else found.end), before[0])
    elif after:
        # "Un anno e mezzo"
        whole = (
            and_a_half(tokens, number._replace(end=after[1])) if number.scale == 1 else number._replace(end=after[1])
        )
        found = _in_unit(replace(found, end=whole.end, value=whole.value, slack=_slack(whole)), after[0])
    elif number.end == at + 1 and tokens.among(at, "doubtful") and not _counts_one(tokens, at):
        return None
    start = found.start
    signed = tokens[start - 1] == "-" and tokens.joined(start) and not tokens.joined(start - 1)
    return replace(found, start=start - 1, value=-found.value) if signed or tokens.among(start - 1, "minus") else found


def _counts_one(tokens: Tokens, at: int) -> bool:
    """ "Only one vote" counts; "one of them", "no one" and "una legge" do not."""
    if tokens[at - 1] in ("only", "just") or tokens[at + 1] in ("solo", "sola"):
        return True
    noun = tokens[at + 1].isalpha() and tokens[at + 1] not in stop_words(tokens.language)
    return tokens[at] == "one" and noun and not tokens.among(at - 1, "not_after")


def _in_unit(found: Amount, meaning: str) -> Amount:
    unit, factor = meaning.split()
    return replace(found, unit=unit, factor=float(factor))


def _slack(number: Numeral) -> float:
    # Just under half a step, so that 3 and 4 do not meet at 3.5.
    slack = 0.499 * number.step
    if number.scale > 1:
        slack = min(slack, _SCALED * number.value)
    if number.value >= 100 and number.value.is_integer():
        digits = str(int(number.value))
        slack = max(slack, min(0.499 * 10 ** (len(digits) - len(digits.rstrip("0"))), _ROUND * number.value))
    return slack


def _vague(tokens: Tokens, at: int) -> Amount | None:
    found = tokens.ahead(at, "vague")
    if not found:
        return None
    low, high = map(float, found[0].split())
    vague = Amount(at, found[1], low, 0, upper=high)
    link = tokens.ahead(found[1], "of")
    unit = tokens.ahead(link[1], "units") if link else None
    return _in_unit(replace(vague, end=unit[1]), unit[0]) if unit else vague


def _single_word(tokens: Tokens, at: int) -> Amount | None:
    if found := tokens.ahead(at, "multiples"):
        return Amount(at, found[1], float(found[0]), float(found[0]) * _SPOKEN, "times")
    if tokens.among(at, "half"):
        if unit := tokens.ahead(at + 1 + (tokens.among(at + 1, "articles") or tokens[at + 1] == "'"), "units"):
            return _in_unit(Amount(at, unit[1], 0.5, 0.05), unit[0])
        if tokens[at].startswith("mezz") or tokens.among(at - 1, "not_after") or tokens.among(at + 1, "not_before"):
            return None
        return Amount(at, at + 1, 50, 50 * _SPOKEN, "%")
    rank = ordinal(tokens[at], tokens.language)
    if rank and (
        not tokens.among(at, "doubtful_ordinals") or tokens.among(at - 1, "ordinal_cues") or tokens[at + 1] == "-"
    ):
        return Amount(at, at + 1, rank, 0, "ordinal")
    return None
