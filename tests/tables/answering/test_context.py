import pytest


def checks(result):
    return {question.text: question.answer for question in result.questions if question.kind == "implied"}


@pytest.mark.parametrize(
    ("file", "claim", "date", "asked", "answer"),
    [
        ("jobs.csv", "Unemployment in Orvik more than halved from 2020 to 2022.", None, "counted from 2019", "no"),
        ("jobs.csv", "Unemployment in Orvik fell from 2016 to 2019.", "2021-03-01", "latest figure, of 2020", "no"),
        ("jobs.csv", "Unemployment in Orvik fell from 2016 to 2018 thanks to us.", None, "before 2016", "yes"),
        ("police.csv", "Police officers in Orvik rose from 2015 to 2017.", None, "per head", "no"),
        ("police.csv", "The budget of Orvik rose by 10% from 2015 to 2017.", None, "in real terms", "no"),
    ],
)
def test_a_check_that_reverses_the_impression_makes_it_misleading(quick, file, claim, date, asked, answer):
    result = quick(file).check(claim, date=date)
    assert (result.verdict.finding, result.verdict.label) == ("misleading", "half-true")
    assert [said for text, said in checks(result).items() if asked in text] == [answer]


def test_what_came_after_a_claim_or_before_it_only_informs(quick):
    checker, claim = quick("jobs.csv"), "Unemployment in Orvik fell from 2016 to 2019."
    result = checker.check(claim, date="2020-03-01")
    assert result.verdict.finding == "supported"
    assert checks(result) == {
        "Does the change hold if it is counted from 2017?": "yes",
        "Was the trend there before 2016?": "yes",
    }
    assert len(checker.check(claim, date="2020-03-01", count=1).questions) == 1


def test_a_provisional_figure_is_said_to_be_one(quick):
    result = quick("jobs.csv").check("Unemployment in Orvik was 4.4% in 2022.")
    assert (result.verdict.label, checks(result)) == ("true", {"Is a figure provisional or estimated?": "yes"})


@pytest.mark.parametrize(("rates", "spike"), [((4.1, 4, 12, 7, 4.4), True), ((11, 4, 12, 7, 4.4), False)])
def test_a_short_table_does_not_hide_its_own_spike(ask, rates, spike):
    table = "Year,Unemployment (%)\n" + "".join(f"{year},{rate}\n" for year, rate in enumerate(rates, 2018))
    base = ask("Unemployment more than halved from 2020 to 2022.", jobs_csv=table).working.checks[0]
    assert (base.answer, "exceptional" in base.note, bool(base.weight)) == ("no", spike, spike)
