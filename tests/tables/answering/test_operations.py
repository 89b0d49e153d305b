import pytest

from dubito.lab.evaluation.tables import unaccounted


@pytest.mark.parametrize(
    ("file", "claim", "operation", "label", "last_sum"),
    [
        ("sheep.csv", "Italy had about 1,300 sheep in 2018.", "level", "true", None),
        ("sheep.csv", "Italy had 2,000 sheep in 2018.", "level", "false", None),
        ("sheep.csv", "The number of sheep in France fell by 25% from 2015 to 2018.", "change", "true", "= −25%"),
        ("sheep.csv", "The number of sheep in France rose by 25% from 2015 to 2018.", "change", "false", "= −25%"),
        ("sheep.csv", "Sheep in Italy rose by 10% a year between 2015 and 2018.", "change", "true", "= +10%"),
        ("sheep.csv", "Sheep in Norway did not increase between 2015 and 2018.", "change", "true", "= −33.33%"),
        ("sheep.csv", "Sheep grew faster in Spain than in Italy from 2015 to 2018.", "change", "true", "= +33.1%"),
        ("sheep.csv", "Spain's sheep more than doubled between 2015 and 2018.", "ratio", "true", "1,050 ÷ 500 = 2.1"),
        ("sheep.csv", "Italy's sheep more than doubled between 2015 and 2018.", "ratio", "false", "= 1.33"),
        ("sheep.csv", "Sheep in Italy rose by more than 50% from 2015 to 2018.", "change", "false", "= +33.1%"),
        ("sheep.csv", "France had 15% of the world's sheep in 2018.", "share", "true", "1,500 ÷ 10,000 × 100 = 15%"),
        ("sheep.csv", "Italy and France together had 2,831 sheep in 2018.", "sum", "true", "1,331 + 1,500 = 2,831"),
        ("sheep.csv", "In 2018 Spain had more sheep than Italy.", "comparison", "false", "= −21.11%"),
        (
            "sheep.csv",
            "In 2018 Italy was the country with the second most sheep.",
            "rank",
            "true",
            "≥ 1,050 → 2 / 5",
        ),
        ("sheep.csv", "Sheep in France fell every year from 2015 to 2018.", "run", "false", "= +2.63%"),
        ("jobs.csv", "Unemployment in Orvik fell by 5 points from 2012 to 2019.", "change", "true", "4 − 9 = −5"),
        ("jobs.csv", "Unemployment in Orvik averaged 5% from 2016 to 2018.", "mean", "true", "(5.8 + 5 + 4.2) ÷ 3 = 5"),
        ("jobs.csv", "In 2021 unemployment in Orvik was the highest since 2015.", "record", "false", "12 > 7"),
        ("jobs.csv", "Youth unemployment in Orvik was 13% in 2019.", "level", "true", None),
        ("jobs.csv", "Nel 2019 la disoccupazione a Orvik è scesa al 4%.", "change", "true", "4 − 4,2 = −0,2"),
        ("towns.csv", "Brill had 12 thefts per 1,000 people in 2023.", "level", "true", "600 ÷ 50,000 × 1,000 = 12"),
        ("towns.csv", "Ashby had the most thefts per head in Wexmoor in 2023.", "rank", "false", "12 ≥ 5 ≥ 3 → 2 / 3"),
        ("prices.csv", "Italy's GDP fell by 9% in 2020.", "level", "true", None),
        ("prices.csv", "Italy's GDP fell in 2019.", "level", "false", None),
        ("ferry.csv", "Orvik had 460 ferry passengers in 2019.", "level", "true", "100 + 110 + 120 + 130 = 460"),
    ],
)
def test_an_operation_with_its_working(quick, file, claim, operation, label, last_sum):
    result = quick(file).check(claim)
    working = result.questions[0].working
    assert (working.operation, result.verdict.label) == (operation, label)
    assert working.sums[-1].endswith(last_sum) if last_sum else working.sums == []
    assert any(mark.claimed for mark in working.chart)
    assert list(unaccounted(result)) == []
    assert result.verdict.confidence == 0.95


