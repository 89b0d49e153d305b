"""People's decisions, as the rows that `dubito train` reads."""

from typing import Any

from dubito.store.cases import Cases


def question_rows(cases: Cases) -> list[dict[str, Any]]:
    """Only lists that a person wrote or edited: the generator learns nothing from its own."""
    return [
        {"claim": claim.text, **claim.model_dump(mode="json", include={"speaker", "date", "venue"}), "questions": asked}
        for claim, decision in cases.decided()
        if (asked := decision.questions)
    ]


def match_rows(cases: Cases) -> list[dict[str, Any]]:
    """One row for each earlier check that a person confirmed or rejected."""
    return [
        {"claim": claim.text, "checked": judgement.checked, "same": judgement.relation == "same"}
        for claim, decision in cases.decided()
        for judgement in decision.matches.values()
    ]


EXPORTS = {"questions": question_rows, "matcher": match_rows}
