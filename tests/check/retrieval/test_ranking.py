import pytest

from dubito import Checker
from dubito.check.retrieval import Dossier
from dubito.records import Claim, Paragraph
from dubito.settings import load_settings
from dubito.settings.evidence import EvidenceSettings

CLAIM = Claim(text="The council closed the library.")
TEXTS = [
    "Tomatoes grow best in full sun.",
    "A viral post claims that the council closed the library.",
    "Records show that the council did not close the library.",
    "The library has a reading room for children.",
]


def read(models, texts, claim=CLAIM, method="default", top_k=3):
    checker = Checker(models=models, method=method, top_k=top_k)
    result = checker.check(claim.text, evidence=texts, questions=["Did the council close the library?"])
    return result.questions, result.evidence


def dossier(models, texts, claim=CLAIM):
    paragraphs = [Paragraph(source="input", paragraph=at, text=text) for at, text in enumerate(texts)]
    return Dossier(claim, paragraphs, models, EvidenceSettings())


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
    checker = Checker(models=models)
    checker.documents = paragraphs
    ranked = checker.check(CLAIM.text).evidence
    assert [(quote.source, quote.paragraph, quote.stance) for quote in ranked] == [("report.md", 1, "supports")]


def test_in_a_plain_source_the_nearest_paragraph_leads(models):
    texts = ["The library opened in 1950.", "The library lent 40,000 books in 2020.", "The council has nine members."]
    assert dossier(models, texts, Claim(text="The library lent many books.")).quotes(3)[0].paragraph == 1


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


def test_a_short_source_is_read_whole_and_a_long_one_around_its_best_sentence(models):
    assert [passage.text for passage in dossier(models, TEXTS).brief] == TEXTS
    filler = [f"Bed {n} of the flower show holds roses, tulips and a good deal of lavender." for n in range(80)]
    point = ["The council closed the library on Monday.", "The decision was reversed a day later."]
    brief = [passage.text for passage in dossier(models, [*filler[:20], *point, *filler[20:]]).brief]
    assert set(point) <= set(brief)
    assert sum(map(len, brief)) <= 4 * models.brief_tokens


def test_excluded_sources_do_not_use_up_the_librarys_places(models, tmp_path):
    settings = load_settings(evidence={"excluded": ["rumours.example"]})
    with Checker(tmp_path / "a.db", models=models, settings=settings) as checker:
        held = {
            "https://rumours.example/": [f"The council closed the library, number {n}." for n in range(60)],
            "https://town.example/": ["Councillors have shut the town's lending library."],
        }
        for source, texts in held.items():
            found = [Paragraph(source=source, paragraph=at, text=text) for at, text in enumerate(texts)]
            checker.store.library.add(source, "", lambda found=found: found)
        assert [quote.source for quote in checker.check(CLAIM.text).evidence] == ["https://town.example/"]


def test_in_a_plain_source_each_part_of_the_claim_gets_a_paragraph(models):
    texts = [
        "The Aster pool opened in June 2021.",
        "The new Aster pool opened to swimmers in June 2021.",
        "Its architect was Ines Ward.",
        "Tomatoes grow best in full sun.",
    ]
    claim = Claim(text="The Aster pool opened in June 2021, to a plan by the architect Ines Ward.")
    assert 2 in [quote.paragraph for quote in dossier(models, texts, claim).quotes(2)]


def test_the_brief_has_no_fragment_and_no_copy(models):
    texts = ["ROME (AP) The council closed the library. (File)", "The council closed the library.", "Was it sold? No."]
    assert [passage.text for passage in dossier(models, texts).brief] == [texts[0].removesuffix(" (File)"), texts[2]]


def test_a_paragraph_on_something_else_is_not_listed_to_fill_the_room(models):
    assert {quote.text for quote in dossier(models, TEXTS).quotes(10)} == set(TEXTS[1:])
