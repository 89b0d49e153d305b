import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dubito.decompose import from_texts
from dubito.decompose.details import detail_questions
from dubito.questions.checks import Source, stands_alone, well_formed
from dubito.decompose.implied import implied_questions
from dubito.questions.wording import literal_questions
from dubito.questions.overlap import near_duplicates
from dubito.decompose.references import resolve
from dubito.decompose.rules import RuleDecomposer
from dubito.errors import InputError
from dubito.records import Claim

DAY = dt.date(2019, 3, 2)


def texts(questions):
    return [question.text for question in questions]


def test_each_clause_is_asked_and_points_to_its_words():
    claim = Claim(text='Says Ohio "cut taxes by 5% and added 40,000 jobs." Wages have not risen.')
    questions = literal_questions(claim)
    assert texts(questions) == [
        "Did Ohio cut taxes by 5%?",
        "Did Ohio add 40,000 jobs?",
        "Is it true that wages have not risen?",
    ]
    assert [claim.text[q.span.start : q.span.end] for q in questions[1:]] == [
        "added 40,000 jobs",
        "Wages have not risen",
    ]
    assert (questions[2].statement, questions[2].negation) == ("Wages have not risen.", "Wages have risen.")


@pytest.mark.parametrize(
    "text",
    [
        "The bill bans pistols and shotguns.",
        "If you vote by mail, police will read your ballot and they will keep it.",
        "The mayor said crime is rising and the police are leaving.",
    ],
)
def test_lists_conditions_and_reports_stay_whole(text):
    assert len(literal_questions(Claim(text=text))) == 1


def test_an_aside_about_a_name_is_asked_apart():
    claim = Claim(text="Walmart funds the Vale Foundation, which paid a preacher to lobby senators.")
    assert texts(literal_questions(claim)) == [
        "Does Walmart fund the Vale Foundation?",
        "Did the Vale Foundation pay a preacher to lobby senators?",
    ]


def test_a_quotation_is_one_question_and_comment_is_none():
    claim = Claim(text='Ada Vale said, "We will win. Nothing can stop us." This is a moral outrage.')
    assert texts(literal_questions(claim)) == ["Did Ada Vale say “We will win. Nothing can stop us”?"]


def test_a_plural_noun_is_not_taken_for_the_verb():
    assert texts(literal_questions(Claim(text="Bus journeys in Ohio rose by 4%."))) == [
        "Did bus journeys in Ohio rise by 4%?"
    ]


def test_he_is_the_one_person_named():
    claim = Claim(text="The banks refuse to lend to Tom Reed. He borrows from oligarchs.")
    assert texts(literal_questions(claim))[1] == "Does Tom Reed borrow from oligarchs?"


def test_subordinate_clauses_give_details_unless_they_are_supposed():
    stated = "Ohio built a tram line that carries 900 people daily, while Utah closed its railway."
    assert texts(detail_questions(Claim(text=stated))) == [
        "Did Utah close its railway?",
        "Does the tram line carry 900 people daily?",
    ]
    assert not detail_questions(
        Claim(text="If Ohio builds a tram line that carries 900 people daily, taxes will rise.")
    )


def test_an_effect_is_asked_apart_from_its_cause():
    assert texts(literal_questions(Claim(text="Prices rose because of the tariff."))) == [
        "Did prices rise?",
        "Did prices rise because of the tariff?",
    ]


@pytest.mark.parametrize(
    ("language", "text", "resolved"),
    [
        ("en", "I cut taxes last year", "Ada Vale cut taxes in 2018"),
        ("en", "I have my doubts since last month", "Ada Vale has Ada Vale's doubts since February 2019"),
        ("en", "I don't lie", "Ada Vale doesn't lie"),
        ("en", "World War I ended", "World War I ended"),
        ("en", 'The mayor said "I lied"', 'The mayor said "I lied"'),
        ("it", "Ho tagliato le tasse l'anno scorso", "Ada Vale ha tagliato le tasse nel 2018"),
        ("it", "I prezzi salgono dall'anno scorso", "I prezzi salgono dal 2018"),
    ],
)
def test_speaker_and_date_are_filled_in(language, text, resolved):
    assert resolve(text, Claim(text=text, language=language, speaker="Ada Vale", date=DAY)) == resolved


def test_what_is_not_known_is_not_filled_in():
    text = "I paid more last year"
    assert resolve(text, Claim(text=text, speaker="Facebook posts")) == text


