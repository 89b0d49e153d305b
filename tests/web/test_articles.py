"""From a case's findings to its article, as HTML, Markdown and ClaimReview."""

import datetime as dt
import re

import pytest
from lxml import html
from markdown_it import MarkdownIt

from dubito import Checker
from dubito.publish.claimreview import claim_review
from dubito.settings import load_settings
from dubito.store.archive.importing import Recorder

CLAIM = "The Marlow Bay tram carried 4 million passengers in 2023."
QUESTION = "Did the Marlow Bay tram carry 4 million passengers in 2023?"
PUBLIC = "The Marlow Bay tram carried only 1 million passengers in 2023."
PRIVATE = [
    "The Marlow Bay tram carried 1 million passengers in 2023, our informant ZQX1 said.",
    "Confidential: the tram's director ZQX2 is under investigation.",
]
SCALE = dict.fromkeys(["pants-on-fire", "false"], "Wrong") | dict.fromkeys(["mostly-false", "half-true"], "Shaky")
DESK = {"name": "The Desk", "url": "https://desk.example", "scale": SCALE | {"mostly-true": "Right", "true": "Right"}}
MARKUP = "<img src=x> ![a](https://x.example/a.png) *b* | {{ 7*7 }}"


@pytest.fixture
def checker(tmp_path, models):
    with Checker(tmp_path / "desk.db", models=models, settings=load_settings(desk=DESK)) as checker:
        yield checker


@pytest.fixture
def case(desk):
    case = desk.open(f"{CLAIM} Ask ZQX3.", speaker="ZQX4", questions=[QUESTION], evidence=PRIVATE)
    return desk.edit(case, "add-evidence", name="https://tram.example/report", paragraphs=[PUBLIC])


def published(client):
    return [client.get(f"/api/cases/1/{name}").text for name in ("report", "markdown", "claimreview")]


def test_no_unticked_paragraph_and_no_earlier_wording_is_published(desk, case, draft_of):
    draft = draft_of(desk.client)
    assert "ZQX1" in "".join(draft.offers.values())
    assert draft.fields["note"].startswith(f"{QUESTION} No.")
    draft.tick("informant")
    draft.publish(label="false", title="ZQX5", note="ZQX6", byline="ZQX7")
    assert all(set(re.findall(r"ZQX(\d)", text)) == set("134567") for text in published(desk.client))
    draft = draft_of(desk.client)
    draft.fields = {name: value for name, value in draft.fields.items() if not name.startswith("cite-")}
    draft.tick("only 1 million")
    draft.send("findings", note="")
    draft.publish(claim=CLAIM, speaker="", title="", byline="Ada Quill")
    desk.edit(desk.settled(1), "finish", label="mostly-false")
    for text in published(desk.client):
        assert "zqx" not in text.lower()
        assert PUBLIC in text and "https://tram.example/report" in text and "archive is empty" not in text
    assert "ZQX" not in desk.client.get("/api/archive").text


def test_findings_that_the_text_has_already_are_not_added_again(desk, case, draft_of):
    draft = draft_of(desk.client)
    draft.send("findings", note=f"Ours.\n\n{draft.fields['note']}")
    assert draft.fields["note"].startswith("Ours.") and draft.fields["note"].count(QUESTION) == 1


def test_words_taken_out_of_the_claim_are_pointed_out_where_they_remain(desk, case, draft_of):
    assert "still has them: zqx3<" in draft_of(desk.client).send(label="false", claim=CLAIM, note="ZQX3 said so.").text


def test_the_three_formats_give_one_article_in_the_desks_scale(desk, case, draft_of):
    draft = draft_of(desk.client)
    assert draft.page.xpath("//input[@name='label']/@value") == ["false", "half-true", "true"]
    draft.tick("only 1 million")
    [key] = [name.removeprefix("cite-") for name in draft.fields if name.startswith("cite-")]
    described = {f"source-{key}": "Annual report", f"date-{key}": "2024-02-01"}
    own = {"title": MARKUP, "note": f"One.\r\n\r\n{MARKUP}", "byline": "Ada Quill", "url": "https://cms.example/1"}
    draft.publish(label="half-true", date="2024-03-05", **own, **described)
    page, markdown, _ = published(desk.client)
    for shown in map(html.document_fromstring, (page, MarkdownIt().render(markdown))):
        paragraphs = [each.text_content() for each in shown.xpath("//p")]
        assert shown.findtext(".//h1") == MARKUP and not shown.xpath("//img | //script")
        assert {"By Ada Quill · The Desk · 5 March 2024", "One.", MARKUP} <= set(paragraphs)
        assert paragraphs.count("Shaky") == 1
        [source] = shown.xpath("//ol/li")
        assert "Annual report · 1 February 2024 · https://tram.example/report" in source.text_content()
    review = desk.client.get("/api/cases/1/claimreview").json()
    assert (review["headline"], review["datePublished"], review["citation"][0]["text"]) == (
        MARKUP,
        "2024-03-05",
        PUBLIC,
    )
    assert [review["reviewRating"][name] for name in ("alternateName", "ratingValue", "bestRating")] == ["Shaky", 2, 3]


