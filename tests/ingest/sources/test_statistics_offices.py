"""The World Bank and Eurostat, as loopback servers that answer in their documented shapes."""

import datetime as dt
import os

import pytest

from dubito import Checker
from dubito.settings import load_settings

CLAIM = "Italy had 1,200 sheep in 2020."
INDICATORS = [{"id": "AG.SHP", "name": "Sheep"}, {"id": "FI.RES", "name": "Foreign exchange reserves"}]
CONTENTS = (
    '"title"\t"code"\t"type"\t"last update of data"\t"last table structure change"\t'
    '"data start"\t"data end"\t"values"\n'
    '"Sheep"\t"agr"\t"folder"\t" "\t" "\t" "\t" "\t\n'
    '"    Sheep"\t"tag17"\t"table"\t"15.05.2025"\t"14.05.2025"\t"2019"\t"2020"\t2\n'
    '"    Sheep by farm"\t"huge"\t"dataset"\t"15.05.2025"\t"14.05.2025"\t"2019"\t"2020"\t9000000\n'
)
JSONSTAT = {
    "class": "dataset",
    "label": "Sheep",
    "id": ["freq", "geo", "time"],
    "size": [1, 1, 2],
    "dimension": {
        "freq": {"category": {"index": {"A": 0}, "label": {"A": "Annual"}}},
        "geo": {"category": {"index": {"IT": 0}, "label": {"IT": "Italy"}}},
        "time": {"category": {"index": {"2019": 0, "2020": 1}}},
    },
    "value": {"1": 1200},
}


def paged(query):
    year, value = {"1": ("2021", None), "2": ("2020", 1200)}[query["page"]]
    row = {"country": {"id": "IT", "value": "Italy"}, "countryiso3code": "ITA", "date": year, "value": value}
    return [{"page": int(query["page"]), "pages": 2}, [row]]


@pytest.fixture
def ask(server, models, tmp_path):
    server.routes["/indicator"] = lambda _: [{"pages": 1}, INDICATORS]
    server.routes["/country/all/indicator/AG.SHP"] = paged
    server.routes["/catalogue/toc/txt"] = lambda _: CONTENTS.encode()
    server.routes["/statistics/1.0/data/tag17"] = lambda _: JSONSTAT

    def check(use, claim=CLAIM):
        settings = load_settings(sources={"use": use, "worldbank_url": server.url, "eurostat_url": server.url})
        with Checker(tmp_path / "desk.db", models=models, settings=settings) as checker:
            return checker.check(claim)

    return check


@pytest.mark.parametrize("office", ["worldbank", "eurostat"])
def test_a_table_is_found_computed_from_and_kept_with_its_date(ask, server, tmp_path, office):
    result = ask([office])
    assert (result.verdict.label, result.questions[0].working.retrieved) == ("true", dt.date.today())
    assert not any(
        word in f"{each.path}{each.query}" for each in server.requests for word in ("Italy", "sheep", "huge")
    )
    asked, then = len(server.requests), dt.datetime.now() - dt.timedelta(hours=23, minutes=50)
    for path in (tmp_path / "cache" / "sources").iterdir():
        os.utime(path, (then.timestamp(),) * 2)
    assert (ask([office]).questions[0].working.retrieved, len(server.requests)) == (then.date(), asked)


@pytest.mark.parametrize("refusal", [(413, {}, b""), {"warning": {"status": 413, "label": "ASYNCHRONOUS_RESPONSE"}}])
def test_a_data_set_that_is_too_large_is_asked_for_its_latest_periods(ask, server, tmp_path, refusal):
    server.routes["/statistics/1.0/data/tag17"] = lambda query: JSONSTAT if "lastTimePeriod" in query else refusal
    assert ask(["eurostat"]).verdict.label == "true"
    assert not any("warning" in path.read_text() for path in (tmp_path / "cache" / "sources").iterdir())


def test_nobody_is_asked_unless_named_or_about_a_claim_with_no_figures(ask, server):
    assert ask([]).verdict.label is None
    assert ask(["worldbank", "eurostat"], "The mayor of Rome opened a library.").verdict.label is None
    assert server.requests == []


@pytest.mark.parametrize(
    ("office", "path", "reply", "cause"),
    [
        ("worldbank", "/indicator", [{"message": [{"id": "120", "key": "Invalid value"}]}], "is an error"),
        ("worldbank", "/indicator", b"<?xml version='1.0'?><wb:data/>", "not the JSON expected"),
        ("eurostat", "/catalogue/toc/txt", b"<html>Maintenance</html>", "not the table of contents"),
        ("eurostat", "/statistics/1.0/data/tag17", (413, {}, b""), "too large"),
        ("eurostat", "/statistics/1.0/data/tag17", {"dimension": 1}, "not JSON-stat"),
    ],
)
def test_an_office_that_fails_costs_a_warning(ask, server, office, path, reply, cause):
    server.routes[path] = lambda _: reply
    result = ask([office])
    assert result.verdict.label is None
    assert any(cause in warning for warning in result.warnings)
