import datetime as dt
from pathlib import Path

import pytest

from dubito import Checker
from dubito.lab.evaluation.matching.benchmark import pair_figures
from dubito.lab.training.lines import read_lines
from dubito.lab.training.pairs import Pair
from dubito.records import Entry, Label
from dubito.settings import load_settings

VACCINE = "The measles vaccine causes autism."
JOBLESS = "Unemployment in Ohio is at 5 percent."


@pytest.fixture
def desk(tmp_path, models):
    def make(*entries, method="default", **match):
        checker = Checker(tmp_path / "a.db", method=method, models=models, settings=load_settings(match=match))
        checker.store.archive.add(entries)
        return checker

    return make


def entry(claim, label, **fields):
    return Entry(claim=claim, rating=label, label=label, **fields)


@pytest.mark.parametrize("name", ["near_misses", "held_out"])
def test_ratings_are_lent_to_same_claims_and_hardly_any_others(desk, name):
    figures = pair_figures(read_lines(Path(__file__).with_name(f"{name}.jsonl"), Pair), desk())
    # The small models alone lend only where entailment holds both ways.
    assert figures["same_lent"] >= 0.6 * figures["same"], figures["mistakes"]
    assert figures["others_lent"] <= 0.05 * figures["others"], figures["mistakes"]


def test_the_difference_is_named_and_located(desk):
    claim = "Exports fell by 4% in 2021."
    result = desk(entry("Exports fell by 18% in 2021.", "true")).match(claim)
    (difference,) = result.matches[0].differences
    assert (result.matches[0].relation, difference.text) == ("related", "18% there, 4% here")
    assert claim[difference.here.start : difference.here.end] == "4%"
    assert result.verdict.label is None
    assert "18% there, 4% here" in result.verdict.reason


@pytest.mark.parametrize(
    ("checked", "rating", "claim", "label"),
    [
        (VACCINE, "false", "No, the measles vaccine does not cause autism.", "true"),
        (VACCINE, "false", "Non è vero che il vaccino contro il morbillo causa l'autismo.", "true"),
        (VACCINE, "half-true", "The measles vaccine does not cause autism.", None),
        ("Exports fell 18% in 2021.", "true", "Exports rose 18% in 2021.", "false"),
        ("Exports fell 18% in 2021.", "false", "Exports rose 18% in 2021.", None),
    ],
)
def test_an_opposite_gives_a_verdict_only_where_logic_does(desk, checked, rating, claim, label):
    result = desk(entry(checked, rating)).match(claim)
    assert result.matches[0].relation == "opposite"
    assert result.verdict.label == label


@pytest.mark.parametrize("rating", ["true", "false", "half-true"])
@pytest.mark.parametrize(
    "claim",
    [
        "The mayor of Leeds built ten schools.",
        "The mayor of Leeds built ten schools and closed the city's only hospital. She did it to punish the nurses.",
        "The mayor of Leeds built ten schools and did not close the city's only hospital.",
    ],
)
def test_the_small_models_lend_only_what_each_text_entails_of_the_other(desk, rating, claim):
    checker = desk(entry("The mayor of Leeds built ten schools and closed the city's only hospital.", rating))
    assert checker.match(claim).verdict.label is None


def test_checks_that_disagree_are_shown_and_stop_the_verdict(desk):
    checker = desk(entry(VACCINE, "false", id="a", publisher="A"), entry(VACCINE, "true", id="b", publisher="B"))
    result = checker.match(VACCINE)
    assert [match.relation for match in result.matches] == ["same", "same"]
    assert result.verdict.label is None
    assert "disagree" in result.verdict.reason
    checker.top_k = 1
    assert checker.check(VACCINE, evidence=[VACCINE]).verdict.label is None


def test_many_checks_that_agree_still_lend(desk):
    checker = desk(*(entry(VACCINE, "false" if n else "pants-on-fire", id=str(n)) for n in range(8)))
    assert checker.match(VACCINE).verdict.label in (Label.FALSE, Label.PANTS_ON_FIRE)


def test_an_old_check_of_a_changing_figure_is_not_lent(desk):
    checker = desk(entry(JOBLESS, "true", review_date=dt.date(2015, 6, 1)))
    assert checker.match(JOBLESS, date="2015-12-01").verdict.label is Label.TRUE
    assert checker.match(JOBLESS).verdict.label is None
    assert "4 years" in checker.match(JOBLESS, date="2019-12-01").verdict.reason
    assert desk(stale_after_days=2000).match(JOBLESS, date="2019-12-01").verdict.label is Label.TRUE


