"""Whether an old check still speaks for a claim made today."""

import datetime as dt

from dubito.lexicon import say
from dubito.match.wording import Wording

_CHANGING_UNITS = {"%", "USD", "EUR", "GBP", "ordinal"}


def time_bound(text: Wording) -> bool:
    """Whether the text says how something changeable stands at the time of speaking."""
    if any(not period.relative for period in text.periods):
        return False
    if text.periods or text.says("now"):
        return True
    # A height or a dozen stays as it is. A share, a sum of money, a rank or a large count does not.
    statistic = any(q.unit in _CHANGING_UNITS or (q.unit is None and q.value >= 100) for q in text.quantities)
    return bool(text.says("present") and (text.says("changing") or (statistic and not text.says("perfect"))))


def staleness(claim: Wording, checked: Wording, checked_on: dt.date | None, limit: int) -> str | None:
    """Why the check is too far in time from the claim, if it is. A claim without a date is made today."""
    if any(not period.relative for period in claim.periods) or not (time_bound(claim) or time_bound(checked)):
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
