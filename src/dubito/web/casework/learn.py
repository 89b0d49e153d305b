"""People's decisions, as the rows that `dubito train` reads."""

from typing import Any

from dubito.records import Claim, Entry
from dubito.records.cases import Judgement
from dubito.web.casework.bench import Bench
from dubito.web.casework.worker import outside_id


def question_rows(bench: Bench) -> list[dict[str, Any]]:
    """Only lists that a person wrote or edited: the generator learns nothing from its own."""
    return [
        {"claim": claim.text, **claim.model_dump(mode="json", include={"speaker", "date", "venue"}), "questions": asked}
        for _, claim, decision in bench.cases.decided()
        if (asked := decision.questions)
    ]


def match_rows(bench: Bench) -> list[dict[str, Any]]:
    """One row for each earlier check that a person confirmed or rejected, as they saw it, unless it is gone."""
    rows = []
    for number, claim, decision in (each for each in bench.cases.decided() if each[2].matches):
        present = bench.archive.several(decision.matches)
        # A case that rewords another inherits its rejections. Nobody has set those checks beside the new words.
        judged_here = {each.subject for each in bench.cases.history(number) if each.action == "judge-match"}
        for id, judgement in decision.matches.items():
            if judgement.checked in judged_here and (id in present or id.endswith(outside_id("", judgement.checked))):
                seen = judgement.seen or present.get(id) or Entry(claim=judgement.checked)
                rows.append(_match_row(claim, judgement, seen))
    return rows


def _match_row(claim: Claim, judgement: Judgement, seen: Entry) -> dict[str, Any]:
    day = seen.claim_date or seen.review_date
    return {
        "claim": claim.text,
        **claim.model_dump(mode="json", include={"speaker", "date"}),
        "checked": judgement.checked,
        "checked_speaker": seen.speaker,
        "checked_date": day.isoformat() if day else None,
        "checked_title": seen.title,
        "rating": seen.label,
        "same": judgement.relation == "same",
    }


EXPORTS = {"questions": question_rows, "matcher": match_rows}
