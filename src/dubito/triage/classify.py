"""The most severe class that applies to a claim, with the reasons for it."""

from functools import cache

from dubito.lexicon import LANGUAGES, say
from dubito.models.protocols import Embedder
from dubito.records import Ambiguity, Category, Claim, Span
from dubito.text.statements import to_statement
from dubito.triage.assertion import lack
from dubito.triage.context import dangling, occasion
from dubito.triage.debunk import debunk
from dubito.triage.kinds import shipped
from dubito.triage.reading import Flaw, Sentence, read

_QUOTED = 80
_MOST_REASONS = 3
_LONGEST_QUESTION = 100


def triage(claim: Claim, embedder: Embedder) -> Ambiguity:
    """`embedder` is the default one. Outside English and Italian only empty texts and questions are recognised."""
    sentences = read(claim.text, claim.language)
    if not sentences:
        return _report(
            claim, Category.MISSING_INFORMATION, [Flaw("empty", Span(start=0, end=len(claim.text)))], checkable=False
        )
    if claim.language not in LANGUAGES:
        asked = [Flaw("question", sentence.span()) for sentence in sentences if sentence.asks]
        return (
            _report(claim, Category.CLAIM_AS_QUESTION, asked)
            if len(asked) == len(sentences)
            else Ambiguity(category=Category.NONE)
        )
    denial = debunk(sentences)
    kinds = cache(lambda sentence: shipped().chances([sentence.text], claim.language, embedder)[0])
    lacks = [lack(sentence, kinds) for sentence in sentences]
    asserting = [sentence for sentence, missing in zip(sentences, lacks, strict=True) if missing is None]
    if not asserting and not denial:
        found = [missing for missing in lacks if missing]
        checkable = not all(missing.sure for missing in found)
        return _report(claim, Category.MISSING_INFORMATION, [missing.finding for missing in found], checkable=checkable)
    question = _question(asserting)
    underlying = (denial and denial.denied) or (
        question and question.length <= _LONGEST_QUESTION and _statement(question)
    )
    found_in = {
        # A vague debunk is still first of all a debunk: its rating must never be lent.
        Category.LACK_OF_CONTEXT: [] if denial else dangling(sentences, kinds) + occasion(claim, sentences),
        Category.DISCORDANT_LABEL: [denial.finding] if denial else [],
        Category.CLAIM_AS_QUESTION: [Flaw("question", question.span())] if question else [],
    }
    category = next((category for category, findings in found_in.items() if findings), Category.NONE)
    return _report(
        claim, category, [finding for findings in found_in.values() for finding in findings], underlying or None
    )


def _question(asserting: list[Sentence]) -> Sentence | None:
    """The yes/no question that carries the claim. Beside a statement, a question is only rhetoric."""
    asked = [s for s in asserting if s.asks or (s.text[-1] not in ".!" and s.find("inversion"))]
    stated = sum(sentence.length for sentence in asserting if sentence not in asked)
    return max(asked, key=lambda sentence: sentence.length) if asked and stated < 5 else None


def _statement(question: Sentence) -> str:
    if quiz := question.find("quiz"):
        return question.text[quiz.end() :].rstrip("?") + "."
    if tag := question.find("tag"):
        return question.text[: tag.start()].rstrip(" ,.:") + "."
    return to_statement(question.text, question.language)[0]


def _report(
    claim: Claim, category: Category, findings: list[Flaw], underlying: str | None = None, checkable: bool = True
) -> Ambiguity:
    kept = findings[:_MOST_REASONS]
    return Ambiguity(
        category=category,
        reasons=[say("triage", claim.language, message, words=_quote(claim.text, span)) for message, span in kept],
        spans=[finding.span for finding in kept],
        underlying_claim=underlying,
        checkable=checkable,
    )


def _quote(text: str, span: Span) -> str:
    words = " ".join(text[span.start : span.end].split())
    return words if len(words) <= _QUOTED else words[:_QUOTED].rsplit(" ", 1)[0] + "…"
