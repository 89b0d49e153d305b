from dubito.lab.teaching.families import Lesson
from dubito.lab.teaching.labelled import paragraphs
from dubito.lab.teaching.lookalikes import lookalikes
from dubito.records import Claim


def lesson(claim, evidence):
    return Lesson(Claim(text=claim, language="en"), paragraphs([evidence]), "supported", "web", claim, (0,))


def test_a_claim_gets_the_nearest_evidence_that_is_not_its_own():
    own = lesson("Orvik opened a ferry line.", "Orvik opened its ferry line in May.")
    others = [lesson("Rents fell.", "Rents fell by 5%."), lesson("Brill has no boat.", "Brill closed its ferry line.")]
    [made] = lookalikes([own], others, 5)
    assert [each.text for each in made.paragraphs] == ["Brill closed its ferry line.", "Rents fell by 5%."]
    assert (made.claim, made.conclusion, made.deciding) == (own.claim, "not-enough-evidence", ())
