import pytest

from dubito.decompose import from_texts
from dubito.evidence import Reader
from dubito.records import Claim, Paragraph
from dubito.settings.evidence import EvidenceSettings
from dubito.text.language import detect


@pytest.fixture
def ask(models):
    """Answers one question from strings or paragraphs."""

    def answer(question, *evidence, claim=None, method="default", **settings):
        claim = claim or Claim(text=question, language=detect(question))
        paragraphs = [
            Paragraph(source="input", paragraph=at, text=each) if isinstance(each, str) else each
            for at, each in enumerate(evidence)
        ]
        reader = Reader(models, EvidenceSettings(**settings), method)
        return reader.read(claim, from_texts(claim, [question]), paragraphs, top_k=0)[0][0]

    return answer
