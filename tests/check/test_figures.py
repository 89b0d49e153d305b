import pytest
from hypothesis import given
from hypothesis import strategies as st

from dubito.check.retrieval.sources import is_listed
from dubito.check.wording import traits
from dubito.records import Paragraph
from dubito.text.bm25 import bm25
from dubito.text.numbers.arithmetic import rewording
from dubito.text.numbers.change import ratios
from dubito.text.numbers.scope import elsewhere
from dubito.text.numbers.statement import Statement
from dubito.text.passages import WINDOW, passages


def last(text):
    return passages(Paragraph(source="input", paragraph=0, text=text))[-1]


@given(
    st.lists(st.text("ab é.?\n漢", max_size=12) | st.just("word " * 120) | st.just("字" * 900), max_size=8).map("".join)
)
def test_passages_leave_nothing_out_and_fit_the_model(text):
    found = passages(Paragraph(source="input", paragraph=0, text=text))
    covered = {at for passage in found for at in range(passage.span.start, passage.span.end)}
    assert all(at in covered for at, char in enumerate(text) if not char.isspace())
    assert all(len(passage.text) <= WINDOW for passage in found)


@pytest.mark.parametrize(
    ("claimed", "found", "outcome"),
    [
        ("at least 500", "500", "holds"),
        ("more than 500", "500", "fails"),
        ("more than 500", "more than 400", "open"),
        ("more than 500", "fewer than 400", "fails"),
        ("fewer than 500", "about 300", "holds"),
        ("about 500", "512", "holds"),
        ("512", "about 500", "open"),
        ("1.2 million", "1,214,000", "holds"),
        ("2 billion", "2 million", "fails"),
        ("between 10 and 20", "15", "holds"),
    ],
)
def test_figures_are_compared_as_intervals(claimed, found, outcome):
    reworded = rewording(Statement(f"They hired {claimed} workers.", "en"), last(f"They hired {found} workers."))
    assert (reworded.text, reworded.outcome) == (f"They hired {found} workers.", outcome)


@pytest.mark.parametrize(
    ("statement", "text", "outcomes"),
    [
        ("Rents doubled.", "Rents went from $800 to $1,400.", ["open"]),
        ("Rents doubled.", "Rents went from $1,600 to $800.", ["fails"]),
        ("Rents fell by 25%.", "Rent was $600 in 2020, against $800 in 2010.", ["holds"]),
        ("Rents doubled between 2010 and 2020.", "Rent was $800 in 1990 and $1,600 in 2020.", []),
        ("Rents doubled.", "Rent was $800 in Ohio in 2010 and $1,600 in Texas in 2020.", []),
    ],
)
def test_ratios(statement, text, outcomes):
    assert [ratio.outcome for ratio in ratios(Statement(statement, "en"), [last(text)])] == outcomes


@pytest.mark.parametrize(
    ("text", "passed_on"),
    [
        ("The auditors found that the bridge is unsafe.", False),
        ("The bridge is unsafe.", False),
        ("A viral post says that the bridge is unsafe.", True),
        ("Sui social si legge che il ponte non sarebbe sicuro.", True),
    ],
)
def test_hearsay_is_told_from_a_sources_own_word(models, text, passed_on):
    assert (traits().hearsay.chances([text], models.spotting)[0] > 0.5) == passed_on


def test_a_sentence_takes_its_year_from_the_one_before():
    statement = Statement("Exports fell in 2021.", "en")
    assert elsewhere(statement, last("Consider 2009. Exports fell."))
    assert not elsewhere(statement, last("Consider 2021. Exports fell."))


@pytest.mark.parametrize(
    ("source", "pattern", "listed"),
    [
        ("https://data.istat.it/page", "istat.it", True),
        ("https://notistat.it/page", "istat.it", False),
        ("https://blog.example/istat.it", "istat.it", False),
        ("https://www.paper.example/opinion/1", "https://paper.example/opinion", True),
        ("https://paper.example/news/1", "paper.example/opinion", False),
        ("/desk/reports/a.pdf", "/desk/reports", True),
        ("/desk/reports-old/a.pdf", "/desk/reports", False),
        ("/desk/drafts/a.txt", "*/drafts/*", True),
        ("/desk/a.txt", "", False),
    ],
)
def test_naming_sources(source, pattern, listed):
    assert is_listed(source, [pattern]) is listed


def test_bm25_by_hand():
    # One of two equally long documents has the word once: ln(1 + 1.5 / 1.5) x 1.
    assert bm25(["a"], [["a", "b"], ["b", "c"]]).tolist() == pytest.approx([0.6931, 0], abs=1e-4)