def test_an_old_check_of_a_lasting_fact_is_lent(desk):
    assert desk(entry(VACCINE, "false", review_date=dt.date(2005, 1, 1))).match(VACCINE).verdict.label is Label.FALSE


def test_a_missing_date_is_mentioned(desk):
    verdict = desk(entry(JOBLESS, "true")).match(JOBLESS).verdict
    assert verdict.label is Label.TRUE
    assert "no date" in verdict.reason


@pytest.mark.parametrize(
    "claim", ["No, the European Union has not banned wood stoves.", "The EU has banned wood stoves."]
)
def test_a_debunking_headline_never_lends_its_rating(desk, claim):
    assert desk(entry("No, the European Union has not banned wood stoves.", "false")).match(claim).verdict.label is None


def test_a_rating_off_the_scale_lends_nothing(desk):
    result = desk(Entry(claim=VACCINE, rating="Satire")).match(VACCINE)
    assert (result.matches[0].rating, result.verdict.label) == ("Satire", None)
    assert "Satire" in result.verdict.reason


def test_words_about_oneself_belong_to_their_speaker(desk):
    claim = "I voted against the farm bill in 2018."
    checker = desk(entry(claim, "true", speaker="the governor"))
    assert checker.match(claim, speaker="Governor").verdict.label is Label.TRUE
    assert checker.match(claim, speaker="the mayor").verdict.label is None


def test_a_claim_is_found_in_a_long_post(desk):
    chatter = "We drove to the coast on Sunday and the children loved it. Lunch was late and nobody minded much. " * 8
    checker = desk(entry(VACCINE, "false"), entry("The coast road is closed on Sundays.", "true"))
    assert checker.match(f"{chatter}{VACCINE} {chatter}").verdict.label is Label.FALSE
    assert checker.match(f"{chatter}{VACCINE} That is a hoax. {chatter}").verdict.label is not Label.FALSE


def test_titles_are_searched(desk):
    others = [entry(f"The {thing} was sold in 2020.", "true") for thing in ("port", "farm", "tower")]
    checker = desk(
        *others, entry("A video shows what it claims to show.", "false", id="x", title="Shark on a motorway?")
    )
    assert checker.match("There was a shark swimming on the motorway").matches[0].id == "x"


def test_the_paper_lends_by_cosine_alone(desk):
    checker = desk(entry("Exports fell by 18% in 2021.", "mostly-true"), method="paper")
    assert checker.match("Exports fell by 4% in 2009.").verdict.label is Label.TRUE
    assert checker.match("Cats sleep all day.").verdict.label is None


@pytest.mark.parametrize(
    "claim", ["?", "😀", "#", "https://example.org/a", "No,", "日本の人口は減少した。", "a " * 9000]
)
def test_odd_texts_get_an_abstention(desk, claim):
    assert desk(entry(VACCINE, "false")).match(claim).verdict.label is None


@pytest.mark.parametrize(
    ("checked", "label", "claim", "told"),
    [
        ("The council closed the library.", "true", "The council closed the library to punish the ward.", "to punish"),
        ("The mayor cancelled the fair.", "false", "The mayor cancelled the fair out of spite.", "out of spite"),
        ("Bus travel is free for pensioners.", "true", "Bus travel is free.", "for pensioners"),
        ("Il parcheggio è gratuito per i residenti.", "false", "Il parcheggio è gratuito.", "per i residenti"),
        ("It's a hoax", "false", "It's a hoax!", "no claim"),
        (VACCINE, "false", f"Parking fees rose by 20% in Leeds and {VACCINE.lower()}", "only one part"),
    ],
)
def test_no_rating_is_lent_and_the_reason_says_what_differs(desk, checked, label, claim, told):
    verdict = desk(entry(checked, label)).match(claim).verdict
    assert verdict.label is None and told in verdict.reason


@pytest.mark.parametrize(
    ("claim", "label", "stale"),
    [
        ("The council is paying every refugee £500 a week.", "false", False),
        ("The new hospital cost £320 million.", "true", False),
        ("Joan Pell is the mayor of Dunwick.", "true", True),
        ("Ohio has the highest taxes.", "true", True),
        (JOBLESS, "false", True),
    ],
)
def test_only_what_changes_goes_stale(desk, claim, label, stale):
    verdict = desk(entry(claim, label, review_date=dt.date(2019, 1, 1))).match(claim).verdict
    assert verdict.label == (None if stale else label)


def test_two_claims_that_were_both_checked_share_their_rating(desk):
    other = "Phone masts spread the flu virus."
    result = desk(entry(VACCINE, "false"), entry(other, "false")).match(f"{VACCINE[:-1]} and {other.lower()}")
    assert result.verdict.label == "false"
