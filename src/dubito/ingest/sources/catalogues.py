"""Which of a statistics office's data sets a claim may be about. The choice is made here: the claim is never sent."""

import hashlib
from collections.abc import Mapping

import numpy as np

from dubito.models.protocols import Embedder
from dubito.models.scores import ScoreCache
from dubito.progress import track
from dubito.records import Claim
from dubito.settings import cache_folder
from dubito.tables.answering.wording import Wording

_DATA_SETS, _BATCH, _LONGEST = 3, 256, 1_000
# Below this cosine a title is about something else.
_RELATED = 0.4


def topic(claim: Claim) -> str:
    """What a claim counts. Empty unless it is about figures and names a place."""
    said = Wording(claim.text[:_LONGEST], claim.language, claim.date)
    return said.topic if said.about_figures and (said.names or said.cues("world")) else ""


def nearest(asked: str, titles: Mapping[str, str], embedder: Embedder) -> list[str]:
    """The codes of the few data sets whose titles are nearest. A title is embedded once, and its vector kept."""
    cache_folder().mkdir(parents=True, exist_ok=True)
    cache = ScoreCache(cache_folder() / "catalogues.db")
    keys = {title: hashlib.sha256(f"{embedder.name} {title}".encode()).digest() for title in titles.values()}
    known = cache.find(keys.values())
    new = [title for title, key in keys.items() if key not in known]
    for batch in track([new[at : at + _BATCH] for at in range(0, len(new), _BATCH)], "Reading the catalogue"):
        vectors = {keys[title]: row.tobytes() for title, row in zip(batch, embedder.embed(batch), strict=True)}
        cache.keep(vectors)
        known |= vectors
    wanted = embedder.embed([asked])[0]
    cosines = {code: float(np.frombuffer(known[keys[title]], np.float32) @ wanted) for code, title in titles.items()}
    return [code for code in sorted(cosines, key=lambda code: -cosines[code])[:_DATA_SETS] if cosines[code] >= _RELATED]
