"""A language model that no decision is fitted on gives its own judgement, and code makes a verdict of it."""

import pytest

from dubito import Checker
from dubito.records import Entry
from dubito.settings import Settings

CHECKED = "Oakhurst council is giving free laptops to every councillor's child."
RETOLD = "Oakhurst council is handing out free laptops to every councillor's kid"


def verdict(checker, claim, label, checked=CHECKED):
    checker.store.archive.add([Entry(claim=checked, label=label)])
    return checker.match(claim).verdict


@pytest.mark.parametrize(
    ("relation", "of_true", "of_false"),
    [
        ("same", "true", "false"),
        ("part", "true", None),
        ("broader", None, None),
        ("extended", None, None),
        ("denial", "false", "true"),
        ("incompatible", "false", None),
        ("altered", None, None),
    ],
)
@pytest.mark.parametrize("rating", ["true", "false", "half-true"])
def test_each_kind_lends_what_logic_allows(scripted, relation, of_true, of_false, rating):
    expected = {"true": of_true, "false": of_false, "half-true": "half-true" if relation == "same" else None}
    assert verdict(scripted({"relation": relation}), RETOLD, rating).label == expected[rating]


def test_it_may_overrule_another_name(scripted):
    checked, claim = "The bill was backed by Hillary Clinton.", "The bill was backed by Congress."
    assert verdict(scripted({"relation": "same"}), claim, "false", checked).label == "false"


@pytest.mark.parametrize("claim", ["Rents in Ohio rose by 19% in 2021.", "Rents in Ohio rose by 9% in 2012."])
def test_it_is_not_asked_about_another_figure_or_date(scripted, chat, claim):
    checker = scripted({"relation": "same"})
    assert (verdict(checker, claim, "true", "Rents in Ohio rose by 9% in 2021.").label, chat.seen) == (None, [])


@pytest.mark.parametrize(("rating", "label"), [("false", "false"), ("true", None), ("half-true", None)])
def test_an_added_figure_keeps_only_a_false_rating(scripted, rating, label):
    checker, claim = scripted({"relation": "same"}), "Rents in Ohio rose by 9% in 2021."
    assert verdict(checker, claim, rating, "Rents in Ohio rose in 2021.").label == label


def test_nothing_is_lent_if_its_reply_cannot_be_used(scripted):
    assert verdict(scripted("I would rather not say."), RETOLD, "false").label is None


def test_the_same_words_need_no_reading(scripted, chat):
    assert (verdict(scripted({"relation": "altered"}), CHECKED.upper(), "false").label, chat.seen) == ("false", [])


def test_it_reads_little_of_a_long_post_so_a_distant_debunk_stops_the_rating(scripted, chat):
    chatter = "We drove to the coast on Sunday and the children loved it. Lunch was late and nobody minded much. " * 6
    checker = scripted({"relation": "same"})
    assert verdict(checker, f"{chatter}{RETOLD}. {chatter}", "false").label == "false"
    assert len(chat.seen[0][2]["messages"][-1]["content"]) < len(chatter)
    assert checker.match(f"Here is the latest hoax. {chatter}{RETOLD}. {chatter}").verdict.label is None


def test_match_asks_it_in_the_default_settings(scripted, chat, monkeypatch):
    named = scripted({"relation": "altered"})
    monkeypatch.delenv("DUBITO_PROFILE")
    checker = Checker(store=named.store, models=named.models, settings=Settings())
    assert (verdict(checker, RETOLD, "false").label, len(chat.seen)) == (None, 1)
