"""What a search returns when nothing on a claim can be found: texts that share its words and are on something else."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dubito.lab.datasets import digest
from dubito.lab.teaching.families import Lesson
from dubito.lab.teaching.labelled import paragraphs
from dubito.text.bm25 import bm25
from dubito.text.words import stems

_RESULTS, _LONGEST = 7, 300


def lookalikes(lessons: Sequence[Lesson], others: Sequence[Lesson], count: int) -> Iterator[Lesson]:
    """So many English claims of the `lessons`, each beside the nearest evidence of the other groups."""
    english = [each for each in (*lessons, *others) if each.claim.language == "en"]
    groups = {line.text: each.group for each in english for line in each.paragraphs if len(line.text) <= _LONGEST}
    texts = list(groups)
    stemmed = [stems(text, "en") for text in texts]
    chosen = {each.group: each for each in lessons if each.claim.language == "en"}.values()
    for lesson in sorted(chosen, key=lambda each: digest(each.claim.text))[:count]:
        order = np.argsort(-bm25(stems(lesson.claim.text, "en"), stemmed), kind="stable")
        found = [texts[at] for at in order if groups[texts[at]] != lesson.group][:_RESULTS]
        yield replace(
            lesson, paragraphs=paragraphs(found), conclusion="not-enough-evidence", set_name="lookalikes", deciding=()
        )
