"""From a yes/no question to the statement that a yes makes, and the one that a no makes."""

from dubito.text.grammar import english, english_words, italian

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


def continues(subject: str, text: str, language: str) -> bool:
    """Whether the text opens with a second verb for the subject: "Ohio cut taxes and [added jobs]"."""
    if language == "en":
        words = english_words.split(text)
        verb, after = [*(word for word in words[:4] if not english_words.is_adverb(word)), "", ""][:2]
        nominal = english_words.among(english_words.lemma(verb), "nouns") and not verb.endswith("ed") if verb else True
        reduced = after == "by" or (
            english_words.among(after, "be", "modals") and not english_words.among(verb, "modals")
        )
        if nominal or reduced:
            return False
    return subject_of(f"{subject} {text}", language) == subject


def uncapitalised(statement: str, language: str) -> str:
    """An English or Italian statement as it would stand inside a sentence."""
    return " ".join(_GRAMMARS[language].uncapitalised(statement.split()))
