import datetime as dt

import pytest
from libzim.writer import Creator, Hint, Item, StringProvider
from typer.testing import CliRunner

from dubito import Checker
from dubito.cli.app import app
from dubito.errors import InputError
from dubito.ingest.sources.outside import Outside
from dubito.records import Claim
from dubito.records.tables import Table

CLAIM = Claim(text="The population of Elmet collapsed by two million in the last decade")
ARTICLE = """<div class="mw-parser-output"><div class="hatnote">For the ship, see HMS Elmet.</div>
<table class="infobox vcard"><tr><th colspan=2>Population<tr><th>•&nbsp;2021 census<td>58,900<sup class="reference">
<a href="#n">[1]</a></sup><tr><th>Area<td>301 km<sup>2</sup><br>(116 sq mi)</table>
<p><b>Elmet</b> is a <a href="/wiki/Town">town</a> whose population is growing.<span style="display:none">No.</span></p>
<div class="mw-heading"><h2>Demography</h2><span class="mw-editsection">[edit]</span></div>
<table class="wikitable"><tr><th rowspan=2>Year<th colspan=2>Population<tr><th>Urban<th>Rural
<tr><td>2001<td>40,100<td>9,000<tr><td>2011<td>45,200<td>8,500<tr><td>2021<td>50,900<td>8,000</table>
<ol class="references"><li>Census office</ol><div class="navbox"><ul><li>Towns</ul></div></div>"""
TEXTS = [
    "Elmet, Population, 2021 census: 58,900",
    "Elmet, Area: 301 km² (116 sq mi)",
    "Elmet is a town whose population is growing.",
    "Elmet, Demography. Year: 2001; Population Urban: 40,100; Population Rural: 9,000",
    "Elmet, Demography. Year: 2011; Population Urban: 45,200; Population Rural: 8,500",
    "Elmet, Demography. Year: 2021; Population Urban: 50,900; Population Rural: 8,000",
]


def test_an_article_is_found_with_fewer_words_and_read_with_its_infobox_and_tables(server, settings):
    def api(query):
        if query["action"] == "parse":
            return {"parse": {"title": query["page"], "text": ARTICLE}}
        return {"query": {"search": [{"title": "Elmet"}] if len(query["srsearch"].split()) < 3 else []}}

    server.routes["/wikipedia"] = api
    inquiry = Outside(settings("wikipedia")).inquiry(CLAIM)
    found = inquiry.paragraphs([])
    assert ([each.text for each in found], inquiry.warnings) == (TEXTS, [])
    assert (found[0].source, found[0].date) == (f"{server.url}/wiki/Elmet", dt.date.today())
    [table] = inquiry.tables()
    assert isinstance(table, Table) and "Demography" in table.text and table.paragraph == len(TEXTS)
    assert "desk@example.org" in server.requests[0].headers["User-Agent"]


class Article(Item):
    def __init__(self, title, body):
        super().__init__()
        page = f"<html><head><title>{title}</title></head><body>{body}</body></html>"
        self.get_path = self.get_title = lambda: title
        self.get_mimetype, self.get_hints = lambda: "text/html", lambda: {Hint.FRONT_ARTICLE: True}
        self.get_contentprovider = lambda: StringProvider(page)


def write_zim(path, indexed=True):
    with Creator(path).config_indexing(indexed, "eng") as creator:
        creator.add_metadata("Date", "2024-06-01")
        creator.add_metadata("Language", "eng")
        creator.add_item(Article("Elmet", ARTICLE))
        for n in range(20):
            creator.add_item(Article(f"Village {n}", f"<p>A village with a population of {n} in the last decade.</p>"))
    return path


def library(*words, tmp_path):
    return CliRunner().invoke(app, ["library", *map(str, words), "--archive", str(tmp_path / "desk.db")])


def test_a_zim_file_in_the_library_is_searched_in_place(tmp_path, models):
    zim = write_zim(tmp_path / "wikipedia.zim")
    assert "1 added" in library("add", zim, tmp_path=tmp_path).stdout
    assert "1 unchanged" in library("refresh", tmp_path=tmp_path).stdout
    assert library("list", tmp_path=tmp_path).stdout.split() == ["ZIM", str(zim)]

    def read():
        warnings = []
        with Checker(tmp_path / "desk.db", models=models) as checker:
            assert checker.store.library.empty
            return checker.lookup.paragraphs(CLAIM, [], warnings.extend), warnings

    found, warnings = read()
    assert ([each.text for each in found[: len(TEXTS)]], warnings) == (TEXTS, [])
    assert (found[0].citation, found[0].date) == ("Elmet", dt.date(2024, 6, 1))
    zim.unlink()
    found, [warning] = read()
    assert not found and "is not there" in warning
    assert "Removed 1" in library("remove", zim, tmp_path=tmp_path).stdout
    assert read() == ([], [])


@pytest.mark.parametrize("cause", ["cut short", "no full-text index"])
def test_a_zim_file_that_cannot_be_searched_is_refused(tmp_path, cause):
    zim = write_zim(tmp_path / "wikipedia.zim", indexed=cause == "cut short")
    if cause == "cut short":
        zim.write_bytes(zim.read_bytes()[:2000])
    error = library("add", zim, tmp_path=tmp_path).exception
    assert isinstance(error, InputError) and cause in str(error)
