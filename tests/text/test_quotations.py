import pytest

from dubito.text.quotations import locate

TEXT = """The mayor said: “We won’t close the library, unless the grant ends.”

Visits changed by −3.5% and cost €15 million. Il bilancio è in pari."""


@pytest.mark.parametrize(
    ("quotation", "likeness", "words"),
    [
        ('"We won\'t close  the\nlibrary"', "exact", "We won’t close the library"),
        ("we won't close the library unless", "same-words", "We won’t close the library, unless"),
        ("We won't close [...] the grant ends", "shortened", "We won’t close the library, unless the grant ends"),
        ("grant ends. Visits changed by -3.5%", "same-words", "grant ends.”\n\nVisits changed by −3.5%"),
        ("We will close the library", "similar", "We won’t close the library"),
        ("Visits changed by 3.5% and cost", "similar", "Visits changed by −3.5% and cost"),
        ("and cost €5 million", "similar", "and cost €15 million"),
        ("and cost $15 million", "similar", "and cost €15 million"),
        ("Il bilancio e in pari", "similar", "Il bilancio è in pari"),
    ],
)
def test_how_like_the_text_a_quotation_is(quotation, likeness, words):
    found, span = locate(quotation, TEXT)
    assert (found, TEXT[span.start : span.end]) == (likeness, words)


@pytest.mark.parametrize("quotation", ["Buses run on time", "…", "5 billion"])
def test_what_is_not_there_is_not_found(quotation):
    assert locate(quotation, TEXT) is None


def test_an_ellipsis_does_not_reorder():
    assert locate("the grant ends … The mayor said", TEXT)[0] == "similar"
