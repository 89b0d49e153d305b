"""Computed answers among the others: beside what the text says, and followed by their context checks."""

from collections.abc import Sequence

from dubito.records import Question
from dubito.records.tables import Working
from dubito.text.statements import negate


def or_from_text(computed: Sequence[Question], read: Sequence[Question]) -> list[Question]:
    """`read` are those that no table settled, as the text answers them. Where it is silent too, a table says why."""
    merged, from_text = [], iter(read)
    for question in computed:
        its = question if question.computed else next(from_text)
        answered = its.answer != "unknown" or its.standing or its.reply
        working = question.working
        stands = working and (working.pick or (not answered and (working.series or not its.evidence)))
        merged.append(question if stands else its)
    return merged


def with_checks(questions: Sequence[Question], language: str, *, all_of_them: bool) -> list[Question]:
    """The questions, then their context checks as implied ones. A check that reverses the claim is never left out."""
    found = {question.text: question for question in questions}
    for working in (each.working for each in questions if each.working and each.answer == "yes"):
        for check in (check for check in working.checks if all_of_them or check.reverses):
            said = {"text": check.text, "answer": check.answer, "note": check.note, "weight": check.weight}
            implied = Question(
                **said,
                kind="implied",
                statement=check.note,
                negation=negate(check.note, language),
                confidence=1.0,
                standing="established",
                working=Working(cells=check.cells, sums=check.sums),
            )
            if check.text not in found or (check.reverses and found[check.text].kind == "implied"):
                found[check.text] = implied
    return list(found.values())
