import re
from xml.etree import ElementTree

import pytest

from dubito.case_result import as_result
from dubito.publish import report
from dubito.records.cases import Case

CLAIM = "Thefts in Brill rose between 2018 and 2020."
ODD = "<script>alert`x`</script> $x^$ | _y_"
TABLE = f"Town,2017,2018,2019,2020\nBrill,4,5,3,9\n{ODD},9,8,7,6\n"


@pytest.fixture
def case(client, desk):
    client.post("/cases", data={"claim": CLAIM, "table_title": "Thefts"}, files={"files": ("t17.csv", TABLE)})
    return desk.settled(1)


def verdict(case):
    return case["suggestion"]["from_evidence"]["label"]


def test_the_page_and_the_report_show_the_working(client, case):
    page, printed = client.get("/cases/1").text, client.get("/api/cases/1/report").text
    assert verdict(case) == "true"
    for shown in (page, printed):
        assert all(text in shown for text in ("9 − 5 = +4", "t17.csv, row 2, column E", "counted from 2017"))
    chart = client.get(re.search(r'<img class="chart" src="([^"]+)"', page)[1].replace("&amp;", "&"))
    assert {"2018", "2020", "9"} <= set(ElementTree.fromstring(chart.text).itertext())
    assert "<svg" in printed
    assert client.get("/cases/1/chart?question=none").status_code == 404


def test_a_person_changes_the_period_or_the_series_and_the_result_follows(client, desk, case):
    [(asked, read)] = case["suggestion"]["answers"].items()
    case = desk.edit(case, "pick-cells", question=asked, end="2019")
    moved = case["suggestion"]["answers"][asked]
    assert (moved["answer"], verdict(case), moved["working"]["sums"][0]) == ("unknown", None, "3 − 5 = −2")
    [cited, _] = client.get("/api/cases/1/citations").json()
    assert "3 − 5 = −2" in cited["text"] and "question" not in cited["text"]
    [other] = [choice for choice in read["working"]["choices"] if ODD in choice]
    case = desk.edit(case, "pick-cells", question=asked, series=other)
    assert [cell["value"] for cell in case["suggestion"]["answers"][asked]["working"]["cells"]] == [8, 6]
    markdown = report.markdown([as_result(Case.model_validate(case))])
    for shown in (client.get("/cases/1").text, client.get("/api/cases/1/report").text, markdown):
        assert "<script>alert" not in shown
        assert "&lt;script&gt;alert" in shown
    assert verdict(desk.edit(case, "pick-cells", question=asked)) == "true"


def test_a_picked_period_answers_a_question_that_names_none(desk, case):
    case = desk.edit(case, "add-question", text=(asked := "Did Brill have 9 thefts?"))
    picked = [desk.edit(desk.settled(1), "pick-cells", question=asked, end=end) for end in ("2019", "2020")]
    assert [each["suggestion"]["answers"][asked]["answer"] for each in picked] == ["no", "yes"]


@pytest.mark.parametrize("fields", [{"series": "Cars"}, {"end": "soon"}, {"start": "2020", "end": "2018"}])
def test_a_pick_that_cannot_be_used_is_refused(desk, case, fields):
    [asked] = case["suggestion"]["answers"]
    assert desk.send(case, "pick-cells", question=asked, **fields).status_code == 422


def test_a_person_overrules_a_context_check(desk, case):
    case = desk.edit(case, "answer-question", question="Does the change hold if it is counted from 2017?", answer="no")
    assert case["suggestion"]["from_evidence"]["finding"] == "misleading"


def test_labels_in_a_chart_stay_text(client, desk):
    claim = "Brill was the town with the most thefts in 2020."
    client.post("/cases", data={"claim": claim, "table_title": "Thefts"}, files={"files": ("t17.csv", TABLE)})
    desk.settled(1)
    drawn = re.search(r"<svg.*</svg>", client.get("/api/cases/1/report").text, re.DOTALL)[0]
    assert ODD in ElementTree.fromstring(drawn).itertext()


def test_code_lists_are_attached_with_their_table(client, desk):
    files = [
        ("files", ("data.csv", "REF_TOWN,TIME_PERIOD,OBS_VALUE\nB1,2018,5\nB1,2020,9\nC2,2018,1\n")),
        ("files", ("CL_REF_TOWN.csv", "code,name\nB1,Brill\nC2,Corlow\n")),
    ]
    client.post("/cases", data={"claim": CLAIM, "table_title": "Thefts"}, files=files)
    assert verdict(desk.settled(1)) == "true"


def test_a_computed_verdict_has_no_percentage_and_says_how_the_table_was_read(client, case):
    markdown = report.markdown([as_result(Case.model_validate(case))])
    for shown in (client.get("/cases/1").text, client.get("/api/cases/1/report").text, markdown):
        assert "95%" not in shown
        assert all(text in shown for text in ("computed", "no unit stated; period: 2018 – 2020"))
    assert re.findall(r"<td><mark>(\d+)</mark>", client.get("/cases/1").text) == ["5", "9"]


def test_a_person_corrects_the_scale_and_waives_a_note(client, desk):
    table = "Thefts\nTown,2020\nBrill,9\nOrvik,4\n\nCounted the old way.\n"
    client.post("/cases", data={"claim": "Brill had 9,000 thefts in 2020."}, files={"files": ("a.csv", table)})
    case = desk.settled(1)
    [(asked, read)] = case["suggestion"]["answers"].items()
    assert (verdict(case), "Counted the old way" in read["note"]) == (None, True)
    case = desk.edit(case, "correct-table", question=asked, scale=1000, unit="cases", notes_read=True)
    assert verdict(case) == "true"
    assert "each figure times 1,000" in case["suggestion"]["answers"][asked]["working"]["reading"]
    assert desk.send(case, "correct-table", question=asked, scale=0).status_code == 422
    assert verdict(desk.edit(case, "correct-table", question=asked)) is None


@pytest.mark.parametrize(("ticked", "label"), [({"total-1": "Ashby"}, "true"), ({}, "false")])
def test_a_person_says_whether_a_row_is_a_total(client, desk, ticked, label):
    table = "Thefts by town\nTown,2020\nAshby,9\nBrill,5\nOrvik,4\n"
    client.post("/cases", data={"claim": "Brill had the most thefts in 2020."}, files={"files": ("a.csv", table)})
    case = desk.settled(1)
    [(asked, read)] = case["suggestion"]["answers"].items()
    assert "“Ashby” may be a total" in read["note"]
    assert desk.send(case, "correct-table", question=asked, totals=["Nowhere"]).status_code == 422
    form = {"action": "correct-table", "version": case["version"], "question": asked, "rows-listed": "1"}
    client.post("/cases/1", data=form | ticked)
    assert verdict(desk.settled(1)) == label
