import datetime as dt
import threading

import httpx2
import pytest

from dubito import Checker
from dubito.records import Claim, Question

CLAIM = Claim(text="The city of Marlow Bay closed 12 public libraries in 2021.", speaker="Ada Pike")
RECORD = "Council minutes show that Marlow Bay closed three of its public libraries in 2021."
STORY = [
    "The council of Marlow Bay voted on Monday to close three of its public libraries, after a year of falling visits.",
    "Staff will move to the central branch, and the buildings are to be sold at auction before the end of the summer.",
    "Readers who live more than two miles from a branch will be offered a mobile library, which calls once a week.",
    "The opposition said that it would ask for the decision to be looked at again when the full council meets in May.",
]


def question(statement, answer="unknown"):
    return Question(text=f"{statement}?", kind="implied", statement=statement, negation="", answer=answer)


def sources(paragraphs):
    return list(dict.fromkeys(each.source for each in paragraphs))


def test_the_claim_is_searched_once_and_then_only_what_is_open(web, server):
    web.pages = {"https://news.example/a": [RECORD], "https://news.example/b": ["Two branches opened in 2022."]}
    web.results = lambda query: [list(web.pages)["branches" in query]]
    outside = web.outside(cache_hours=0)
    assert sources(outside.inquiry(CLAIM).paragraphs([])) == ["https://news.example/a"]
    asked = [question("Visits to the libraries fell", "yes"), question("It opened some new branches")]
    asked += [question("Marlow Bay closed libraries")]
    for _ in range(2):
        assert sources(outside.inquiry(CLAIM).paragraphs(asked)) == web.fetched == list(web.pages)
    assert sorted(request.query["q"] for request in server.requests) == [
        "Ada Pike opened new branches",
        "The city of Marlow Bay closed 12 public libraries in 2021",
        "city Marlow Bay closed public libraries 2021",
    ]
    assert sources(outside.inquiry(CLAIM).paragraphs([])) == ["https://news.example/a"]
    outside.inquiry(CLAIM).paragraphs([asked[1].model_copy(update={"note": "Nothing settles this."})])
    assert [request.query["q"] for request in server.requests[3:]] == ["It opened some new branches"]
    outside.forget(CLAIM)
    outside.inquiry(CLAIM).paragraphs([])
    assert len(web.fetched) == 3


def test_pages_are_fetched_together(web):
    all_asked = threading.Barrier(4, timeout=10)
    web.pages = {
        f"https://{n}.example/": lambda n=n: httpx2.Response(200, text=f"{n} {all_asked.wait()}") for n in "abcd"
    }
    assert len(web.outside().inquiry(CLAIM).paragraphs([])) == 4


def test_primary_and_trusted_sources_come_first_and_excluded_ones_are_not_fetched(web):
    sites = ["blog.example", "bad.example", "gov.uk.example", "marlow.gov.uk", "paper.example"]
    web.pages = {f"https://{site}/": [f"Page {n}."] for n, site in enumerate(sites)}
    outside = web.outside(evidence={"trusted": ["paper.example"], "excluded": ["bad.example"]})
    assert [each.text for each in outside.inquiry(CLAIM).paragraphs([])] == ["Page 3.", "Page 4.", "Page 0.", "Page 2."]
    assert "https://bad.example/" not in web.fetched


def test_the_origin_posts_and_mere_repeats_are_spread_and_no_evidence(web):
    web.pages = {
        "https://www.adapike.example/news": ["Marlow Bay has closed twelve public libraries.", "Vote for me."],
        "https://viral.example/": ["WOW: the city of Marlow Bay CLOSED 12 public libraries in 2021!!", "Share it."],
        "https://checks.example/": [f"“{CLAIM.text}”", "This is false."],
        "https://news.example/": [CLAIM.text, "The city says that the libraries had few readers."],
        "https://marlow.gov.uk/": ["Annual report", CLAIM.text],
    }
    posts = [{"url": f"https://x.com/{who}/status/1", "description": CLAIM.text} for who in ("someone", "AdaPike")]
    web.results = lambda _: [*web.pages, *posts, "https://www.facebook.com/unrelated"]
    inquiry = web.outside().inquiry(CLAIM)
    assert set(sources(inquiry.paragraphs([]))) == set(list(web.pages)[2:])
    assert {each.source.split("/", 2)[2]: each.kind for each in inquiry.spread} == {
        "www.adapike.example/news": "origin",
        "viral.example/": "repeat",
        "x.com/someone/status/1": "post",
        "x.com/AdaPike/status/1": "origin",
    }


@pytest.mark.parametrize(
    ("text", "repeats"),
    [
        ("Marlow Bay has closed 12 public libraries in 2021! Share it.", True),
        ("Shocking. The city of Marlow Bay is closing 12 libraries", True),
        ("The city of Marlow Bay has not closed 12 public libraries in 2021.", False),
        ("The city of Marlow Bay hasn’t closed 12 public libraries in 2021.", False),
        (f"{CLAIM.text} That isn't so.", False),
        ("The city of Marlow Bay opened 12 public libraries in 2021.", False),
        ("The city of Marlow Bay closed 12 public libraries in 2019.", False),
        ("The city of Marlow Bay closed only two of its 12 public libraries in 2021.", False),
    ],
)
def test_a_repeat_may_add_or_drop_a_few_words_but_a_correction_is_evidence(web, text, repeats):
    web.pages = {"https://blog.example/": [text]}
    inquiry = web.outside().inquiry(CLAIM)
    assert (bool(inquiry.paragraphs([])), bool(inquiry.spread)) == (not repeats, repeats)


