"""What code makes of the language model's picks."""

import json

import pytest

from dubito.models.language import Replied

JOBS = "Orvik\nYear,Unemployment rate (%)\n2012,9.0\n2013,8.2\n2019,4.0\n"
RENTS = "Rent by town\nTown,2020\nBrill,500\nOrvik,730\nAshby,610\nTotal,1840\n"
LEVEL = {"operation": "level"}


def series(counts, number=1, match="same"):
    return {"counts": counts, "series": str(number), "match": match}


def way(points):
    return {"word": "a word", "means": "its meaning", "way": points}


class Hesitant:
    """A model that has these chances for its pick and its match, and says this of the column when it is asked."""

    def __init__(self, nearest, same, column):
        self.chances = {"series": {"1": nearest}, "match": {"same": same}, "is": {"same": column}}

    def ask(self, *_):
        return Replied(series("joblessness"), self.chances | {"operation": {"level": 1.0, "change": 0.0}})


@pytest.mark.parametrize(
    ("nearest", "same", "column", "answer"),
    [(1, 0.5, 1, "yes"), (1, 0.5, 0.6, "unknown"), (1, 0.2, 1, "unknown"), (0.8, 0.5, 1, "unknown")],
)
def test_a_doubtful_match_stands_if_the_column_alone_is_what_is_wanted(ask, nearest, same, column, answer):
    table = "Orvik\nYear,Out of work (%),Idle (%)\n2019,4.0,4.0\n"
    found = ask("Joblessness in Orvik was 4% in 2019.", model=Hesitant(nearest, same, column), a_csv=table)
    assert found.answer == answer


@pytest.mark.parametrize(("columns", "answer"), [(3, "yes"), (12, "unknown")])
def test_a_pick_among_only_some_headings_needs_a_likeness_to_what_is_counted(ask, saying, columns, answer):
    table = f"Orvik\nYear,{','.join('zq' + x for x in 'abcdefghijkl'[:columns])}\n2019{',500' * columns}\n"
    assert ask("Orvik had 500 sheep in 2019.", model=saying(series("sheep"), LEVEL), a_csv=table).answer == answer


def test_the_people_of_a_claim_about_the_titles_subject_are_not_the_population(ask):
    table = "Drownings in 2019\nTown,Population,Total\nBrill,900,2\nOrvik,700,5\n"
    assert ask("More than 500 people drowned in Brill in 2019.", a_csv=table).answer == "unknown"


def test_a_table_with_the_claims_own_words_needs_no_model(scripted, stocked, chat):
    assert stocked(scripted(500), "sheep.csv").check("Italy had 1,331 sheep in 2018.").verdict.label == "true"
    assert chat.seen == []


def test_the_model_picks_series_and_operation_and_sees_no_figure_at_issue(ask, saying, chat):
    found = ask("Joblessness in Orvik was 7.4% in 2013.", model=saying(series("joblessness"), LEVEL), a_csv=JOBS)
    assert (found.answer, found.confidence) == ("no", 0.85)
    assert not any(figure in json.dumps(chat.seen[0][2]["messages"][-1]) for figure in ("7.4", "8.2"))


@pytest.mark.parametrize(
    ("claim", "reply", "answer"),
    [
        ("Inflation in Orvik was 4% in 2019.", series("inflation", match="other"), "unknown"),
        ("Rural unemployment in Orvik was 4% in 2019.", series("unemployment", match="part"), "unknown"),
        ("Joblessness in Orvik was 4% in 2019.", series("unemployment rate", match="part"), "yes"),
    ],
)
def test_its_name_for_what_is_counted_is_compared_by_code(ask, saying, claim, reply, answer):
    assert ask(claim, model=saying(reply, LEVEL), a_csv=JOBS).answer == answer


@pytest.mark.parametrize(
    ("operation", "figure", "answer"),
    [("sum", "1,100", "yes"), ("mean", "550", "yes"), ("mean", "1,100", "unknown"), ("other", "1,100", "unknown")],
)
def test_the_model_picks_the_operation_where_the_words_leave_it_open(ask, saying, chat, operation, figure, answer):
    model, sheep = saying({"operation": operation}), "Sheep\nCountry,2015,2016\nSpain,500,600\n"
    assert ask(f"From 2015 to 2016 Spain had {figure} sheep.", model=model, a_csv=sheep).answer == answer
    assert chat.seen[0][2]["messages"][-1]["content"].endswith("Operations: mean, sum, other")


def test_a_figure_of_speech_is_not_computed_as_an_operation(ask, saying):
    claim = "On top of that, rent in Brill was 500 in 2020."
    misled = saying({"operation": "rank"})
    assert [ask(claim, model=model, a_csv=RENTS).answer for model in (None, misled)] == ["unknown", "unknown"]
    assert ask("Brill had the highest rent in 2020.", a_csv=RENTS).answer == "no"


@pytest.mark.parametrize(
    ("claim", "operation", "points", "answer"),
    [
        ("In 2020 rent was dearer in Orvik than in Brill.", "comparison", "up", "yes"),
        ("In 2020 rent was dearer in Orvik than in Brill.", "comparison", "neither", "unknown"),
        ("In 2020 Orvik was the town with the cheapest rent.", "rank", "down", "no"),
        ("In 2020 Orvik was the town with the cheapest rent.", "other", "down", "unknown"),
    ],
)
def test_a_direction_that_only_the_model_can_read(ask, saying, claim, operation, points, answer):
    model = saying(series("rent"), {"operation": operation}, way(points))
    assert ask(claim, model=model, a_csv=RENTS).answer == answer


