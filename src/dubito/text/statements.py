"""From a yes/no question to the statement that a yes makes, and the one that a no makes."""

from dubito.text.grammar import english, english_checks, italian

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
        return f"{'¿' * (language == 'es')}{statement.rstrip('.。!?？ ')}?"
    return str(_GRAMMARS[language].ask(statement))


def subject_of(statement: str, language: str) -> str | None:
    """The subject, which Italian may leave empty. None if no main verb is found."""
    subject: str | None = _GRAMMARS[language].subject_of(statement) if language in _GRAMMARS else None
    return subject


def carry_over(left: str, right: str, language: str) -> str | None:
    """What `right` takes from `left` if it opens with a second verb: "[Ohio will] cut taxes and add jobs"."""
    shared = english_checks.shared_opening(left, right) if language == "en" else italian.shared_opening(left, right)
    return shared if shared and subject_of(f"{shared} {right}", language) == subject_of(left, language) else None


def uncapitalised(statement: str, language: str) -> str:
    """An English or Italian statement as it would stand inside a sentence."""
    return " ".join(_GRAMMARS[language].uncapitalised(statement.split()))
