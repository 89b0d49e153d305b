import datetime as dt
import time

from fastapi.testclient import TestClient

from dubito import Checker
from dubito.web.app import create_app

CLAIM, URL = "Marlow Bay closed three libraries in 2021.", "https://news.example/libraries"


def test_a_case_keeps_each_version_of_a_page_that_it_quotes_until_it_is_erased(web, models, tmp_path):
    web.pages = {URL: ["The council of Marlow Bay shut three of its libraries in 2021.", "<b>Buses</b> ran on time."]}
    with Checker(tmp_path / "desk.db", models=models) as checker:
        checker.outside, app = web.outside(), create_app(checker)
        bench = app.state.bench

        def settled():
            while bench.cases.get(1).working:
                assert not bench.worker.trouble
                time.sleep(0.05)
            return bench.copies.listed(1)

        with TestClient(app, base_url="http://127.0.0.1") as client:
            client.post("/api/cases", json={"claim": CLAIM})
            [(first, source, day)] = settled()
            assert (source, day) == (URL, dt.date.today()) and first in client.get("/cases/1").text

            web.pages[URL] = ["Correction: Marlow Bay shut two libraries in 2021."]
            client.post("/api/cases/1/edits", json={"version": 1, "action": "refresh"})
            assert len(settled()) == 2
            web.pages.clear()
            assert "Correction" in client.get("/cases/1/source", params={"name": URL}).text
            assert "&lt;b&gt;Buses" in client.get("/cases/1/source", params={"name": URL, "copy": first}).text
        bench.cases.remove({1: None}, "ada")
        bench.cases.purge([1])
        assert bench.copies.listed(1) == []
