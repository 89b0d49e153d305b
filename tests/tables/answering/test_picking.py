"""What code makes of the language model's picks."""

import json

import pytest

NO_IMPLIED = {"questions": {"implied": False}}


def test_a_table_with_the_claims_own_words_needs_no_model(scripted, stocked, chat):
    assert stocked(scripted(500), "sheep.csv").check("Italy had 1,331 sheep in 2018.").verdict.label == "true"
    assert chat.seen == []


def test_the_model_picks_a_series_and_sees_no_figure(scripted, stocked, chat):
    checker = stocked(scripted({"counts": "joblessness", "series": "1", "match": "same"}), "jobs.csv")
    verdict = checker.check("Joblessness in Orvik was 7.4% in 2013.").verdict
    assert (verdict.label, verdict.confidence) == ("false", 0.85)
    [(_, _, body)] = chat.seen
    assert not any(figure in json.dumps(body["messages"][-1]) for figure in ("7.4", "8.2"))


@pytest.mark.parametrize(
    ("claim", "reply", "label"),
    [
        ("Inflation in Orvik was 4% in 2019.", {"counts": "inflation", "match": "other"}, None),
        ("Rural unemployment in Orvik was 4% in 2019.", {"counts": "unemployment", "match": "part"}, None),
        ("Joblessness in Orvik was 4% in 2019.", {"counts": "unemployment rate", "match": "part"}, "true"),
    ],
)
def test_its_name_for_what_is_counted_is_compared_by_code(scripted, stocked, claim, reply, label):
    checker = stocked(scripted(reply | {"series": "1"}, **NO_IMPLIED), "jobs.csv")
    assert checker.check(claim).verdict.label == label


@pytest.mark.parametrize(("operation", "label"), [("sum", "true"), ("mean", "false"), ("other", None)])
def test_the_model_picks_the_operation_where_the_words_leave_it_open(scripted, stocked, operation, label):
    checker = stocked(scripted({"operation": operation, "direction": "flat"}, **NO_IMPLIED), "sheep.csv")
    assert checker.check("From 2015 to 2016 Spain had 1,100 sheep.").verdict.label == label
