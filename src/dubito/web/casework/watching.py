"""Taking files and feed items into the queue, once each. What was taken is noted in the store."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping

from dubito.errors import ArchiveError, InputError
from dubito.ingest.speech.arrivals import Arrival
from dubito.shortlist import Listed, shortlist
from dubito.text.words import words
from dubito.web.casework.bench import Bench

_BY = "watch"


def _key(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _said(each: Listed) -> str:
    return _key(str(each.said.speaker), *words(each.said.text))


def take_new(
    bench: Bench, arrivals: Iterable[Arrival], about: Mapping[str, str], top: int | None, warn: Callable[[str], object]
) -> Iterator[tuple[str, Listed]]:
    """Queue what has not been seen, and yield each claim that was checked before, with its arrival's name.

    One that cannot be read is not looked at again until it changes.
    """
    for arrival in arrivals:
        if not bench.archive.notes.get(seen := f"watched {_key(arrival.digest)}"):
            checked: list[Listed] = []
            try:
                queued, checked = _take(bench, arrival, about, top)
                warn(f"{arrival.name}: {queued} queued, {len(checked)} checked before.")
            except ArchiveError:
                raise
            except InputError as error:
                warn(f"Skipped: {error}")
            bench.archive.notes.update(seen, {"seen": "yes"})
            yield from ((arrival.name, each) for each in checked)


def _take(bench: Bench, arrival: Arrival, about: Mapping[str, str], top: int | None) -> tuple[int, list[Listed]]:
    """Of one that has grown or was corrected, only the new claims are taken."""
    notes, place = bench.archive.notes, f"watched at {_key(arrival.place)}"
    found, known = shortlist(arrival.read(), bench.checker, arrival.about | dict(about)), notes.get(place)
    times = {_said(each): str(1 + len(each.again)) for each in (*found.fresh, *found.checked)}
    fresh = [each for each in found.fresh if _said(each) not in known][:top]
    checked = [each for each in found.checked if known.get(_said(each)) != times[_said(each)]]
    rows = [each.given for each in (*fresh, *checked) if _said(each) not in known]
    queued, _ = bench.queue(rows, _BY, arrival.name[:200])
    notes.update(place, times)
    return queued, checked
