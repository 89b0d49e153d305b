"""The lines that were cited, as evidence. Code copies them from the source."""

import re
from collections.abc import Sequence

from dubito.check.reading import Reading
from dubito.records import Evidence, Paragraph, Span, Stance
from dubito.records.results import Conclusion
from dubito.text.passages import Passage
from dubito.text.words import WORD, fold

_STANCES: dict[Conclusion, Stance] = {"supported": "supports", "refuted": "refutes"}
_LIKELY = 0.5


def quotes(cited: Sequence[Passage], stances: Sequence[Stance], score: float) -> list[Evidence]:
    """Each paragraph once, marked from its first cited line to its last."""
    found: dict[Paragraph, Evidence] = {}
    for line, stance in zip(cited, stances, strict=True):
        own = [each.span for each in cited if each.paragraph == line.paragraph]
        span = Span(start=min(each.start for each in own), end=max(each.end for each in own))
        found.setdefault(line.paragraph, line.quoted(score, stance).model_copy(update={"deciding": span}))
    return list(found.values())


def sided(reading: Reading, conclusion: Conclusion, cited: Sequence[Passage], score: float) -> list[Evidence]:
    """The quotes for a conclusion, each with the side that it takes. One that only passes the claim on takes none."""
    weighed, stances = {line.passage: line for line in reading.seen.signals.lines}, list[Stance]()
    for passage in cited:
        stance = _STANCES.get(conclusion, "context")
        if (line := weighed.get(passage)) and conclusion not in ("alleged", "not-enough-evidence"):
            own: Stance = "supports" if line.support > _LIKELY else "refutes" if line.refute > _LIKELY else stance
            echo = own == "supports" and line.hearsay > _LIKELY
            alone = len(cited) == 1 and stance != "context"
            stance = stance if alone else "context" if echo or stance not in (own, "context") else own
        stances.append(stance)
    return quotes(cited, stances, score)


def own_words(copied: str, source: str) -> str | None:
    """The source's own spelling of words that the model copied from it. None if they are not there."""
    wanted = WORD.findall(fold(copied))
    pattern = r"(?<![\w.,])[-$€£]?" + r"\W+".join(map(re.escape, wanted)) + r"%?(?![.,]?\w)"
    found = re.search(pattern, fold(source)) if wanted else None
    return source[found.start() : found.end()] if found else None
