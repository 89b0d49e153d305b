import pytest

from dubito import Checker
from dubito.cli import render
from dubito.publish import report

CLAIM, OPEN = "Unemployment in Marlow Bay doubled in 2021.", "Did the Elmet shipyard close in 2021?"


@pytest.fixture
def checker(models, tmp_path):
    return Checker(tmp_path / "desk.db", models=models)


def test_with_nothing_to_read_a_result_names_the_setup_and_has_a_plan(checker):
    result = checker.check("La disoccupazione a Marlow è raddoppiata nel 2021.")
    assert "dubito setup" in result.warnings[-1]
    assert [(lead.question, "statistica" in lead.record) for lead in result.plan] == [(result.questions[0].text, True)]


def test_a_claim_that_is_only_repeated_gets_its_spread_and_no_verdict(web, checker, capsys):
    web.pages = {f"https://{name}.example/": [CLAIM, "Share this."] for name in ("viral", "adapike")}
    checker.outside = web.outside()
    result = checker.check(CLAIM, speaker="Ada Pike")
    assert (result.verdict.label, result.evidence) == (None, [])
    assert [each.kind for each in result.spread] == ["origin", "repeat"]
    render.show(result)
    for shown in (capsys.readouterr().out, report.html([result]), report.markdown([result])):
        assert all(words in shown for words in ("viral.example", "Suggested reporting", "statistics office"))


def test_a_question_that_stays_open_is_searched_for_once_more_and_read_again(web, checker):
    web.pages = {"https://news.example/": ["The Elmet shipyard closed in March 2021, and its 900 workers left."]}
    web.results = lambda query: list(web.pages) if query.lower().startswith("the elmet") else []
    checker.outside = web.outside()
    [question] = checker.check(CLAIM, questions=[OPEN]).questions
    assert (question.answer, question.evidence[0].source) == ("yes", "https://news.example/")
