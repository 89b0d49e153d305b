import datetime as dt
import subprocess
import sys
from itertools import combinations

import pytest

from dubito.decompose import build_decomposer
from dubito.questions.checks import Source, well_formed
from dubito.questions.overlap import near_duplicates
from dubito.decompose.references import known_text
from dubito.errors import InputError
from dubito.models.adapter import SHIPPED, WEIGHTS
from dubito.records import Claim
from dubito.settings import load_settings

COMPLEX = Claim(
    text="Last year I cut taxes 75 times, and unemployment in Florida has fallen by 40% since the reform.",
    speaker="Rick Scott",
    date=dt.date(2018, 5, 1),
)
FINDINGS = ["Unemployment fell in every state as the national economy recovered from the recession."]


def decomposer(models, method="default", **options):
    return build_decomposer(load_settings(questions=options), models, method)


@pytest.fixture(scope="module")
def default(models):
    return decomposer(models)


def test_a_complex_claim_is_covered_and_questioned(default):
    questions = default.decompose(COMPLEX)
    literal = " ".join(question.statement for question in questions if question.kind == "literal")
    assert all(words in literal for words in ("Scott", "75", "40%", "2017"))
    assert any("already falling" in question.text for question in questions if question.kind == "implied")
    assert all((question.span is not None) == (question.kind == "literal") for question in questions)
    assert not any(near_duplicates(one.text, other.text) for one, other in combinations(questions, 2))
    assert not any(Source(known_text(COMPLEX), "en").invented(question.text) for question in questions)
    assert default.decompose(COMPLEX) == questions
    more = default.follow_up(COMPLEX, questions, FINDINGS)
    assert 1 <= len(more) <= 2
    assert not {question.text for question in more} & {question.text for question in questions}


def test_a_simple_claim_gets_few_unless_more_are_asked_for(default):
    assert len(default.decompose(Claim(text="Denmark has banned plastic bags."))) <= 2
    questions = default.decompose(Claim(text="Denmark has banned plastic bags.", count=5))
    assert len({question.text for question in questions}) == 5


@pytest.mark.parametrize("variant", ["multiple", "nucleus", "multiple-justify", "nucleus-justify"])
def test_the_papers_variants_are_selectable(models, variant):
    chosen = decomposer(models, decomposer=variant)
    questions = chosen.decompose(COMPLEX.model_copy(update={"count": 2}), FINDINGS)
    assert chosen.needs_context == variant.endswith("justify")
    assert len(questions) == 2
    assert any(well_formed(question.text, "en") for question in questions)


def test_other_languages_are_served_and_told(models, default):
    italian, german = Claim(text="Il debito è salito.", language="it"), Claim(text="Die Miete steigt.", language="de")
    assert default.decompose(italian)[0].negation == "Il debito non è salito."
    assert default.warning(italian) is None
    assert "solo in inglese" in decomposer(models, "paper").warning(italian)
    assert default.decompose(german)[0].text == "Die Miete steigt?"
    assert "(de)" in default.warning(german)


def test_a_folder_with_no_adapter_is_named(models, tmp_path):
    with pytest.raises(InputError, match="holds no finished question adapter"):
        decomposer(models, adapter=tmp_path).decompose(COMPLEX)


def test_the_shipped_adapter_is_small_and_runs_without_torch(default):
    assert (SHIPPED / WEIGHTS).stat().st_size <= 10_000_000
    default.decompose(Claim(text="Rents rose.", count=1))
    code = "import sys, dubito; dubito.Checker().decompose('Rents rose in Ohio.'); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