def test_years_can_be_the_figure(quick):
    checker = quick(age_csv="Orvik\nYear,Median age\n2019,41.6\n2020,42\n")
    assert [checker.check(f"The median age in Orvik was over {n} years in 2019.").verdict.label for n in (41, 45)] == [
        "true",
        "false",
    ]


def test_cells_are_cited_and_the_chart_marks_the_claimed_period(quick):
    [question, *_] = quick("sheep.csv").check("Sheep in Spain rose between 2016 and 2017.").questions
    assert [(cell.row, cell.column, cell.value) for cell in question.working.cells] == [(4, "E", 600), (4, "F", 800)]
    assert [mark.label for mark in question.working.chart if mark.claimed] == ["2016", "2017"]
    assert "600 (row 4, column E)" in question.evidence[0].text


def test_a_figure_that_was_not_computed_is_noticed(quick):
    result = quick("sheep.csv").check("Italy had 1,331 sheep in 2018.")
    verdict = result.verdict.model_copy(update={"reason": f"{result.verdict.reason} That is 77% more."})
    assert list(unaccounted(result.model_copy(update={"verdict": verdict}))) == ["77"]


@pytest.mark.parametrize(
    ("file", "claim", "why"),
    [
        ("sheep.csv", "Italy had 1,331 goats in 2018.", "does not give this"),
        ("sheep.csv", "Italy had 1,331 sheep in 2019.", "no figure"),
        ("sheep.csv", "Germany had 1,331 sheep in 2018.", "covers Germany"),
        ("sheep.csv", "Italy had 1.3 million sheep in 2018.", "another unit"),
        ("sheep.csv", "In 2018 France was the country with the most sheep in the world.", "just the places"),
        ("sheep.csv", "In 2018 Italy had more sheep than goats.", "does not give this"),
        ("sheep.csv", "Before 2018 Italy had 1,000 sheep.", "does not give this"),
        ("sheep.csv", "Italy had 1,331 sheep in 2018 and the minister resigned.", "No verdict"),
        ("sheep.csv", "Sheep in Italy rose from 2015 to 2016 because of the rain.", "rest of the claim"),
        ("jobs.csv", "Female unemployment in Orvik was 4% in 2019.", "does not give this"),
        ("jobs.csv", "In 2019 unemployment in Orvik was the lowest ever.", "too short"),
        ("jobs.csv", "The fall in unemployment in Orvik slowed in 2019.", "does not give this"),
        ("towns.csv", "Thefts in Brill rose in 2023.", "no figure"),
    ],
)
def test_what_a_table_does_not_show_gets_no_verdict(quick, file, claim, why):
    verdict = quick(file).check(claim).verdict
    assert (verdict.label, verdict.finding) == (None, "not-enough-evidence")
    assert why in verdict.reason


def test_tables_that_disagree_conflict_unless_one_is_trusted(quick):
    checker, claim = (
        quick("sheep.csv", other_csv="Sheep\nCountry,2018\nItaly,900\nSpain,5\n"),
        "Italy had 900 sheep in 2018.",
    )
    assert checker.check(claim).verdict.finding == "conflicting"
    for listed, label in [({"trusted": ["other.csv"]}, "true"), ({"trusted": [], "excluded": ["other.csv"]}, "false")]:
        evidence = checker.settings.evidence.model_copy(update=listed)
        checker.settings = checker.settings.model_copy(update={"evidence": evidence})
        assert checker.check(claim).verdict.label == label


def test_text_answers_what_the_table_leaves_open(quick):
    result = quick("sheep.csv", note_txt="Italy had 1,400 sheep in 2019.").check("Italy had 1,400 sheep in 2019.")
    assert (result.questions[0].answer, result.questions[0].working) == ("yes", None)
    assert [quote.citation for quote in result.evidence] == ["note.txt"]
