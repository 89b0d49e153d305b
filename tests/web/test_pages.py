"""The pages as a browser without scripts uses them."""

import html
import re
from pathlib import Path
from string import Formatter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dubito.web
from dubito.lexicon import lexicon
from dubito.records import Span
from dubito.web.rendering import marked

MARKUP = '<img src=x onerror="alert(1)">{{ 7*7 }}'
CHECKS = """Affermazione;Verdetto
Il porto di Valmarina ha chiuso nel 2020.;Falso
Valmarina ha tre teatri.;Satira
;Vero
"""


def test_both_languages_have_every_phrase_with_the_same_blanks():
    def blanks(language):
        phrases = lexicon("web", language)["messages"]
        return {key: {name for _, name, _, _ in Formatter().parse(text) if name} for key, text in phrases.items()}

    assert blanks("en") == blanks("it")
    templates = "".join(path.read_text("utf-8") for path in Path(dubito.web.__file__).parent.rglob("*.html"))
    assert set(re.findall(r"""\bt\(["'](\w+)["'][,)]""", templates)) <= set(blanks("en"))


def test_the_language_is_the_browsers_until_one_is_picked(client):
    client.headers["Accept-Language"] = "de-DE,it-IT;q=0.8,en;q=0.5"
    assert '<html lang="it">' in client.get("/queue").text
    client.get("/?lang=en")
    assert '<html lang="en">' in client.get("/queue").text


@given(st.text("a <&>", max_size=20), st.lists(st.tuples(st.integers(0, 25), st.integers(0, 25))))
def test_marking_never_changes_the_text(text, places):
    shown = re.sub("</?mark>", "", marked(text, [Span(start=start, end=end) for start, end in places]))
    assert "<" not in shown
    assert html.unescape(shown) == text


def test_a_long_quote_is_cut_around_its_mark():
    assert marked("one two three four five", [Span(start=8, end=13)], around=2) == "… two <mark>three</mark> four …"


def test_users_text_stays_text_everywhere(desk):
    client, claim = desk.client, f"Marlow Bay has 40 parks. {MARKUP}"
    entry = dict.fromkeys(("id", "rating", "publisher", "title"), MARKUP) | {"claim": claim, "url": "javascript:x"}
    client.post("/api/archive", json=[entry])
    case = desk.open(claim, speaker=MARKUP, venue=MARKUP, questions=[f"Does Marlow Bay have 40 parks? {MARKUP}"])
    case = desk.edit(case, "add-evidence", name=MARKUP, paragraphs=[claim])
    case = desk.edit(case, "finish", label="true", note=MARKUP, title=MARKUP)
    for path in ("/", "/queue", "/cases/1", "/cases/1/source", "/archive", "/archive/entry", "/api/cases/1/report"):
        reply = client.get(path, params={"name": MARKUP, "id": MARKUP, "q": MARKUP})
        assert reply.status_code == 200, path
        assert "&lt;img" in reply.text, path
        assert "{{ 7*7 }}" in reply.text, path
        assert "<img" not in reply.text, path
        assert 'href="javascript' not in reply.text, path


def test_a_refused_form_keeps_what_was_typed(desk):
    reply = desk.client.post("/cases", data={"claim": "Marlow Bay has 40 parks."}, files={"files": ("empty.txt", b"")})
    assert reply.status_code == 422
    assert "empty.txt" in reply.text
    assert "Marlow Bay has 40 parks.</textarea>" in reply.text
    desk.edit(desk.open("Marlow Bay has 40 parks.", questions=["Does it?"]), "go-on")
    late = desk.client.post(
        "/cases/1", data={"version": 1, "action": "finish", "label": "true", "note": "My long note"}
    )
    assert late.status_code == 409
    assert "Someone else changed this first" in late.text
    assert "My long note" in late.text


def test_an_import_shows_its_summary_and_a_dry_run_changes_nothing(client, checker):
    assert "dubito archive starter" in client.get("/archive").text
    upload = {"files": ("verifiche è.csv", CHECKS.encode("cp1252"))}
    assert "<dt>Added</dt><dd>2</dd>" in client.post("/archive", files=upload, data={"dry_run": "on"}).text
    assert checker.store.archive.count() == 0
    token = re.search(r'name="upload" value="(.+?)"', client.post("/archive", files=upload).text)[1]
    assert checker.store.archive.count() == 0
    summary = client.post("/archive", data={"upload": token}).text
    assert "<dt>Skipped</dt><dd>1</dd>" in summary
    assert "verifiche è.csv, " in summary
    assert "lend no verdict: Satira" in summary
    found = client.get("/archive", params={"q": "teatri"}).text
    assert ("tre teatri" in found, "porto" in found) == (True, False)
    by_meaning = client.get("/archive", params={"q": "the harbour was shut"}).text
    assert by_meaning.index("Il porto") < by_meaning.index("tre teatri")


@pytest.mark.parametrize(("rating", "label"), [("Mostly false", "mostly-false"), ("Satire", None), ("False", "false")])
def test_a_corrected_rating_takes_its_own_label(client, checker, stocked, rating, label):
    page = f"/archive/entry?id={stocked.id}"
    form = {"seen": re.search(r'name="seen" value="(\w+)"', client.get(page).text)[1], "claim": stocked.claim}
    assert client.post(page, data=form | {"rating": rating}).status_code == 200
    assert client.post(page, data=form | {"rating": "True"}).status_code == 409
    assert [(entry.rating, entry.label) for entry in checker.store.archive.entries()] == [(rating, label)]
    client.post(f"/archive/entry/remove?id={stocked.id}")
    assert client.get(page).status_code == 404


def test_an_entry_whose_id_is_an_address_can_be_read_and_removed(client):
    client.post("/api/archive", json=[{"id": "https://example.org/a?b", "claim": "Marlow Bay has 40 parks."}])
    link = "/api/archive/https%3A%2F%2Fexample.org%2Fa%3Fb"
    assert [client.request(method, link).status_code for method in ("GET", "DELETE", "GET")] == [200, 204, 404]
