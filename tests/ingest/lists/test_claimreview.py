import datetime as dt
import json
import tracemalloc

import pytest

from dubito.errors import InputError
from dubito.ingest.lists import formats
from dubito.ingest.lists.entries import EntryReader

REVIEW = {
    "@type": "ClaimReview",
    "url": "https://desk.example/1",
    "claimReviewed": "The mayor's R&D budget doubled",
    "datePublished": "2022-03-02 07:11",
    "author": {"@type": "Organization", "name": "The Desk"},
    "itemReviewed": {"author": {"name": "A blog"}, "datePublished": "2022-02-24T23:30:00+0200"},
    "reviewRating": {"ratingValue": "5", "bestRating": "5", "alternateName": "False"},
}
FACTS = (REVIEW["claimReviewed"], "False", "false", "The Desk", "A blog", dt.date(2022, 2, 24), dt.date(2022, 3, 2))
MICRODATA = """<div itemscope itemtype="https://schema.org/ClaimReview">
<meta itemprop="datePublished" content="2022-03-02"><link itemprop="url" href="https://desk.example/1">
<span itemprop="author" itemscope itemtype="https://schema.org/Organization"><b itemprop="name">The Desk</b></span>
<p itemprop="claimReviewed">The mayor's
  R&amp;D budget doubled</p>
<div itemprop="itemReviewed" itemscope itemtype="https://schema.org/Claim">
<time itemprop="datePublished" datetime="2022-02-24">Thursday</time><span itemprop="author">A blog</span></div>
<div itemprop="reviewRating" itemscope itemtype="https://schema.org/Rating"><i itemprop="alternateName">False</i></div>
</div>"""


def page(markup, head="", body=""):
    script = markup if isinstance(markup, str) else json.dumps(markup, ensure_ascii=False)
    return f'<html><head>{head}<script type="application/ld+json">{script}</script></head><body>{body}</body></html>'


def facts(entries):
    return [(e.claim, e.rating, e.label, e.publisher, e.speaker, e.claim_date, e.review_date) for e in entries]


@pytest.mark.parametrize(
    "content",
    [
        page(REVIEW),
        page([{"@type": "WebSite"}, REVIEW | {"@type": ["Review", "ClaimReview"]}]),
        page({"@graph": [REVIEW | {"author": {"@id": "#org"}}, {"@id": "#org", "name": "The Desk"}]}),
        page({"@type": "NewsArticle", "review": REVIEW}),
        page(REVIEW | {"reviewRating": "False"}),
        page(REVIEW | {"reviewRating": [{"alternateName": ["False", "Faux"]}]}),
        page(REVIEW | {"reviewRating": {"alternateName": {"@value": "False", "@language": "en"}}}),
        page(REVIEW | {"claimReviewed": "<p>The mayor&amp;#039;s R&D <b>budget</b> doubled</p>"}),
        page(REVIEW | {"author": [{"@type": "Person", "name": "A writer"}], "publisher": {"name": "The Desk"}}),
        page(
            REVIEW | {"author": {"name": "A writer", "url": "/authors/a-writer"}, "datePublished": ""},
            '<meta property="og:site_name" content="The Desk">'
            '<meta property="article:published_time" content="2022-03-02T01:00:00Z">',
        ),
        page("//<![CDATA[\n" + json.dumps(REVIEW).replace("budget ", "budget\n")[:-1] + ",}\n//]]>"),
        page(json.dumps(REVIEW).replace("'", "\\'")),
        page("{broken", body=MICRODATA),
        page(REVIEW, body=MICRODATA),
    ],
)
def test_the_shapes_that_publishers_use(read, content):
    assert facts(read("page.html", content)[0]) == [FACTS]


def test_a_page_in_its_declared_encoding(read):
    content = page(REVIEW | {"claimReviewed": "Цены на газ выросли вдвое"}, '<meta charset="windows-1251">')
    assert read("page.html", content.encode("cp1251"))[0][0].claim == "Цены на газ выросли вдвое"


def test_several_reviews_and_a_number_is_no_rating(read):
    other = REVIEW | {"claimReviewed": "Wages fell", "reviewRating": {"ratingValue": 5, "bestRating": 5}}
    assert [entry.label for entry in read("page.html", page([REVIEW, other]))[0]] == ["false", None]


def test_a_folder_of_saved_pages(tmp_path):
    (tmp_path / "a_files").mkdir()
    for name, content in [("a.html", page(REVIEW)), ("b.html", page({})), ("a_files/advert.html", "<html>")]:
        (tmp_path / name).write_text(content)
    reader = EntryReader()
    assert facts(reader.read([tmp_path])) == [FACTS]
    assert [skip.file for skip in reader.summary.skipped] == [str(tmp_path / "b.html")]


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize(
    "document",
    [
        REVIEW,
        [REVIEW],
        {"@graph": [{"@type": "WebSite", "name": "The Desk"}, REVIEW]},
        {"@type": "DataFeed", "dataFeedElement": [{"item": None}, {"@type": "DataFeedItem"}, {"item": [REVIEW]}]},
    ],
)
def test_json_files(read, monkeypatch, document, streamed):
    monkeypatch.setattr(formats, "STREAM_FROM", 0 if streamed else 10**9)
    assert facts(read("feed.json", json.dumps(document, indent=1))[0]) == [FACTS]


def test_a_feed_is_never_held_whole_and_a_cut_one_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "STREAM_FROM", 0)
    path = tmp_path / "feed.json"
    path.write_text(json.dumps({"dataFeedElement": [{"item": [REVIEW | {"reviewBody": "x" * 40_000}]}] * 300}))
    next(EntryReader().read([path]))
    tracemalloc.start()
    count = sum(1 for _ in EntryReader().read([path]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 300
    assert peak < path.stat().st_size / 5
    path.write_bytes(path.read_bytes()[:100_000])
    with pytest.raises(InputError, match="after item 2"):
        list(EntryReader().read([path]))


@pytest.mark.parametrize("streamed", [False, True])
def test_deep_nesting_is_refused(read, monkeypatch, streamed):
    monkeypatch.setattr(formats, "STREAM_FROM", 0 if streamed else 10**9)
    with pytest.raises(InputError, match="nested over the limit"):
        read("a.json", "[" * 5000 + "]" * 5000)


def test_politifact_rows(read):
    row = {"vclaim_id": "vclaim-pol-1", "vclaim": "Taxes rose", "truth_label": "full-flop", "url": "/factchecks/1/"}
    (entry,), summary = read("a.jsonl", json.dumps(row | {"date": "stated on May 2, 2019 in a 2016 mailer.:"}))
    assert (entry.claim_date, entry.url) == (dt.date(2019, 5, 2), "https://www.politifact.com/factchecks/1/")
    assert (entry.label, summary.unmapped_ratings) == (None, {"full-flop": 1})
