import pytest

from dubito.text.names import names


def keys(text, language):
    return [name.key for name in names(text, language)]


@pytest.mark.parametrize(
    ("english", "italian", "key"),
    [
        ("Italy's debt", "il debito italiano", "italy"),
        ("Italian debt", "il debito dell'Italia", "italy"),
        ("in the U.S. today", "negli Stati Uniti", "united states"),
        ("the US", "gli Usa", "united states"),
        ("German cars", "le auto tedesche", "germany"),
        ("the EU", "l'Unione europea", "european union"),
        ("in milan", "a Milano", "milan"),
        ("WHO said so", "lo dice l'Oms", "world health organization"),
    ],
)
def test_one_key_in_both_languages(english, italian, key):
    assert keys(english, "en") == keys(italian, "it") == [key]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Unemployment in Ohio fell.", "en", ["ohio"]),
        ("Biden raised taxes on Monday.", "en", ["biden"]),
        (
            "Says President Joe Biden met Michael Jordan in West Virginia",
            "en",
            ["joe biden", "michael jordan", "west virginia"],
        ),
        ("Fifty of us ate turkey in March.", "en", []),
        ("NEW TAXES WILL HURT EVERY FAMILY IN TEXAS", "en", ["texas"]),
        ("Di Maio e Forza Italia", "it", ["maio", "forza italia"]),
        ("Conte ha incontrato Luigi Di Maio", "it", ["conte", "luigi maio"]),
        ("Scandalo sulle concessioni. Allarme: Zaia tace", "it", ["zaia"]),
        ("Chi usa il contante è nato ieri", "it", []),
    ],
)
def test_names(text, language, expected):
    assert keys(text, language) == expected


def test_places_are_marked():
    assert [name.place for name in names("Obama visited Kenya", "en")] == [False, True]
