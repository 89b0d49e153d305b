"""What a clause takes for granted: the facts in its "who", "that", "while" and "because"."""

import re
from collections.abc import Iterator

from dubito.decompose.guard import stands_alone
from dubito.decompose.literal import from_text
from dubito.decompose.overlap import keys
from dubito.decompose.parts import parts
from dubito.lexicon import lexicon
from dubito.records import Claim, Question
from dubito.text.statements import subject_of, to_question

_MOST_PARTS = 12


def _embedded(text: str) -> Iterator[str]:
    table = lexicon("questions", "en")
    for found in re.finditer(table["adverbial"], text, re.VERBOSE):
        yield found["clause"]
    for found in re.finditer(table["described"], text, re.VERBOSE):
        thing = f"the {found['noun']}" if found["noun"] else found["name"]
        if subject_of(statement := f"{thing} {found['clause']}", "en") == thing:
            yield statement


def detail_questions(claim: Claim) -> list[Question]:
    """Literal questions on an English claim's subordinate clauses. What is supposed or reported is not asserted."""
    supposed = re.compile(lexicon("questions", "en")["supposed"])
    clauses = [
        each for part in parts(claim)[:_MOST_PARTS] if not supposed.search(part.text) for each in _embedded(part.text)
    ]
    asked = (to_question(clause, "en") for clause in clauses if len(keys(clause)) >= 3 and subject_of(clause, "en"))
    return [from_text(claim, text, "literal") for text in asked if stands_alone(text)]
