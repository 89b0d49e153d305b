import subprocess
import sys

import pytest

from dubito import Checker, InputError
from dubito.models.adapter import SHIPPED, WEIGHTS
from dubito.settings import load_settings

COMPLEX = "Last year I cut taxes 75 times, and unemployment in Florida has fallen by 40% since the reform."
FINDINGS = ["Unemployment fell in every state as the national economy recovered from the recession."]


def checker(models, method="default", **options):
    return Checker(models=models, method=method, settings=load_settings(questions=options))


@pytest.mark.parametrize("variant", ["multiple", "nucleus", "multiple-justify", "nucleus-justify"])
def test_the_papers_variants_are_selectable(models, variant):
    questions = checker(models, decomposer=variant).decompose(COMPLEX, count=2, evidence=FINDINGS).questions
    assert len(questions) == 2
    assert any(question.text.endswith("?") and question.negation for question in questions)


def test_another_language_is_served_and_told(models):
    result = checker(models, "paper").decompose("Il debito è salito.", language="it")
    assert result.questions[0].negation == "Il debito non è salito."
    assert "solo in inglese" in result.warnings[0]


def test_a_folder_with_no_adapter_is_named(models, tmp_path):
    with pytest.raises(InputError, match="holds no finished question adapter"):
        checker(models, adapter=tmp_path).decompose(COMPLEX)


def test_the_shipped_adapter_is_small_and_runs_without_torch(models):
    assert (SHIPPED / WEIGHTS).stat().st_size <= 10_000_000
    checker(models, "paper").decompose("Rents rose.", count=1)
    code = (
        "import sys, dubito; dubito.Checker(method='paper').decompose('Rents rose.'); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
