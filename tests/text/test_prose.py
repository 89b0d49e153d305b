import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dubito.text.language import detect
from dubito.text.names import names
from dubito.text.numbers.quantities import quantities
from dubito.text.periods import periods
from dubito.text.sentences import sentences
from dubito.text.social import clean, mask
from dubito.text.words import fold, stems, words

PIECES = "1 20 2019 0 1.5 3,000 9999999 one un a half million mila % $ - / "
PIECES += "' . , in su to e May marzo ago fa years last İ ½ ٣ Di O\n"
TEXTS = st.text() | st.lists(st.sampled_from([*PIECES.split(" "), " ", " ", " ", " "]), max_size=30).map("".join)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Meloni won", "en"),
        ("Di Maio lied", "en"),
        ("Giorgia Meloni met Matteo Salvini in Roma", "en"),
        ("Los Angeles banned cars", "en"),
        ("Trump mente", "it"),
        ("Joe Biden batte Donald Trump", "it"),
        ("I VACCINI CAUSANO AUTISMO", "it"),
        ("Las vacunas causan autismo", "es"),
        ("Le chômage a baissé en France", "fr"),
        ("Die Erde ist flach", "de"),
        ("Вакцины вызывают аутизм", "ru"),
        ("疫苗导致自闭症", "zh"),
        ("😮 123", "en"),
    ],
)
def test_language(text, language):
    assert detect(text) == language


def test_plain_cases_load_no_slow_library():
    code = (
        "import sys; from dubito.text.language import detect; from dubito.text.dates import parse_date;"
        "detect('Renzi batte Salvini'); parse_date('May 5, 2020');"
        "print({'py3langid', 'dateparser'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_sentences_split_quotations_and_lists_but_not_abbreviations():
    text = 'Gov. Scott won 3.5% in the U.S. Senate\nrace. "It doubled. Really." Next:\n- one\n- two'
    assert [text[span.start : span.end] for span in sentences(text, "en")] == [
        "Gov. Scott won 3.5% in the U.S. Senate\nrace.",
        '"It doubled.',
        'Really."',
        "Next:",
        "- one",
        "- two",
    ]


def test_italian_sentences_end_at_short_words_and_not_at_titles():
    parts = ["Vale il 2% del Pil.", "Lo disse l'on. Di Maio un anno fa.", "Vedi l'art. 18 (min. 3:20)."]
    text = " ".join(parts)
    assert [text[span.start : span.end] for span in sentences(text, "it")] == parts


@pytest.mark.parametrize(
    ("post", "prose"),
    [
        ("wow #OhioJobs up!!! 🎉 https://t.co/x — Ann (@ann) May 5, 2020", "wow Ohio Jobs up!"),
        ("RT @ann: vergognaaa, belllissimo?!?", "vergogna, bellissimo?"),
        ("Henry VIII &amp; the AAA paid 1,000,000 to #McCain", "Henry VIII & the AAA paid 1,000,000 to McCain"),
    ],
)
def test_clean(post, prose):
    assert clean(post) == prose


def test_words_and_stems():
    assert words("Perché l’Italia? नमस्ते 中国") == ["perche", "l", "italia", "नमस्ते", "中", "国"]
    assert stems("The schools are closing", "en") == stems("a school closed", "en") == ["school", "close"]
    assert stems("i pensionati", "it") == stems("una pensionata", "it")


@given(TEXTS, st.sampled_from(["en", "it", "zh"]))
def test_positions_hold_on_any_text(text, language):
    assert len(fold(text)) == len(mask(text)) == len(text)
    for found in [*quantities(text, language), *periods(text, language), *names(text, language)]:
        assert found.text == text[found.start : found.end] != ""
    assert "".join("".join(text[s.start : s.end] for s in sentences(text, language)).split()) == "".join(text.split())
