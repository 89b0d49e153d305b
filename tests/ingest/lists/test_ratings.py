import tomllib
from importlib.resources import files

import pytest

from dubito.ingest.lists.ratings import reconcile, to_label
from dubito.records import Label
from dubito.settings.desk import DeskSettings

KNOWN = {
    "pants-on-fire": ["Pants on Fire!", "pants-fire", "Panzana pazzesca"],
    "false": ["Falso.", "Pinocchio andante", "Four Pinocchios", "NOT TRUE", "❌ Fake news", "False/Fabricated", "錯誤"],
    "mostly-false": ["Mostly False", "barely-true", "MostlyFalse", "Per lo più falso"],
    "half-true": ["Nì", "Ni'", "partly true/misleading", "não_é_bem_assim", "Misleading. The chart starts in 2020."],
    "mostly-true": ["C’eri quasi", "Verdadero, pero…", "mostly_true"],
    "true": ["TRUE", "Vero", "This claim is true", "Prawda. Według danych urzędu tak jest."],
}
UNKNOWN = [
    *("Satire", "full-flop", "complicated/hard to categorise", "Unproven", "", None, "5", "1"),
    *("Not false", "Non è falso", "Not entirely true", "Hardly true", "True?", "True/False", "True video"),
    *("True. But the photo is from 2015.", "Correct: the video is a fake one", "Vero. Solo in parte però"),
    "It is true that he never said this",
]


@pytest.mark.parametrize(("words", "label"), [(words, label) for label, each in KNOWN.items() for words in each])
def test_publishers_words(words, label):
    assert to_label(words) == label


@pytest.mark.parametrize("words", UNKNOWN)
def test_doubtful_words_get_no_label(words):
    assert to_label(words) is None


def test_no_two_languages_give_one_spelling_different_labels():
    for file in (files("dubito.lexicon") / "ratings").iterdir():
        for label, spellings in tomllib.loads(file.read_text("utf-8"))["labels"].items():
            assert {to_label(words) for words in spellings} == {label}


def test_a_desks_words_come_first():
    desk = DeskSettings(
        scale={"pants-on-fire": "Storto", "false": "Storto"},
        ratings={"Misleading": "mostly-false", "★": "false", "★★★": "true"},
    )
    labels = [to_label(words, desk.labels()) for words in ("storto!", "MISLEADING", "★★★", "★★")]
    assert labels == [Label.FALSE, Label.MOSTLY_FALSE, Label.TRUE, None]


@pytest.mark.parametrize(
    ("rating", "stated", "label"),
    [
        ("Storto", "false", "false"),
        ("Misleading", "mostly-false", "mostly-false"),
        ("Mostly false", "false", "mostly-false"),
        ("Four Pinocchios", "true", "false"),
        ("False", "economy", "false"),
        (None, "true", "true"),
    ],
)
def test_a_stated_label_yields_to_a_corrected_rating(rating, stated, label):
    assert reconcile(rating, stated, {}) == label
