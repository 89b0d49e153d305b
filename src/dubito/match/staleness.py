"""Whether an old check still speaks for a claim made today."""

import datetime as dt

from dubito.lexicon import say
from dubito.match.similarity import coverage
from dubito.match.wording import Wording

_CHANGING_UNITS = {"%", "USD", "EUR", "GBP", "ordinal"}


def time_bound(text: Wording, hoax: bool = False) -> bool:
    """Whether the text gives a level, a rank or an office holder as it stands at the time of speaking.

    A figure that was found false, and is of nothing known to change, is a `hoax`: it stays one.
    """
    if any(not period.relative for period in text.periods):
        return False
    return any(_is_standing(sentence, hoax) for sentence in text.sentences)


def _is_standing(sentence: Wording, hoax: bool) -> bool:
    now = sentence.periods or sentence.says("now")
    # A height or a dozen stays as it is. A share, a sum of money, a rank or a large count does not.
    figure = any(q.unit in _CHANGING_UNITS or (q.unit is None and q.value >= 100) for q in sentence.quantities)
    level = sentence.says("changing") or (
        (sentence.says("rank") or (figure and not hoax)) and not sentence.says("perfect")
    )
    return bool((level and sentence.says("present")) or (now and (level or not hoax)))


def staleness(claim: Wording, checked: Wording, checked_on: dt.date | None, limit: int, hoax: bool) -> str | None:
    """Why the check is too far in time from the claim, if it is. A claim without a date is made today."""
    if any(not period.relative for period in claim.periods):
        return None
    # A long quotation says much that the claim does not repeat.
    repeated = checked.part(max(checked.sentences, key=lambda each: coverage(claim.stems, each.stems)).text)
    dated_check = any(not period.relative for period in checked.periods)
    if not (time_bound(claim, hoax) or (time_bound(repeated, hoax) and not dated_check)):
        return None
    # "In 1995 it was 60%, today it is 45%" is about today.
    dated = [] if checked.says("now") else checked.periods
    about = [period.last for period in dated if period.last and not period.relative]
    then = min(filter(None, [max(about, default=None), checked_on]), default=None)
    if then is None:
        return None
    days = ((claim.date or dt.date.today()) - then).days
    if abs(days) <= limit:
        return None
    unit, length = ("years", 365.25) if abs(days) >= 731 else ("months", 30.44) if abs(days) >= 61 else ("days", 1)
    age = say("match", claim.language, unit, count=int(abs(days) / length))
    return say("match", claim.language, "stale" if days > 0 else "later", date=then.isoformat(), age=age)
