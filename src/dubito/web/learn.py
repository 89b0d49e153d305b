"""People's decisions, as the rows that `dubito train` reads."""

from typing import Any

from dubito.web.bench import Bench
from dubito.web.worker import outside_id


def question_rows(bench: Bench) -> list[dict[str, Any]]:
    """Only lists that a person wrote or edited: the generator learns nothing from its own."""
    return [
        {"claim": claim.text, **claim.model_dump(mode="json", include={"speaker", "date", "venue"}), "questions": asked}
        for claim, decision in bench.cases.decided()
        if (asked := decision.questions)
    ]


def match_rows(bench: Bench) -> list[dict[str, Any]]:
    """One row for each earlier check that a person confirmed or rejected, unless it has left the archive."""
    judged = [(claim, *pair) for claim, decision in bench.cases.decided() for pair in decision.matches.items()]
    present = bench.archive.several({id for _, id, _ in judged})
    return [
        {"claim": claim.text, "checked": judgement.checked, "same": judgement.relation == "same"}
        for claim, id, judgement in judged
        if id in present or id.endswith(outside_id("", judgement.checked))
    ]


EXPORTS = {"questions": question_rows, "matcher": match_rows}
