"""What is waiting in a folder, or in an RSS or Atom feed."""

import hashlib
import html
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from io import BytesIO
from pathlib import Path
from typing import Any

from dubito.errors import InputError
from dubito.ingest.documents import evidence
from dubito.ingest.documents.pages import parse_page
from dubito.ingest.documents.prose import Document, split_paragraphs
from dubito.ingest.fetch import Fetcher, FetchError, is_url
from dubito.ingest.files import read_bytes, walk
from dubito.ingest.speech import recordings

_SETTLING_SECONDS = 2


@dataclass(frozen=True)
class Arrival:
    """A file or a feed's item. `place` stays when it is edited, and `digest` when it is renamed."""

    name: str
    place: str
    digest: str
    read: Callable[[], Document]
    about: dict[str, str | None] = field(default_factory=dict)


def _state(path: Path) -> tuple[int, float] | None:
    try:
        status = path.stat()
    except OSError:  # it has gone since the folder was listed
        return None
    return status.st_size, status.st_mtime


@lru_cache(maxsize=100_000)
def _digest(path: Path, state: tuple[int, float]) -> str:
    """A file that cannot be opened goes by its state, for its reader to say why."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return f"{path} {state}"


def _files(folder: Path, read: Callable[[Path], Document]) -> Iterator[Arrival]:
    """A file that is still being written waits for the next round."""
    states = {path: _state(path) for path in walk(folder, (*evidence.SUFFIXES, *recordings.SUFFIXES))}
    if any(state and abs(time.time() - state[1]) < _SETTLING_SECONDS for state in states.values()):
        time.sleep(_SETTLING_SECONDS)
    for path, state in states.items():
        if state and state == _state(path):
            yield Arrival(str(path.relative_to(folder)), str(path.resolve()), _digest(path, state), partial(read, path))


def _as_html(detail: Any) -> str:
    return str(detail.value if "html" in detail.type else html.escape(detail.value))


def _item_text(markup: str, name: str) -> Document:
    from dubito.ingest.documents.shown import shown_text

    return Document(split_paragraphs(shown_text(parse_page(f"<meta charset='utf-8'><body>{markup}".encode(), name))))


def _items(location: str) -> Iterator[Arrival]:
    """Oldest first. An item is its title and its text: the page that it links to is not fetched."""
    import feedparser

    try:
        data = Fetcher().get(location)[0] if is_url(location) else read_bytes(location)
    except FetchError as error:
        raise InputError(f"Cannot fetch {location}: {error}. Check the address.") from None
    # Its cleaning would take off the styles that hide text.
    feed = feedparser.parse(BytesIO(data), sanitize_html=False)
    if not feed.get("version"):
        raise InputError(f"{location} is not a folder, or an RSS or Atom feed. Check it.")
    for item in reversed(feed.entries):
        details = [item.get("title_detail"), *(item.get("content", [])[:1] or [item.get("summary_detail")])]
        markup = "".join(f"<div>{_as_html(detail)}</div>" for detail in details if detail)
        digest, name = hashlib.sha256(markup.encode()).hexdigest(), item.get("link") or item.get("title") or location
        when = next((dict(item)[key] for key in ("published_parsed", "updated_parsed") if dict(item).get(key)), None)
        about = {"date": when and time.strftime("%Y-%m-%d", when), "venue": feed.feed.get("title")}
        place = f"{location} {item.get('id') or item.get('link') or digest}"
        yield Arrival(name, place, f"{place} {digest}", partial(_item_text, markup, name), about)


def arrivals(location: str, read: Callable[[Path], Document]) -> Iterator[Arrival]:
    """All that is there now. `read` opens a file."""
    return _files(Path(location), read) if not is_url(location) and Path(location).is_dir() else _items(location)
