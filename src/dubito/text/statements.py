"""From a yes/no question to the statement that a yes makes, and the one that a no makes."""

import re

from dubito.lexicon import lexicon
from dubito.text.grammar import english, italian

_GRAMMARS = {"en": english, "it": italian}


def negate(statement: str, language: str) -> str:
    """The denial of a statement. Outside English and Italian it is an English frame, which the NLI model reads."""
    if language not in _GRAMMARS:
        return f"It is not true that: {statement}"
    return str(_GRAMMARS[language].negate(statement))


def to_statement(question: str, language: str) -> tuple[str, str]:
    """The statement and its negation."""
    if language not in _GRAMMARS or not any(char.isalnum() for char in question):
        statement = f"{question.strip('¿?？؟ ')}."
        return statement, negate(statement, "")
    statement, negation = _GRAMMARS[language].statements(question)
    return statement, negation


def to_question(statement: str, language: str) -> str:
    """The yes/no question to which the statement is the yes."""
    if language not in _GRAMMARS:
        return f"{'¿' if language == 'es' else ''}{statement.rstrip('.。!?？ ')}?"
    return str(_GRAMMARS[language].ask(statement))


def is_open(question: str, language: str) -> bool:
    """Whether a question asks who, why or how much, so that neither yes nor no answers it."""
    return language in _GRAMMARS and bool(re.match(lexicon("questions", language)["open"], question))