def test_a_change_adds_a_dated_correction_and_an_address_does_not(desk, case):
    case = desk.edit(case, "finish", label="false", note="First.", date="2024-03-05")
    case = desk.edit(case, "finish", label="pants-on-fire", url="https://desk.example/tram")
    assert case["decision"]["ruling"]["corrections"] == []
    case = desk.edit(case, "finish", label="true", correction="We misread the report.")
    told = "The rating was changed from “Wrong” to “Right”. We misread the report."
    assert case["decision"]["ruling"]["corrections"] == [{"date": str(dt.date.today()), "text": told}]
    assert all(told in text and "First." in text for text in published(desk.client))


def test_a_repeats_claimreview_is_the_desks_own(desk, stocked):
    case = desk.edit(desk.open(stocked.claim, speaker="Ada Quill"), "finish", label="false", note="Our note")
    review = desk.client.get("/api/cases/1/claimreview").json()
    assert case["decision"]["ruling"]["linked"]
    assert (review["author"]["name"], review["itemReviewed"]["author"]["name"]) == ("The Desk", "Ada Quill")
    assert review["url"].startswith("https://desk.example") and "value" not in review["identifier"]
    [earlier] = desk.client.get("/api/cases/1/citations").json()
    assert (earlier["kind"], earlier["source"], earlier["url"]) == ("check", stocked.publisher, stocked.url)


def test_a_desk_with_no_name_still_has_an_author_and_a_rating_value(desk, checker):
    desk.client.app.state.bench.desk = nameless = load_settings().desk
    desk.edit(desk.open(CLAIM), "finish", label="false", byline="Ada Quill", url="https://cms.example/1")
    [entry] = checker.store.archive.entries()
    reviews = [desk.client.get("/api/cases/1/claimreview").json(), claim_review(entry, nameless)]
    named = [(review["author"]["name"], review["reviewRating"]["ratingValue"]) for review in reviews]
    assert named == [("Ada Quill", 2), ("cms.example", 2)]


def test_a_sum_and_a_chart_are_published_only_if_ticked(desk, draft_of):
    table = {"files": ("thefts.csv", "Town,2018,2019,2020\nBrill,5,3,9\n")}
    desk.client.post("/cases", data={"claim": "Thefts in Brill rose between 2018 and 2020."}, files=table)
    desk.settled(1)
    for kind, expected in [("Sum", [True, False]), ("Chart", [True, True])]:
        draft = draft_of(desk.client)
        draft.tick(kind)
        draft.publish(label="true", language="it")
        page, markdown, _ = published(desk.client)
        assert (
            ["9 − 5 = +4" in page, "<svg" in page] == ["9 − 5 = +4" in markdown, "| 2019 | 3 |" in markdown] == expected
        )
    assert "Le fonti sono state modificate." in page
    assert "<svg" in desk.client.get(draft.page.xpath("//article//img/@src")[0]).text


def test_a_key_that_is_not_on_offer_is_refused(desk, case):
    assert desk.send(case, "finish", label="false", citations=[{"key": "other"}]).status_code == 422


def test_the_text_outlives_a_fault_in_publishing(desk, case, draft_of, monkeypatch):
    draft = draft_of(type(desk.client)(desk.client.app, base_url="http://127.0.0.1", raise_server_exceptions=False))
    draft.send(label="false", note="My long text", sent="abc")
    monkeypatch.setattr(Recorder, "note", lambda *_: 1 / 0)
    reply = draft.send("publish", sent="abc")
    assert (reply.status_code, "My long text" in reply.text, "set-cookie" in reply.headers) == (500, True, False)


def test_a_draft_that_comes_back_with_a_fault_cannot_replace_a_decision_made_meanwhile(desk, draft_of):
    case, draft = desk.open("What a disgrace!"), draft_of(desk.client)
    desk.edit(case, "finish", label="true")
    assert draft.send(label="false", url="nowhere").status_code == 422
    assert [draft.send(url="").status_code, draft.send("publish").status_code] == [409, 303]
