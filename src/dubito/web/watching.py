"""Taking files and feed items into the queue, once each. What was taken is noted in the store."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

from dubito.ingest.speech.arrivals import Arrival
from dubito.shortlist import Listed, shortlist
from dubito.text.words import words
from dubito.web.bench import Bench

_BY = "watch"


@dataclass(frozen=True)
class Taken:
    """How many claims were queued, and those that have been checked before."""

    queued: int
    checked: list[Listed]


def _key(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _said(each: Listed) -> str:
    return _key(str(each.said.speaker), *words(each.said.text))


def is_new(bench: Bench, arrival: Arrival) -> bool:
    """Whether these very contents have not been seen."""
    return not bench.archive.notes.get(f"watched {_key(arrival.digest)}")


def pass_over(bench: Bench, arrival: Arrival) -> None:
    """It is not looked at again until it changes."""
    bench.archive.notes.update(f"watched {_key(arrival.digest)}", {"seen": "yes"})


def take(bench: Bench, arrival: Arrival, about: Mapping[str, str | None], top: int | None) -> Taken:
    """Of one that has grown or was corrected, only the new claims are taken."""
    notes, place = bench.archive.notes, f"watched at {_key(arrival.place)}"
    found, known = shortlist(arrival.read(), bench.checker, arrival.about | dict(about)), notes.get(place)
    times = {_said(each): str(1 + len(each.again)) for each in (*found.fresh, *found.checked)}
    fresh = [each for each in found.fresh if _said(each) not in known][:top]
    checked = [each for each in found.checked if known.get(_said(each)) != times[_said(each)]]
    rows = [each.given for each in (*fresh, *checked) if _said(each) not in known]
    queued, _ = bench.queue(rows, _BY, arrival.name[:200])
    notes.update(place, times)
    pass_over(bench, arrival)
    return Taken(queued, checked)
