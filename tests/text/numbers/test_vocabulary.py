import pytest

from dubito.text.numbers.vocabulary import Vocabulary


@pytest.mark.parametrize(
    ("source", "sentence", "language", "new"),
    [
        ("The clinic hired 20 nurses.", "Did its staff grow by 20%?", "en", ["20%"]),
        ("Ci sono 12 mila alunni in meno.", "Gli alunni sono calati del 12%?", "it", ["12%"]),
        ("The rate rose from 5 to 7 percent.", "Was the rate 5%?", "en", []),
        ("Il tasso è del 12 per cento.", "Is the rate 12%?", "en", []),
    ],
)
def test_a_count_is_no_percentage(source, sentence, language, new):
    assert Vocabulary(source, language).new_figures(sentence) == new
