"""One story on many sites counts once."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from dubito.ingest.documents.prose import ends_sentence
from dubito.records import Paragraph
from dubito.text.words import words

_RUN = 4
_COPIED = 0.7

Runs = list[tuple[str, ...]]


def _runs(text: str) -> Runs:
    said = words(text)
    return [tuple(said[at : at + _RUN]) for at in range(max(len(said) - _RUN + 1, 1))]


def _adds(text: str, runs: Runs, told: set[tuple[str, ...]]) -> bool:
    """A headline or a dateline adds nothing. A sentence does if it is new, or differs inside or at its end."""
    stretches = [(known, len(list(own))) for known, own in groupby(run in told for run in runs)]
    if stretches[0][0] is False and stretches[0][1] <= min(_RUN, (1 - _COPIED) * len(runs)):
        del stretches[0]
    return ends_sentence(text) and not all(known for known, _ in stretches)


def once(pages: Iterable[Sequence[Paragraph]]) -> list[Paragraph]:
    """The pages' paragraphs. Of a page that is mostly an earlier one, only those that say something else."""
    kept, earlier = list[Paragraph](), list[set[tuple[str, ...]]]()
    for page in pages:
        runs = [_runs(each.text) for each in page]
        own = {run for listed in runs for run in listed}
        story = next((told for told in earlier if len(own & told) >= _COPIED * len(own)), None)
        if story is None:
            kept += page
            earlier.append(own)
        else:
            kept += [each for each, listed in zip(page, runs, strict=True) if _adds(each.text, listed, story)]
            story |= own
    return kept
