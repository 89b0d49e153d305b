"""Missing information: a text that asserts nothing checkable."""

from typing import NamedTuple

from dubito.triage.predicates import has_rare_verb
from dubito.triage.reading import Flaw, Sentence

# A sentence longer than this is taken to assert something, even if no verb is recognised in it.
_TITLE_WORDS = 14
_PHRASE_WORDS = 6


class Lack(NamedTuple):
    """Why a sentence asserts nothing. `sure` when no reading of it could be checked."""

    finding: Flaw
    sure: bool


def lack(sentence: Sentence) -> Lack | None:
    """What keeps the sentence from asserting anything, if something does. A yes/no question asserts."""
    if sentence.length <= 2 * _TITLE_WORDS and sentence.find("pleasantry"):
        return Lack(Flaw("pleasantry", sentence.span()), True)
    if found := _open_question(sentence):
        return found
    if sentence.length > _TITLE_WORDS + 4:
        return None
    if (match := sentence.find("teaser")) and not _states_before(sentence, match.start()):
        return Lack(Flaw("topic", sentence.span()), not sentence.quantities and not sentence.find("why"))
    if (match := sentence.find("commentary")) and not _gives_statement(sentence, match.end()):
        return Lack(sentence.finding("commentary", match), False)
    if (
        (match := sentence.find("opinion"))
        and not sentence.quantities
        and len(sentence.verbs) <= 1
        and sentence.length <= _TITLE_WORDS
    ):
        return Lack(sentence.finding("opinion", match), False)
    return _title(sentence)


def _open_question(sentence: Sentence) -> Lack | None:
    match = sentence.find("wh")
    if match is None or sentence.text[slice(*match.span("at"))] == "WHO" or _states_before(sentence, match.start()):
        return None
    rest = sentence.plain[match.end() :]
    # "When I took office, prices were lower" and "Chi evade paga meno" go on to a main clause.
    clauses = sum(verb >= match.start() for verb in sentence.verbs)
    if not sentence.asks and (
        clauses > 1 or (clauses and "," in rest) or sentence.length > _TITLE_WORDS or match[0][0] == ","
    ):
        return None
    if not sentence.asks and match["at"] == "chi" and sentence.text.endswith("."):
        return None
    if sentence.asks and "," in rest and clauses > 1 and match["at"] in ("when", "quando", "come", "chi"):
        return None
    # "Why did Italy ban it?" takes a fact for granted, and that fact can be checked.
    sure = (
        not sentence.find("why")
        and not sentence.quantities
        and (sentence.asks or not (sentence.names or sentence.text.endswith(".")))
    )
    finding = sentence.finding("open_question", match) if sentence.asks else Flaw("topic", sentence.span())
    return Lack(finding, sure and match["at"] not in ("when", "quando"))


def _states_before(sentence: Sentence, position: int) -> bool:
    return position > 0 and any(verb < position for verb in sentence.verbs)


def _gives_statement(sentence: Sentence, end: int) -> bool:
    """ "X is right: prices fell" gives the statement, and so does a figure."""
    rest = sentence.plain[end:]
    return rest.lstrip().startswith(",") or ":" in rest or _has_figure(sentence)


def _has_figure(sentence: Sentence) -> bool:
    return any(found.unit not in ("ordinal", "year") for found in sentence.quantities)


def _may_hide_a_verb(sentence: Sentence) -> bool:
    if sentence.length > _PHRASE_WORDS and sentence.text.endswith(".") and not sentence.find("title"):
        return True
    return sentence.language == "en" and has_rare_verb(sentence.text, sentence.plain)


def _title(sentence: Sentence) -> Lack | None:
    if sentence.verbs or sentence.length > _TITLE_WORDS:
        return None
    topic = sentence.find("topic")
    if not topic and (sentence.find("predicate") or _has_figure(sentence)):
        return None
    if not topic and _may_hide_a_verb(sentence):
        return None
    if not topic and sentence.asks and sentence.length > 2 and not {"o", "or", "e", "and"} & {*sentence.plain.split()}:
        return None  # "Italia, potenza industriale?"
    return Lack(Flaw("topic", sentence.span()), bool(topic and not sentence.quantities) or sentence.length == 1)
