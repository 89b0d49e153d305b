import pytest
from hypothesis import given
from hypothesis import strategies as st

from dubito.text.statements import negate, to_question, to_statement

ENGLISH = """
Did any state raise taxes? | Some state raised taxes. | No state raised taxes.
Has anyone been charged? | Someone has been charged. | No one has been charged.
Is there any evidence of fraud? | There is some evidence of fraud. | There is no evidence of fraud.
Does Texas spend more than any state? | Texas spends more than any state. | Texas does not spend more than any state.
Has Biden ever voted for it? | Biden has voted for it. | Biden has never voted for it.
Did Trump ever say that? | Trump said that. | Trump never said that.
Is this the highest rate ever? | This is the highest rate ever. | This is not the highest rate ever.
Must voters show an ID? | Voters must show an ID. | Voters need not show an ID.
Can cities ban guns? | Cities can ban guns. | Cities cannot ban guns.
Didn't the governor sign it? | The governor signed it. | The governor did not sign it.
Did the governor not sign it? | The governor did not sign it. | The governor signed it.
Has the senator never voted? | The senator has never voted. | The senator has voted.
Is nobody responsible? | Nobody is responsible. | Somebody is responsible.
Is it true that the mayor did not attend? | The mayor did not attend. | The mayor attended.
Are masks still required? | Masks are still required. | Masks are no longer required.
Did all states agree? | All states agreed. | Not all states agreed.
Do 6% of voters agree? | 6% of voters agree. | It is not true that 6% of voters agree.
In 2014, did Ohio cut taxes? | In 2014, Ohio cut taxes. | In 2014, Ohio did not cut taxes.
Did Ohio cut taxes and add jobs? | Ohio did cut taxes and add jobs. | Ohio did not cut taxes and add jobs.
Unemployment fell, right? | Unemployment fell. | Unemployment did not fall.
"""
ITALIAN = """
Salvini ha mai votato a favore? | Salvini ha votato a favore. | Salvini non ha mai votato a favore.
Qualcuno è stato condannato? | Qualcuno è stato condannato. | Nessuno è stato condannato.
Nessuno è stato condannato? | Nessuno è stato condannato. | Qualcuno è stato condannato.
Il governo non ha tagliato la sanità? | Il governo non ha tagliato la sanità. | Il governo ha tagliato la sanità.
Non è vero che le tasse sono salite? | Le tasse sono salite. | Le tasse non sono salite.
E' vero che l'Italia spende di più? | L'Italia spende di più. | L'Italia non spende di più.
Esiste alcuna prova? | Esiste qualche prova. | Non esiste alcuna prova.
Il governo può chiudere i porti? | Il governo può chiudere i porti. | Il governo non può chiudere i porti.
Gli elettori devono firmare? | Gli elettori devono firmare. | Non è vero che gli elettori devono firmare.
La legge vieta i contanti? | La legge vieta i contanti. | La legge non vieta i contanti.
Ma il debito sale? | Il debito sale. | Il debito non sale.
Sbarchi in calo? | Sbarchi in calo. | Non è corretto dire «Sbarchi in calo».
Si vota a giugno? | Si vota a giugno. | Non si vota a giugno.
Il decreto è ancora in vigore? | Il decreto è ancora in vigore. | Il decreto non è più in vigore.
Chi vota per posta riceve soldi? | Chi vota per posta riceve soldi. | Chi vota per posta non riceve soldi.
Il 40% dei giovani lavora? | Il 40% dei giovani lavora. | Non è vero che il 40% dei giovani lavora.
"""


@pytest.mark.parametrize(
    ("language", "line"),
    [(language, line) for language, text in (("en", ENGLISH), ("it", ITALIAN)) for line in text.strip().split("\n")],
)
def test_a_yes_and_a_no_are_spelt_out(language, line):
    question, *expected = line.split(" | ")
    assert list(to_statement(question, language)) == expected


@pytest.mark.parametrize(
    ("auxiliary", "subject", "rest"),
    [
        ("has", "the number of people who lost their insurance because of the law", "doubled"),
        ("is", "the share of workers who earn the minimum wage", "higher than in 2010"),
        ("were", "the guns used in the attack", "bought legally"),
        ("will", "the state budget", "increase school funding"),
        ("are", "illegal border crossings", "at a 40-year low"),
        ("was", "the intent of the mandate", "to keep rates low"),
        ("is", "the flow of guns per capita", "the best measure"),
    ],
)
def test_a_long_subject_stays_whole(auxiliary, subject, rest):
    statement, negation = to_statement(f"{auxiliary.title()} {subject} {rest}?", "en")
    assert statement.lower() == f"{subject} {auxiliary} {rest}."
    assert negation.lower() == f"{subject} {auxiliary} not {rest}."


@pytest.mark.parametrize(
    ("statement", "language", "question"),
    [
        ("Unemployment fell by 20% after the law.", "en", "Did unemployment fall by 20% after the law?"),
        ("Under Obama, the debt doubled.", "en", "Under Obama, did the debt double?"),
        ("Under Obama the debt doubled.", "en", "Is it true that under Obama the debt doubled?"),
        ("Trump has two jobs.", "en", "Does Trump have two jobs?"),
        ("The mayor did not attend.", "en", "Is it true that the mayor did not attend?"),
        ("The firms the city hired cut wages.", "en", "Is it true that the firms the city hired cut wages?"),
        ("A union bankrolled the party.", "en", "Is it true that a union bankrolled the party?"),
        ("Il debito è raddoppiato.", "it", "Il debito è raddoppiato?"),
        ("La Lega non ha votato.", "it", "È vero che la Lega non ha votato?"),
        ("El paro ha bajado.", "es", "¿El paro ha bajado?"),
    ],
)
def test_the_yes_to_a_question_is_its_statement(statement, language, question):
    assert to_question(statement, language) == question
    assert to_statement(question, language)[0].replace(",", "") == statement.replace(",", "")


def test_a_cause_is_denied_with_its_clause():
    assert negate("Thanks to the law, crime fell.", "en") == "It is not true that thanks to the law, crime fell."
    assert negate("Grazie alla legge i reati sono calati.", "it").startswith("Non è vero che grazie")


WORDS = [
    *("is", "did", "has", "not", "no", "any", "ever", "that", "who", "there", "in", "the", "a", "and", "it's", "can't"),
    *("non", "è", "ha", "che", "mai", "l'", "se", "ne", ",", "(", ")", "-", "?", "5%", "US"),
]


@given(st.one_of(st.text(max_size=40), st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)))
def test_any_text_gives_two_different_statements(text):
    for language in ("en", "it", "de"):
        statement, negation = to_statement(text, language)
        assert statement != negation
        assert to_question(text, language).endswith("?")
