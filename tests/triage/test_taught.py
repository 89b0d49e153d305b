"""The adapter that sorts, on the default language model. None of these sentences is among its lessons."""

import pytest

from dubito import Checker
from dubito.ingest.documents.prose import read_prose
from dubito.lab.training.adapters.sorting import lessons
from dubito.settings import load_settings
from dubito.shortlist import shortlist
from dubito.triage import spot, spotting
from dubito.triage.taught import SORTS, is_taught, sorts

WHOLE = ["Senator Vance voted against the farm bill in 2018.", "Oregon has more wind farms than Idaho."]
LESSER = [
    "Under our plan, 3 million families will pay 20 percent less in income tax by 2030.",
    "The second program cost $40 billion more than the other one did in 2019.",
]


@pytest.fixture
def careful(tmp_path, models):
    return Checker(tmp_path / "a.db", models=models, settings=load_settings(profile="careful"))


def test_it_fits_the_default_model_in_its_own_languages(models):
    assert [is_taught(models.language, language) for language in ("en", "it", "es")] == [True, True, False]


@pytest.mark.parametrize(
    ("text", "sort"),
    [
        ("«Il bonus facciate è costato 20 miliardi»", "claim"),
        ("«Ci è costato 20 miliardi»", "leaning"),
        ("«Il bonus facciate è una porcheria»", "opinion"),
    ],
)
def test_near_sentences_are_told_apart(models, text, sort):
    chances = sorts(models.language, text, "it")
    assert max(chances, key=chances.get) == sort


def test_whole_claims_lead_a_list_over_larger_figures(careful):
    found = shortlist(read_prose("\n\n".join([*LESSER, *WHOLE])), careful, {})
    assert {each.said.text for each in found.fresh[:2]} == set(WHOLE)
    assert found.fresh[2].said.worth < found.fresh[1].said.worth / 2


def test_only_the_head_is_read_and_it_stays_above_the_rest(models, monkeypatch):
    monkeypatch.setattr(spotting, "_HEAD", 2)
    texts = [*LESSER, *WHOLE]
    before, after = (spot(models.spotting, texts, "en", model) for model in (None, models.language))
    order = sorted(range(len(texts)), key=lambda at: -before[at])
    assert [after[at] != before[at] for at in order] == [True, True, False, False]
    assert min(after[at] for at in order[:2]) >= after[order[2]]


def test_a_server_keeps_the_small_models_order_and_is_not_asked(scripted, chat, models):
    texts = [*LESSER, *WHOLE]
    assert spot(models.spotting, texts, "en", scripted({}).profile.model) == spot(models.spotting, texts, "en")
    assert chat.seen == []


@pytest.mark.parametrize(
    ("said", "asked"), [("Our economy is twice the size of Spain's.", False), ("He cut it by half.", True)]
)
def test_only_a_claim_that_leans_is_rewritten(careful, monkeypatch, said, asked):
    monkeypatch.setattr("dubito.pipeline.standing_alone", lambda *_: "Dan Roe cut the budget by half.")
    result = careful.triage(said, speaker="Ada Vale", context="Dan Roe inherited a large budget.")
    assert result.original == (said if asked else None)


def test_the_lessons_have_every_sort_and_no_family_is_parted():
    found = lessons()
    assert {each.sort for each in found} == set(SORTS)
    aside, taught = ({each.family for each in found if each.shown.set_aside is side} for side in (True, False))
    assert aside and not aside & taught
