import pytest

from dubito import Checker
from dubito.records import Paragraph
from dubito.settings import load_settings


@pytest.fixture
def ask(models):
    """Answers one question from strings or paragraphs."""

    def answer(question, *evidence, about=None, profile="quick", **settings):
        checker = Checker(models=models, settings=load_settings(profile=profile, evidence=settings))
        checker.documents = [
            Paragraph(source="input", paragraph=at, text=each) if isinstance(each, str) else each
            for at, each in enumerate(evidence)
        ]
        return checker.check({"claim": question} | (about or {}), questions=[question]).questions[0]

    return answer