def test_the_model_may_read_a_figure_as_the_size_of_a_change(ask, saying):
    model = saying(series("rent"), {"operation": "change"}, way("up"))
    found = ask(
        "Rent in Brill ballooned 25% in 2020.", model=model, a_csv="Town,Year,Rent\nBrill,2019,400\nBrill,2020,500"
    )
    assert (found.answer, found.working.operation) == ("yes", "change")


@pytest.mark.parametrize(
    ("claim", "answer"),
    [
        ("The Treasury bill rate was 5.5% in 2019.", "yes"),
        ("The Treasury bill rate was 3% in 2019.", "no"),
        ("The Treasury bill rate was 5.5% in Latvia in 2019.", "unknown"),
        ("Unemployment was 4.5% in 2019.", "no"),
        # The column states no unit, and never comes near this figure.
        ("Unemployment was 40% in 2019.", "unknown"),
    ],
)
def test_abbreviated_headings_with_no_unit(ask, saying, claim, answer):
    table = "year,tbilrate,unemp\n2018,2.5,4.1\n2019,5.5,6.3\n"
    assert ask(claim, model=saying(series("a rate"), LEVEL), a_csv=table).answer == answer


@pytest.mark.parametrize(("picked", "answer"), [(1, "unknown"), (2, "yes")])
def test_a_column_that_only_shares_a_word_does_not_refute_what_another_upholds(ask, saying, chat, picked, answer):
    table = "town,year,school_meals,pupils\nBrill,2019,88000,410\nBrill,2020,91000,430\n"
    found = ask("Brill had 430 school students in 2020.", model=saying(series("students", picked), LEVEL), a_csv=table)
    assert "[2] Brill, pupils" in chat.seen[0][2]["messages"][-1]["content"]
    assert found.answer == answer


def test_a_table_that_ends_too_early_gives_way_to_one_in_other_words(ask, saying):
    files = {"old_csv": "Orvik\nYear,Pupils\n2011,5\n2012,6\n", "new_csv": "Orvik\nYear,Students\n2019,8\n2020,9\n"}
    assert ask("Orvik had 9 pupils in 2020.", model=saying(series("students"), LEVEL), **files).answer == "yes"


@pytest.mark.parametrize(
    ("note", "changes", "claim", "answer"),
    [
        ("Collected by the letting agents' guild.", "nothing", "Rent in Brill was 500 in 2020.", "yes"),
        ("Collected by the letting agents' guild.", "coverage", "Rent in Brill was 500 in 2020.", "unknown"),
        ("Figures are in guilders.", "scale", "Rent in Brill was 500 in 2020.", "unknown"),
        ("Figures are in guilders.", "scale", "Rent in Brill rose from 2019 to 2020.", "yes"),
        # The model is wrong about these, and is overruled.
        ("Figures exclude flats.", "nothing", "Rent in Brill was 500 in 2020.", "unknown"),
        ("A figure stands for 12 payments.", "nothing", "Rent in Brill was 500 in 2020.", "unknown"),
        ("Flats were added in 2020.", "nothing", "Rent in Brill rose from 2019 to 2020.", "unknown"),
    ],
)
def test_the_model_reads_the_notes_that_code_cannot(ask, saying, note, changes, claim, answer):
    table = f"Rent by town\nTown,2019,2020\nBrill,450,500\nOrvik,700,730\n\n{note}\n"
    found = ask(claim, model=saying({"changes": changes}), a_csv=table)
    assert found.answer == answer
    assert note.rstrip(".") in (found.working.reading if answer == "yes" else found.note)
    assert ask(claim, a_csv=table).answer == "unknown"


@pytest.mark.parametrize(
    ("table", "claim", "reply"),
    [
        ("Change in jobs\nTown,2022,2023\nBrill,900,400\n", "Jobs in Brill fell in 2023.", series("jobs")),
        (
            "Fertility\nCountry,Births per woman 2020\nItaly,1.4\nSpain,1.2\n",
            "Italy had more births than Spain in 2020.",
            series("births"),
        ),
        (
            "Brill\nPeriod,Thefts\nYear ending March 2023,36\n",
            "Brill had 36 thefts in March 2023.",
            {"changes": "nothing"},
        ),
    ],
)
def test_the_model_cannot_make_a_change_a_rate_or_a_year_into_what_is_claimed(ask, saying, table, claim, reply):
    assert ask(claim, model=saying(reply), a_csv=table).answer == "unknown"


@pytest.mark.parametrize(("figures", "answer"), [("fit", "yes"), ("part", "unknown"), ("other", "unknown")])
def test_the_model_may_waive_words_of_a_heading_that_the_claim_lacks(ask, saying, figures, answer):
    table, claim = "Rent (£ per room)\nTown,2019,2020\nBrill,450,500\n", "Rent in Brill rose in 2020."
    assert ask(claim, model=saying({"figures": figures}), a_csv=table).answer == answer
    assert "per room" in ask(claim, a_csv=table).note


@pytest.mark.parametrize(("column", "answer"), [("same", "no"), ("other", "unknown")])
def test_money_is_refuted_only_by_a_column_that_holds_money(ask, saying, column, answer):
    model = saying(series("rent"), {"holds": "rent", "is": column}, LEVEL)
    assert ask("Tenants paid a rent of £900 in Brill in 2020.", model=model, a_csv=RENTS).answer == answer
