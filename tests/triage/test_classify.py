import json
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dubito.lexicon import lexicon
from dubito.records import Claim
from dubito.text.language import detect
from dubito.triage import triage

DAY = date(2024, 5, 1)


@pytest.fixture
def of(models):
    return lambda text, **context: triage(Claim(text=text, language=detect(text), **context), models.spotting)


def test_development_cases(of):
    rows = map(json.loads, Path(__file__).with_name("development.jsonl").read_text(encoding="utf-8").splitlines())
    assert [row for row in rows if of(row["claim"]).category != row["category"]] == []


@pytest.mark.parametrize(
    ("text", "pointed", "advice"),
    [
        ("😮 “They cut it by half last year.”", ["They", "last year"], "Say who"),
        ("«Siamo al quinto mese di crescita»", ["Siamo"], "Aggiungi l'autore"),
        ("#Sharks did not swim in Houston, despite viral posts", ["despite viral posts"], "Give that claim"),
        ("How many people live in Rome?", ["How many"], "Give the answer"),
    ],
)
def test_reasons_quote_the_words_and_say_what_to_add(of, text, pointed, advice):
    found = of(text)
    assert [text[span.start : span.end] for span in found.spans] == pointed
    assert all(words in reason for words, reason in zip(pointed, found.reasons, strict=True))
    assert advice in found.reasons[0]


@pytest.mark.parametrize(
    ("text", "helps", "does_not"),
    [
        ("I created 50,000 jobs.", {"speaker": "Ann Lee"}, {"date": DAY}),
        ("Ohio lost 10,000 jobs last year.", {"date": DAY}, {"speaker": "Ann Lee"}),
        ("Qui le tasse sono raddoppiate.", {"venue": "comizio a Bari"}, {"date": DAY}),
        ("Says he cut taxes five times.", {"speaker": "Ann Lee"}, {"date": DAY}),
    ],
)
def test_context_resolves_only_what_it_tells(of, text, helps, does_not):
    assert (of(text, **helps).category, of(text, **does_not).category) == ("none", "lack-of-context")


def test_nothing_says_who_they_are(of):
    assert of("They cut it by half last year.", speaker="Ann Lee", date=DAY).category == "lack-of-context"


def test_the_most_severe_class_wins_and_the_other_is_still_told(of):
    found = of("Did they really cut it by half?")
    assert found.category == "lack-of-context"
    assert "is a question" in found.reasons[-1]


def test_a_vague_debunk_is_still_a_debunk(of):
    assert of("No, the government did not raise taxes last year").category == "discordant-label"


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Did Sweden really abolish cash in 2023?", "Sweden abolished cash in 2023."),
        ("France has 58 reactors, right?", "France has 58 reactors."),
        ("Davvero l'Italia ha più di 8.000 comuni?", "L'Italia ha più di 8.000 comuni."),
        ("No, the European Union has not banned wood stoves.", "The European Union has banned wood stoves."),
        ("Sharks did not swim in Houston, despite viral posts", "Sharks swam in Houston."),
        ("It's not true that Finland has no army.", "Finland has no army."),
        ("The claim that Sweden abolished homework is false", "Sweden abolished homework."),
        ("Did Ikea ban dogs? No, it did not.", "Ikea banned dogs."),
        ("No, l'Inps non ha cancellato le pensioni.", "L'Inps ha cancellato le pensioni."),
        ("No, la Campania non ha i dati più bassi", "La Campania ha i dati più bassi."),
        ("Meloni sbaglia: non è vero che il 42% è straniero", "Il 42% è straniero."),
        ("Boccia sbaglia: i Paesi Bassi sono tra i fondatori", None),
        ("Iceland has no army.", None),
    ],
)
def test_underlying_claim(of, text, claim):
    assert of(text).underlying_claim == claim


@pytest.mark.parametrize(
    "text", ["😮!!!", "https://example.org/a", "Hello, how are you?", "Il governo e i numeri sulle pensioni"]
)
def test_nothing_to_check(of, text):
    assert not of(text).checkable


@pytest.mark.parametrize(
    "text", ["Vaccines and autism", "Why did Italy ban lab meat?", "What they will do is socialism."]
)
def test_doubt_only_warns(of, text):
    assert (of(text).category, of(text).checkable) == ("missing-information", True)


@pytest.mark.parametrize(
    "text", ["La Spagna ha chiuso i porti, come dice il ministro?", "Ohio has closed its last mine: who is to blame?"]
)
def test_a_statement_before_a_question_word_is_checked(of, text):
    assert of(text).checkable


def test_other_languages_are_not_judged_by_english_rules(of):
    assert (of("Die Erde ist flach").category, of("疫苗导致自闭症？").category) == ("none", "claim-as-question")


def test_both_languages_have_every_message():
    assert lexicon("triage", "en")["messages"].keys() == lexicon("triage", "it")["messages"].keys()


WORDS = [
    "No",
    ",",
    ":",
    "?",
    ".",
    "!",
    "not",
    "non",
    "è",
    "e'",
    "they",
    "che",
    "What",
    "false",
    "that",
    "despite",
    "posts",
    "(",
    "“",
    "”",
    "#",
    "😮",
    "5",
    "Italy",
    "is",
    "\n",
    "l'",
    "sbaglia",
    "right",
]


@settings(deadline=None)
@given(
    text=st.text() | st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join),
    language=st.sampled_from(["en", "it", "fr"]),
)
def test_any_text_gets_a_class_with_its_reasons(models, text, language):
    found = triage(Claim(text=text, language=language), models.spotting)
    assert bool(found.reasons) == (found.category != "none")
    assert all(0 <= span.start <= span.end <= len(text) for span in found.spans)
