import csv
import datetime as dt
import io
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dubito.ingest.lists.entries import EntryReader
from dubito.publish.archive import export
from dubito.publish.claimreview import claim_review
from dubito.records import Entry
from dubito.settings.desk import DeskSettings

SCALE = {"pants-on-fire": "Storto", "false": "Storto", "mostly-false": "Così così", "half-true": "Così così"}
DESK = DeskSettings(
    name="La Redazione", url="https://desk.example", scale=SCALE | {"mostly-true": "Dritto", "true": "Dritto"}
)
ENTRIES = [
    Entry(id="007", claim="=1+1", rating="Storto", label="false", speaker="@someone"),
    Entry(id="b", claim="'=quoted", rating="Misleading", label="mostly-false", publisher="La Redazione"),
    Entry(
        id="c", claim='\'Tis <b>AT&amp;T</b>;\n"so",  he said</script>', rating="Satire", url="https://other.example/1"
    ),
    Entry(id="d", claim="-5% è poco", rating="False", label="false", publisher="Other", title="+1", language="it"),
    Entry(id="e", claim="None", label="true", claim_date=dt.date(1969, 7, 20), review_date=dt.date(2024, 2, 1)),
    Entry(id="f", claim="Unrated"),
]
KINDS = {"jsonl": "a.jsonl", "csv": "a.csv", "claimreview": "a.json"}


def exported(entries, kind, desk):
    out = io.StringIO()
    export(entries, kind, out, desk)
    return out.getvalue()


def back(text, kind, desk):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, KINDS[kind])
        path.write_bytes(text.encode())
        return list(EntryReader(desk).read([path]))


@pytest.mark.parametrize("desk", [DeskSettings(), DESK])
@pytest.mark.parametrize("kind", KINDS)
def test_export_then_import_is_the_same(kind, desk):
    assert back(exported(ENTRIES, kind, desk), kind, desk) == ENTRIES


@given(st.lists(st.text("='\"+-@,;\t\n <&>aè😀\\\u2028").map(str.strip).filter(bool), min_size=1, max_size=4))
def test_any_claim_survives_each_format(claims):
    entries = [Entry(id=str(number), claim=claim) for number, claim in enumerate(claims)]
    for kind in KINDS:
        assert back(exported(entries, kind, DESK), kind, DESK) == entries


def test_no_cell_is_a_formula_and_no_text_ends_a_script():
    cells = [cell for row in csv.reader(io.StringIO(exported(ENTRIES, "csv", DESK))) for cell in row]
    assert "'=1+1" in cells
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    assert "<" not in exported(ENTRIES, "claimreview", DESK)


def test_the_desks_own_check_has_its_name_address_and_scale():
    review = claim_review(ENTRIES[1], DESK)
    assert review["author"] == {"@type": "Organization", "name": "La Redazione", "url": "https://desk.example"}
    assert review["url"].startswith("https://desk.example")
    rating = review["reviewRating"]
    assert [rating[key] for key in ("alternateName", "ratingValue", "bestRating")] == ["Così così", 2, 3]


def test_another_publishers_check_keeps_their_name_and_words():
    assert [claim_review(entry, DESK)["author"]["name"] for entry in ENTRIES[2:4]] == ["other.example", "Other"]
    rating = claim_review(ENTRIES[3], DESK)["reviewRating"]
    assert rating["alternateName"] == "False" and "ratingValue" not in rating


def test_another_desk_imports_our_checks_as_ours():
    (entry,) = back(exported(ENTRIES[:1], "claimreview", DESK), "claimreview", DeskSettings(name="Other"))
    assert (entry.publisher, entry.label) == ("La Redazione", "false")