@pytest.mark.parametrize(
    ("language", "text", "question"),
    [
        ("en", "Crime fell by 20% after the new law.", "Was crime already falling before the new law?"),
        ("en", "Under Obama the debt doubled.", "Did the debt rise after adjusting for inflation?"),
        (
            "en",
            "Wages rose thanks to the reform.",
            "Did factors other than the reform contribute to the rise in wages?",
        ),
        ("en", "Texas has more prisoners than Ohio.", "counted per person"),
        ("en", "Exports have grown since 2009.", "starting earlier than 2009"),
        ("en", "Joe Biden will ban gas stoves.", "Does Joe Biden have the power to ban gas stoves?"),
        (
            "en",
            "Joe Biden said the vote was rigged.",
            "Does the full context change the meaning of what Joe Biden said?",
        ),
        ("it", "Grazie al Jobs Act i precari sono calati.", "I precari stavano già calando prima del Jobs Act?"),
        ("it", "Dal 2014 la spesa è aumentata.", "L'aumento della spesa resta tale al netto dell'inflazione?"),
        ("it", "L'Italia ha più poliziotti della Germania.", "in rapporto alla popolazione"),
    ],
)
def test_implied_questions_fit_the_claim(language, text, question):
    assert any(question in asked for asked in texts(implied_questions(Claim(text=text, language=language))))


@pytest.mark.parametrize("text", ["Paris is the capital of France.", "Crime did not fall after the new law."])
def test_there_is_no_filler(text):
    assert len(RuleDecomposer().decompose(Claim(text=text))) == 1


@pytest.mark.parametrize("count", [1, 3, 6])
def test_count_fixes_the_number(count):
    claim = Claim(text="Il governo ha chiuso gli ospedali.", language="it", count=count)
    questions = RuleDecomposer().decompose(claim)
    assert len(set(texts(questions))) == count
    assert questions[0].text == "Il governo ha chiuso gli ospedali?"
    assert RuleDecomposer().warning(claim) is None


def test_a_count_out_of_reach_is_reported():
    assert "not 50" in RuleDecomposer().warning(Claim(text="Rents rose.", count=50))


@pytest.mark.parametrize(
    ("question", "invented"),
    [
        ("Did the US spend five million dollars in 2018?", []),
        ("Did America spend $5 billion?", ["$5 billion"]),
        ("Did America spend $5 million in 2017?", ["2017"]),
        ("Did Obamacare cost $5 million?", ["Obamacare"]),
        ("Did Mexico spend $5 million?", ["Mexico"]),
    ],
)
def test_new_names_and_numbers_are_seen(question, invented):
    assert Source("Under Obama, the United States spent $5 million in 2018.", "en").invented(question) == invented


def test_broken_and_leaning_questions_are_seen():
    assert well_formed("Did rents rise in Ohio?", "en")
    for text in ("Why did rents rise?", "Did rents rise in", "Did the the rents rise?", "Rents in Ohio?"):
        assert not well_formed(text, "en")
    assert not stands_alone("Did this state raise these rates?")


def test_different_numbers_are_no_duplicates():
    assert near_duplicates("Did Ohio cut taxes in 2014?", "Has Ohio cut its taxes in 2014?")
    assert not near_duplicates("Did Ohio cut taxes in 2014?", "Did Ohio cut taxes in 2015?")


def test_own_questions_are_kept_as_typed():
    claim = Claim(text="I cut taxes.", speaker="Ada Vale", date=DAY)
    literal, implied = from_texts(claim, ["Did I cut taxes?", "Was revenue falling last year?"])
    assert (literal.text, literal.kind, literal.statement) == ("Did I cut taxes?", "literal", "Ada Vale cut taxes.")
    assert (implied.kind, implied.statement, implied.span) == ("implied", "Revenue was falling in 2018.", None)
    for text in ("How much was cut?", " "):
        with pytest.raises(InputError):
            from_texts(claim, [text])


WORDS = (
    'I we Ohio taxes rose and , . " because not if il ha è e non 5% {x} \\1 -- pre- ( ) ? under last year #tag'.split()
)


@given(
    st.one_of(st.text(min_size=1, max_size=60), st.lists(st.sampled_from(WORDS), min_size=1).map(" ".join)).filter(
        str.strip
    ),
    st.sampled_from(["en", "it", "fr"]),
)
def test_any_claim_gets_a_question_that_points_into_it(text, language):
    first, *_ = RuleDecomposer().decompose(Claim(text=text, language=language, speaker="A \\1 {b}", date=DAY, count=3))
    assert first.text.endswith("?")
    assert 0 <= first.span.start <= first.span.end <= len(text)
