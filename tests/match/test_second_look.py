import pytest

from dubito import Checker
from dubito.records import Entry
from dubito.settings import Settings

CHECK = Entry(claim="Siamo il popolo più anziano del mondo?", rating="Vero", label="true", id="old")
RETOLD = "Italia: il paese con la popolazione più anziana al mondo"
STRICT = {"max_error": 0.001}


@pytest.mark.parametrize(("relation", "label"), [("same", "true"), ("different", None)])
def test_the_language_model_settles_a_pair_that_the_small_models_are_unsure_of(scripted, relation, label):
    checker = scripted({"difference": "Uno parla del popolo, l'altro del paese.", "relation": relation}, match=STRICT)
    checker.store.archive.add([CHECK])
    verdict = checker.match(RETOLD).verdict
    assert verdict.label == label and (label or "parla del popolo" in verdict.reason)


def test_it_is_not_asked_about_another_figure(scripted, chat):
    checker = scripted({"difference": "None.", "relation": "same"})
    checker.store.archive.add([Entry(claim="Rents in Ohio rose by 9% in 2021.", label="true")])
    assert (checker.match("Rents in Ohio rose by 19% in 2021.").verdict.label, chat.seen) == (None, [])


def test_match_asks_it_only_if_the_profile_was_named(scripted, chat, monkeypatch):
    asked = scripted({"difference": "None.", "relation": "same"})
    asked.store.archive.add([CHECK])
    monkeypatch.delenv("DUBITO_PROFILE")
    unasked = Checker(store=asked.store, models=asked.models, settings=Settings(match=STRICT))
    assert (unasked.match(RETOLD).verdict.label, chat.seen) == (None, [])
