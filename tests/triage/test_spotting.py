import pytest

from dubito.triage import spot

# Invented speeches. A plus marks a sentence that is worth checking.
SPEECHES = {
    "en": """
        - Good evening, Dayton!
        - Thank you all so much for coming.
        - It is wonderful to be back among friends.
        + Four years ago, unemployment in this state stood at 9 percent.
        + Today it is below four.
        + We balanced the budget without raising taxes.
        + My opponent voted three times to cut Medicare.
        - Think about that.
        - Is that the leadership you want?
        - I believe in the promise of this great state.
        + Ohio now exports more cars than Michigan.
        - We will build a future that works for everyone.
        - Our children deserve nothing less.
        + Violent crime has fallen every year since 2019.
        + Rents rose by 40 percent, and we must act.
        - That is who we are.
        - You know it, and I know it.
        + Wind power is cheaper than coal.
        - Together, we can finish the job.
        + Our teachers are the lowest paid in the Midwest.
        - This election is about the future.
        - We will hire 500 more nurses.
        - God bless you, and God bless America.
    """,
    "it": """
        - Buonasera a tutti.
        - Grazie per essere qui.
        - È una grande emozione per me.
        + Nel 2023 l'occupazione ha raggiunto il 61,5 per cento.
        + Abbiamo tagliato il cuneo fiscale di sette punti.
        - Ma non ci basta.
        + L'Italia è il secondo Paese manifatturiero d'Europa.
        - Vi sembra giusto?
        - Dobbiamo avere il coraggio di cambiare.
        + Gli sbarchi sono diminuiti del 60 per cento.
        - Costruiremo un Paese più giusto.
        + La sinistra ha votato contro il salario minimo.
        - Io credo in voi.
        - Questa è la nostra sfida.
        + Il nucleare emette meno del solare.
        - Andiamo avanti insieme.
        + Siamo l'unico governo che ha aumentato le pensioni minime.
        - Il futuro ci aspetta.
        - Viva l'Italia!
    """,
}


@pytest.mark.parametrize("language", SPEECHES)
def test_facts_are_picked_from_the_talk_and_ranked_above_it(language, models):
    lines = [line.strip() for line in SPEECHES[language].strip().splitlines()]
    worth = dict(zip(lines, spot(models.spotting, [line[2:] for line in lines], language), strict=True))
    facts, talk = ([worth[line] for line in lines if line[0] == sign] for sign in "+-")
    assert facts.count(None) <= 1
    assert len(talk) - talk.count(None) <= 1


def test_other_languages_are_served_too(models):
    greeting, claim = spot(models.spotting, ["Buenas tardes a todos.", "El paro bajó un 3% en 2020."], "es")
    assert greeting is None and claim > 0.5


@pytest.mark.parametrize(
    "lesser", ["My aunt moved house three times in 2019.", "They then took 12 percent off that one as well."]
)
def test_an_anecdote_or_a_leaning_sentence_ranks_well_below_a_claim(models, lesser):
    whole, other = spot(models.spotting, ["Rents in Ohio rose by 12 percent in 2019.", lesser], "en")
    assert whole > (other or 0) + 0.2


def test_a_claim_that_does_not_stand_alone_ranks_below_one_that_does(models):
    said = "cut the school budget by 12 percent in 2022"
    texts = [f"The mayor {said}.", f"He {said}.", f"which {said}.", "Good evening to you all."]
    whole, leaning, fragment, _ = spot(models.spotting, texts, "en")
    assert whole > leaning > fragment
