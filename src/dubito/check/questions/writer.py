"""Questions from the language model. It writes, and code checks that nothing was altered or dropped."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dubito.check.questions.alone import standing_alone
from dubito.check.questions.checks import (
    bare_pointer,
    cut_from,
    dropped,
    is_filler,
    is_plain,
    is_translated,
    reports_the_speaker,
    strays,
    well_formed,
)
from dubito.check.questions.examples import Example
from dubito.check.questions.overlap import adding
from dubito.check.questions.pieces import whole_sentences
from dubito.check.questions.plain import MOST_LITERAL, whole
from dubito.check.questions.protocol import Context
from dubito.check.questions.sorting import Spotter, sort_of
from dubito.check.questions.wording import from_text, known_text, locate, times
from dubito.lexicon import LANGUAGES, say
from dubito.models.language import Demonstration, LanguageModel, Prompt
from dubito.models.protocols import Embedder
from dubito.records import Claim, Question, Span
from dubito.records.questions import IMPLIED
from dubito.text import social
from dubito.text.language import language_name
from dubito.text.numbers.vocabulary import Vocabulary
from dubito.text.statements import is_open, negate, to_question, to_statement

_CLAIM_CHARACTERS = 1200
_MOST_IMPLIED, _IMPLIED_A_CALL = 2, 6
_DEMONSTRATIONS, _NEAR_ENOUGH = 2, 0.5
# In these languages a statement becomes a question by its last mark alone.
_ASKED_BY_MARK = ("it",)
# How a fact-checker files a claim.
_FILED = re.compile(r"^Says (?:that )?")
# Where in a recording a quotation is found.
_TIME_MARK = re.compile(r'(?<=[»”"]) ?\([^()]{0,8}\d:[\d:]+\)\W*$')
_MARKS = '"“”«» '


class ModelWriter:
    """`examples` are the lists that a desk has corrected. Those nearest a claim are shown to the model with it."""

    rounds = 1

    def __init__(
        self, model: LanguageModel, embedder: Embedder, spotter: Spotter, examples: Callable[[], Sequence[Example]]
    ) -> None:
        self._model, self._embedder, self._spotter, self._examples = model, embedder, spotter, examples

    def first(self, claim: Claim, context: Context) -> list[Question]:
        """The literal questions. A sentence that the model lost is asked too."""
        claim = claim.model_copy(update={"text": _TIME_MARK.sub("", claim.text)})
        narrowed = {"parts": {"maxItems": min(claim.count or MOST_LITERAL, MOST_LITERAL)}}
        shown = [_literal_shown(each.claim, own) for each, own in self._nearest(claim, "literal")]
        if is_plain(claim) and not (shown or claim.count):
            return [_literal(claim, f"{claim.text.rstrip('.')}.")]
        prompt = Prompt.load(__package__, "literal")
        reply = self._model.ask(prompt, _about(claim), narrowed, shown)
        if any(reports_the_speaker(part, claim) for part in reply["parts"]):
            reply = self._model.ask(prompt, _about(claim) | {"Speaker": None}, narrowed, shown)
        known = Vocabulary(known_text(claim), claim.language)
        parts = [part for part in reply["parts"] if not (known.invented(part) or strays(part, claim))]
        # Beside statements, a question is rhetorical.
        questions = self._asking(claim, [part for part in parts if not part.rstrip('"”»').endswith("?")] or parts)
        questions, cut = self._sorted(claim, questions)
        lost = [social.clean(claim.text[s.start : s.end]) for s in (*dropped(claim, questions, self._spotter), *cut)]
        questions += self._asking(claim, [_FILED.sub("", said).strip(_MARKS) for said in dict.fromkeys(lost)])
        distinct = list({each.statement: each for each in questions}.values())
        return distinct[: claim.count or MOST_LITERAL] or [whole(claim)]

    def _sorted(self, claim: Claim, questions: list[Question]) -> tuple[list[Question], list[Span]]:
        """The questions about facts, and the sentences of which the model made a piece that cannot stand alone.

        What is left of "That is a disgrace" cannot be looked up. Before a true verdict the whole claim is read too.
        """
        questions = [each for each in questions if not bare_pointer(each.statement, claim.language)] or questions
        if len(questions) < 2:
            return questions, []
        sorts = [(each, sort_of(each.statement, claim.language, self._model, self._spotter)) for each in questions]
        cut = [span for each, sort in sorts if sort == "incomplete" and (span := cut_from(each, claim))]
        facts = [each for each, sort in sorts if sort == "fact"]
        return (facts, cut) if facts or cut else (questions, [])

    def _asking(self, claim: Claim, parts: Sequence[str]) -> list[Question]:
        """A question for each whole sentence. One that leans on the rest of the claim is rewritten first."""
        statements = whole_sentences(parts, claim.language)
        return [_literal(claim, standing_alone(self._model, said, _said(claim), claim)) for said in statements]

    def more(self, claim: Claim, asked: Sequence[Question], context: Context) -> list[Question]:
        """The implied questions that the evidence raises or, with none, that an editor would have a reporter ask."""
        passages, written = context(), list[Question]()
        wanted = claim.count - len(asked) if claim.count else _MOST_IMPLIED
        while len(written) < wanted:
            found = self._implied(claim, [*asked, *written], passages, min(wanted - len(written), _IMPLIED_A_CALL))
            written += found
            if not (found and claim.count):
                break
        return written

    def warning(self, claim: Claim) -> str | None:
        """Says so if Dubito is not measured in the claim's language."""
        return None if claim.language in LANGUAGES else say("questions", "en", "untested", language=claim.language)

    def _implied(self, claim: Claim, asked: Sequence[Question], passages: Sequence[str], most: int) -> list[Question]:
        narrowed = {"questions": {"minItems": most if claim.count else 0, "maxItems": most}}
        shown = [_implied_shown(each.claim, own) for each, own in self._nearest(claim, "implied")]
        given = _implied_about(claim, asked, passages)
        reply = self._model.ask(Prompt.load(__package__, "implied"), given, narrowed, shown)
        known = Vocabulary(" ".join([known_text(claim), *passages]), claim.language)
        replies = [(" ".join(each["ask"].split()), each["yes"] == "helps") for each in reply["questions"]]
        written = [
            from_text(claim, text, "implied").model_copy(update={"weight": IMPLIED if helps else -IMPLIED})
            for text, helps in replies
            if well_formed(text, claim.language)
            and not (known.invented(text) or is_filler(text, claim.language) or is_translated(text, claim))
        ]
        return adding(written, claim.language, asked)

    def _nearest(self, claim: Claim, kind: str) -> list[tuple[Example, list[Question]]]:
        """The nearest last, each with its yes/no questions of one kind."""
        if not (examples := self._examples()):
            return []
        own, *others = self._embedder.embed([claim.text, *(example.claim.text for example in examples)])
        cosines = np.array(others) @ own
        near = [examples[at] for at in np.argsort(cosines)[-_DEMONSTRATIONS:] if cosines[at] >= _NEAR_ENOUGH]
        asked = [(each, [from_text(each.claim, text) for text in each.questions]) for each in near]
        of_kind = [(each, [q for q in questions if q.kind == kind and q.statement]) for each, questions in asked]
        return [(each, questions[:MOST_LITERAL]) for each, questions in of_kind if questions]