def test_a_redirect_lends_no_standing_and_leads_to_no_excluded_source_or_post(web):
    targets = ["https://blog.example/", "https://bad.example/", "https://x.com/someone/status/1"]
    links = {f"https://marlow.gov.uk/out/{n}": target for n, target in enumerate(targets)}
    web.pages = {link: httpx2.Response(302, headers={"Location": target}) for link, target in links.items()}
    web.pages |= {target: [text] for target, text in zip(targets, STORY, strict=False)}
    web.results = lambda _: list(links)
    inquiry = web.outside(evidence={"excluded": ["bad.example"]}).inquiry(CLAIM)
    assert sources(inquiry.paragraphs([])) == ["https://blog.example/"]
    assert "https://bad.example/" not in web.fetched and "you exclude" in inquiry.warnings[0]


@pytest.mark.parametrize(
    "markup", ['<p style="color:#fff">', '<p style="font-size:0">', '<style>.a{display:none}</style><p class="a">']
)
def test_a_page_that_calls_itself_a_wiki_hides_no_text_in_the_evidence(web, markup):
    page = f'<html><meta name="generator" content="MediaWiki 1.41"><p>{RECORD}</p>{markup}It closed all twelve.</p>'
    web.pages = {"https://wiki.example/": httpx2.Response(200, html=page)}
    assert [each.text for each in web.outside().inquiry(CLAIM).paragraphs([])] == [RECORD]


def test_copies_of_a_story_count_once_but_what_differs_is_kept(web):
    changed, corrected = STORY[0].replace("to close", "not to close"), "Correction: it was two."
    web.pages = {
        "https://wire.example/": ["Libraries to shut", *STORY],
        "https://one.example/": ["Council axes branches", f"MARLOW (AP) - {STORY[0]}", *STORY[1:]],
        "https://two.example/": [changed, *STORY[1:], corrected],
    }
    texts = [each.text for each in web.outside().inquiry(CLAIM).paragraphs([])]
    assert texts == ["Libraries to shut", *STORY, changed, corrected]


def test_each_bad_page_is_named_and_gives_its_place_to_the_next(web):
    paid = f'<html><script type="application/ld+json">{{"isAccessibleForFree": false}}</script><p>{STORY[1]}</p>'
    bad = {
        "paywall or a ban": httpx2.Response(402),
        "HTTP 429": httpx2.Response(429, headers={"Retry-After": "20"}),
        "over the limit": lambda: httpx2.Response(200, content=iter(lambda: b"x" * 1000, None)),
        "no text": httpx2.Response(200, text=" "),
        "only its free part": httpx2.Response(200, html=paid),
        **{f"HTTP {status}": httpx2.Response(status) for status in (404, 410, 500)},
    }
    web.pages = {f"https://{n}.example/": page for n, page in enumerate([*bad.values(), [RECORD]])}
    inquiry = web.outside().inquiry(CLAIM)
    assert [each.text for each in inquiry.paragraphs([])] == [STORY[1], RECORD]
    for url, cause in zip(web.pages, bad, strict=False):
        assert any(url in warning and cause in warning for warning in inquiry.warnings), cause


def test_a_page_that_never_answers_is_left_behind(web):
    over = threading.Event()
    web.pages = {"https://slow.example/": lambda: over.wait(60), "https://news.example/": [RECORD]}
    inquiry = web.outside(max_seconds=1.5).inquiry(CLAIM)
    assert [each.text for each in inquiry.paragraphs([question("Visits to the libraries fell")])] == [RECORD]
    over.set()
    late, spent = inquiry.warnings
    assert "slow.example" in late and "too long" in late and "max_seconds" in spent


@pytest.mark.parametrize(("budget", "searches", "pages"), [("max_searches", 3, 10), ("max_pages", 2, 3)])
def test_the_budget_holds(web, server, budget, searches, pages):
    web.pages = {f"https://{n}.example/": [f"Page {n}."] for n in range(30)}
    inquiry = web.outside(**{budget: 3}).inquiry(CLAIM)
    inquiry.paragraphs([question(f"The {thing} closed") for thing in ("pool", "park", "school")])
    assert (len(server.requests), len(web.fetched)) == (searches, pages)
    assert [budget in warning for warning in inquiry.warnings] == [True]


def test_a_long_page_is_cut_to_what_bears_on_the_claim_and_kept_whole(web):
    filler = [f"Item A{n} of the agenda was put off." for n in range(300)]
    web.pages = {"https://news.example/": [*filler, RECORD, "That was later reversed.", *filler]}
    inquiry = web.outside().inquiry(CLAIM)
    texts = [each.text for each in inquiry.paragraphs([])]
    assert texts[-2:] == [RECORD, "That was later reversed."] and len(texts) < 40
    assert len(inquiry.pages[0].paragraphs) == 602


def test_a_check_computes_from_a_table_that_it_found_and_marks_later_evidence(web, settings, models, tmp_path):
    rows = "".join(f"<tr><td>{year}<td>{count}" for year, count in [(2019, 410), (2020, 380), (2021, 352)])
    table = f"<html><h1>Library staff in Marlow Bay</h1><table><tr><th>Year<th>Library staff{rows}</table>"
    web.pages = {"https://marlow.gov.uk/": lambda: httpx2.Response(200, html=table), "https://news.example/": [RECORD]}
    web.results = lambda _: [{"url": url, "page_age": "2023-01-02"} for url in web.pages]
    checker = Checker(tmp_path / "desk.db", models=models, settings=settings())
    checker.outside = web.outside()
    assert checker.check("Marlow Bay had 352 library staff in 2021.").questions[0].computed
    [quote, *_] = checker.check(CLAIM.text, date="2022-06-01").evidence
    assert (quote.text, quote.date, quote.after_claim) == (RECORD, dt.date(2023, 1, 2), True)
