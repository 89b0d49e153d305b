"""What a search returns beside a claim's evidence, or in its place: texts on other things that share its words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dubito.lab.datasets import digest
from dubito.lab.teaching.families import Lesson
from dubito.records import Paragraph
from dubito.text.bm25 import bm25
from dubito.text.words import stems

_RESULTS, _LONGEST = 7, 300
# Evidence of more paragraphs than this is a search's results already.
_ONE_PAGE = 5


def lookalikes(lessons: Sequence[Lesson], others: Sequence[Lesson], count: int) -> Iterator[Lesson]:
    """So many English claims of the `lessons`, each beside the nearest evidence of the other groups.

    A claim whose evidence is one page is also shown that page among them, so that clutter alone is no reason to doubt.
    """
    english = [each for each in (*lessons, *others) if each.claim.language == "en"]
    groups = {line.text: each.group for each in english for line in each.paragraphs if len(line.text) <= _LONGEST}
    texts = list(groups)
    stemmed = [stems(text, "en") for text in texts]
    chosen = {each.claim.text: each for each in lessons if each.claim.language == "en"}.values()
    for lesson in sorted(chosen, key=lambda each: digest(each.claim.text))[:count]:
        order = np.argsort(-bm25(stems(lesson.claim.text, "en"), stemmed), kind="stable")
        found = [texts[at] for at in order if groups[texts[at]] != lesson.group][:_RESULTS]
        first = 1 + max(each.paragraph for each in lesson.paragraphs)
        results = [
            Paragraph(source=_site(groups[text]), paragraph=at, text=text) for at, text in enumerate(found, first)
        ]
        shown = replace(lesson, set_name="lookalikes")
        yield replace(shown, paragraphs=tuple(results), conclusion="not-enough-evidence", deciding=())
        if len(lesson.paragraphs) <= _ONE_PAGE:
            page = [each.model_copy(update={"source": _site(lesson.group)}) for each in lesson.paragraphs]
            place = digest(lesson.claim.text) % _ONE_PAGE
            yield replace(shown, paragraphs=(*results[:place], *page, *results[place:_ONE_PAGE]))


def _site(group: str) -> str:
    return f"https://site{digest(group) % 1000}.example/"
