import pytest

from dubito.decompose import from_texts
from dubito.evidence import Reader
from dubito.records import Claim, Paragraph
from dubito.settings.evidence import EvidenceSettings
from dubito.verdict import weigh

CLAIM = Claim(text="The council closed the library.")
TEXTS = [
    "Tomatoes grow best in full sun.",
    "A viral post claims that the council closed the library.",
    "Records show that the council did not close the library.",
    "The library has a reading room for children.",
]


def read(models, texts, claim=CLAIM, method="default", top_k=3):
    paragraphs = [Paragraph(source="input", paragraph=at, text=text) for at, text in enumerate(texts)]
    questions = weigh(claim, from_texts(claim, ["Did the council close the library?"]), models)
    return Reader(models, EvidenceSettings(), method).read(claim, questions, paragraphs, top_k)


def test_the_refutation_outranks_the_rumour_wherever_it_stands(models):
    forwards, backwards = read(models, TEXTS)[1], read(models, TEXTS[::-1])[1]
    assert [quote.text for quote in forwards] == [quote.text for quote in backwards]
    assert (forwards[0].paragraph, backwards[0].paragraph, forwards[0].stance) == (2, 1, "refutes")
    assert len(forwards) == 3 and not {"supports"} & {quote.stance for quote in forwards}
    assert TEXTS[0] not in [quote.text for quote in forwards]


def test_the_deciding_paragraph_leads_and_other_documents_stay_out(models):
    texts = {"report.md": ["# Annual report", "The council closed the library in May."], "trees.md": TEXTS[:1]}
    paragraphs = [
        Paragraph(source=name, paragraph=at, text=text) for name in texts for at, text in enumerate(texts[name])
    ]
    questions = weigh(CLAIM, from_texts(CLAIM, ["Did the council close the library?"]), models)
    _, ranked = Reader(models, EvidenceSettings()).read(CLAIM, questions, paragraphs)
    assert [(quote.source, quote.paragraph, quote.stance) for quote in ranked] == [("report.md", 1, "supports")]


def test_in_a_plain_source_the_nearest_paragraph_leads(models):
    texts = ["The library opened in 1950.", "The library lent 40,000 books in 2020.", "The council has nine members."]
    paragraphs = [Paragraph(source="input", paragraph=at, text=text) for at, text in enumerate(texts)]
    _, ranked = Reader(models, EvidenceSettings()).read(Claim(text="The library lent many books."), [], paragraphs)
    assert ranked[0].paragraph == 1


def test_the_results_stance_is_towards_the_claim(models):
    (question,), ranked = read(models, TEXTS, Claim(text="The council did not close the library."))
    assert (question.evidence[0].stance, ranked[0].stance) == ("refutes", "supports")


def test_the_papers_score_is_the_highest_entailment(models):
    (question,), ranked = read(models, TEXTS, method="paper", top_k=4)
    assert sorted(quote.paragraph for quote in ranked) == [0, 1, 2, 3]
    for quote in ranked:
        chances = models.entailer.entail([(quote.text, question.statement), (quote.text, question.negation)])[:, 0]
        assert quote.score == pytest.approx(chances.max(), abs=1e-4)
        assert quote.stance == ("supports", "refutes")[chances.argmax()]
    assert [quote.score for quote in ranked] == sorted((quote.score for quote in ranked), reverse=True)


def test_context_leaves_the_rumour_out(models):
    paragraphs = [Paragraph(source="input", paragraph=at, text=text) for at, text in enumerate(TEXTS)]
    assert Reader(models, EvidenceSettings()).context(CLAIM, paragraphs, 2) == TEXTS[2:]