def _literal(claim: Claim, part: str) -> Question:
    """Code turns the statement round. A small model that does so changes the tense, and takes twice as long."""
    statement = " ".join(part.split())
    if statement.endswith("?") and not is_open(statement, claim.language):
        statement = to_statement(statement, claim.language)[0]
    text = (
        f"{statement.rstrip('.!? ')}?" if claim.language in _ASKED_BY_MARK else to_question(statement, claim.language)
    )
    negation, span = negate(statement, claim.language), locate(statement, claim)
    return Question(text=text, kind="literal", statement=statement, negation=negation, span=span, weight=1.0)


def _said(claim: Claim) -> str:
    return social.clean(claim.text)[:_CLAIM_CHARACTERS]


def _about(claim: Claim) -> dict[str, Any]:
    return {
        "Speaker": claim.speaker and claim.speaker[:100],
        "Times": "; ".join(times(claim)),
        "Claim": _said(claim),
        "Language": language_name(claim.language),
    }


def _implied_about(claim: Claim, asked: Sequence[Question], passages: Sequence[str]) -> dict[str, Any]:
    """The literal statements stand for the claim: they name its speaker only where it is about them."""
    return {
        "Sources": list(passages),
        "Claim": " ".join(each.statement for each in asked if each.kind == "literal") or _said(claim),
        "Already asked": " ".join(each.text for each in asked if each.kind == "implied"),
        "Language": language_name(claim.language),
    }


def _literal_shown(claim: Claim, questions: Sequence[Question]) -> Demonstration:
    return Demonstration(given=_about(claim), reply={"parts": [each.statement for each in questions]})


def _implied_shown(claim: Claim, questions: Sequence[Question]) -> Demonstration:
    """A desk does not record which way a yes cuts. Most implied questions look for the catch."""
    reply = {"questions": [{"ask": each.text, "yes": "hurts"} for each in questions]}
    return Demonstration(given=_implied_about(claim, [], []), reply=reply)
