import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dubito.match.decision import PairDecision
from dubito.match.differences import own_words
from dubito.match.pairing import Pairing
from dubito.match.staleness import time_bound
from dubito.match.wording import Wording
from dubito.records import Claim, Label
from dubito.text.language import detect


def read(text, **fields):
    return Wording.of(Claim(text=text, language=detect(text), **fields))


def plain_differences(claim, checked):
    pair = Pairing(claim, checked, Label.FALSE, {}, None)
    return [*pair.vetoes, *pair.named]


@pytest.mark.parametrize(
    ("claim", "checked", "kinds"),
    [
        ("It cost four billion dollars.", "It cost $4 billion.", []),
        ("It cost $4 million.", "It cost $4 billion.", ["number"]),
        ("The rate was 3.6%.", "The rate was 3.5%.", ["number"]),
        ("About a third of adults smoke.", "33% of adults smoke.", []),
        ("More than 500 people came.", "Fewer than 500 people came.", ["number"]),
        ("Rents doubled.", "Rents went from $400 to $810.", []),
        ("Rents tripled.", "Rents went from $400 to $810.", ["number"]),
        ("Over a billion tonnes are wasted.", "1.3 billion tonnes are wasted.", []),
        ("Over a billion tonnes are wasted.", "3 billion tonnes are wasted.", ["number"]),
        ("They recovered 23 billion.", "They recovered 11 billion then and 23 now.", []),
        ("They recovered 23 million.", "They recovered 11 billion then and 23 now.", ["number"]),
        ("Dal 92 gli errori sono stati 26 mila.", "Dal 1992 gli errori sono stati 26 mila.", []),
        ("Lo ha detto la Madonna di Medugore.", "Lo ha detto la Madonna di Medjugorje.", []),
        ("Rents rose in 2020.", "Rents rose in March 2020.", []),
        ("Rents rose in May 2020.", "Rents rose in March 2020.", ["time"]),
        ("Rents rose between 2010 and 2020.", "Rents rose between 2005 and 2020.", ["time"]),
        ("Il debito della Germania è cresciuto.", "German debt has grown.", []),
        ("Rents rose in Virginia.", "Rents rose in West Virginia.", ["place"]),
        ("Rents rose last spring.", "Rents in Ohio rose last spring.", ["place"]),
        ("The bill was signed by Obama.", "The bill was signed by Barack Obama.", []),
        ("The bill was backed by Hillary Clinton.", "The bill was backed by Bill Clinton.", ["name"]),
    ],
)
def test_plain_differences(claim, checked, kinds):
    assert [found.kind for found in plain_differences(read(claim), read(checked))] == kinds


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("In Italia ci sono 12 milioni di pensionati.", True),
        ("Ohio has 40,000 teachers.", True),
        ("Crime is at a record high.", True),
        ("Il ponte è costato 3 miliardi di euro.", False),
        ("Ohio had 40,000 teachers in 2015.", False),
        ("The tower is 330 metres tall.", False),
    ],
)
def test_what_can_go_stale(text, bound):
    assert time_bound(read(text)) is bound


def test_last_year_depends_on_who_says_it_when():
    checked = read("Rents rose last year.", date=dt.date(2016, 3, 1))
    assert not plain_differences(read("Rents rose in 2015."), checked)
    assert plain_differences(read("Rents rose last year.", date=dt.date(2024, 3, 1)), checked)


@given(
    st.lists(
        st.sampled_from(["Ohio", "rose", "18%", "in", "2020", "not", "$4", "billion", "#jobs", "?", "No,"]), min_size=1
    )
)
def test_no_text_differs_from_itself(words):
    text = read(" ".join(words))
    assert not plain_differences(text, text)


@pytest.mark.parametrize(
    ("text", "other", "own"),
    [
        ("The council closed the library to punish the ward.", "The council closed the library.", "to punish the ward"),
        ("Il parcheggio è gratuito per i residenti.", "Il parcheggio è gratuito.", "per i residenti"),
        ("The council closed the library.", "The council closed the library to punish the ward.", ""),
        ("The council closed the library.", "Il Comune ha chiuso la biblioteca.", ""),
    ],
)
def test_the_words_that_only_one_text_has(text, other, own):
    assert own_words(read(text), read(other)) == own


def test_accepting_less_error_raises_the_threshold():
    decision = PairDecision(model=None, bias=[], signals={}, state=[], logits=[n / 4 for n in range(-12, 28)])
    thresholds = [decision.threshold(error) for error in (0.001, 0.02, 0.05, 0.5)]
    assert thresholds == sorted(set(thresholds), reverse=True)
    assert thresholds[-1] == 0.5
