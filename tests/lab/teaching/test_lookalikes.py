from dubito.lab.teaching.families import Lesson
from dubito.lab.teaching.labelled import paragraphs
from dubito.lab.teaching.lookalikes import lookalikes
from dubito.records import Claim


def lesson(claim, evidence):
    return Lesson(Claim(text=claim, language="en"), paragraphs([evidence]), "supported", "web", claim, (0,))


def test_a_claim_gets_the_nearest_evidence_that_is_not_its_own():
    own = lesson("Orvik opened a ferry line.", "Orvik opened its ferry line in May.")
    others = [lesson("Rents fell.", "Rents fell by 5%."), lesson("Brill has no boat.", "Brill closed its ferry line.")]
    made, _ = lookalikes([own], others, 5)
    assert [each.text for each in made.paragraphs] == ["Brill closed its ferry line.", "Rents fell by 5%."]
    assert (made.claim, made.conclusion, made.deciding) == (own.claim, "not-enough-evidence", ())


def test_its_own_page_among_them_keeps_its_finding_and_its_deciding_paragraph():
    own = lesson("Orvik opened a ferry line.", "Orvik opened its ferry line in May.")
    _, made = lookalikes([own], [lesson("Brill has no boat.", "Brill closed its ferry line.")], 5)
    assert made.conclusion == "supported" and len({each.source for each in made.paragraphs}) == 2
    assert [each.text for each in made.paragraphs if each.paragraph in made.deciding] == [own.paragraphs[0].text]
