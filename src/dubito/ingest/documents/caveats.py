"""The sentences of a document that may be notes on one of its tables, wherever they stand."""

from collections.abc import Iterable, Sequence

from dubito.ingest.documents.prose import ends_sentence
from dubito.lexicon import LANGUAGES, say
from dubito.records.tables import Table
from dubito.text.language import detect
from dubito.text.sentences import sentences

_MOST, _LABELS, _SAMPLED = 200, 200, 2_000


def with_caveats(tables: Sequence[Table], paragraphs: Iterable[str]) -> list[Table]:
    """A table gets each sentence that speaks of figures, explains a mark, or has one of its own words or years.

    The others are `remote`, and only the model can tell whether they are about it.
    """
    if not tables:
        return []
    from dubito.tables.answering.wording import terms
    from dubito.tables.arithmetic.units import has_cue
    from dubito.tables.grids.leftovers import with_notes
    from dubito.tables.reading.notes import key_of, opening_mark

    texts = list(dict.fromkeys(" ".join(text.split()) for text in paragraphs))
    language = found if (found := detect(" ".join(texts[:50])[:_SAMPLED])) in LANGUAGES else "en"
    said = [
        (line, text, {term for term, _, _ in terms(line, language)}, has_cue(line, "table_talk"))
        for text in texts
        for line in (
            [text] if not text[:1].isalpha() else (text[each.start : each.end] for each in sentences(text, language))
        )
        if ends_sentence(line) or opening_mark(line)
    ]
    noted = []
    for table in tables:
        own, marks, near = _own_terms(table, language), key_of(table).marks, {table.title, *table.notes}
        far = {
            x: bool(talk or its & own or opening_mark(x) in marks) for x, text, its, talk in said if text not in near
        }
        lines, remote = ([x for x, bears in far.items() if bears == wanted] for wanted in (True, False))
        kept = table.model_copy(update={"remote": tuple(remote[:_MOST])})
        noted += with_notes([kept], lines if len(lines) <= _MOST else [say("tables", "en", "too_much")])
    return noted


def _own_terms(table: Table, language: str) -> set[str]:
    """What it counts, its labels and its years. The place in its title is likely to be the whole document's."""
    from dubito.tables.answering.wording import neutral, proper_names, terms
    from dubito.tables.arithmetic.series import select
    from dubito.tables.reading.notes import split_title

    head = split_title(table.title)[0]
    named = proper_names(head)
    found = {term for term, at, _ in terms(head, language) if not any(a <= at < b for a, b in named)}
    labels = (label for each in table.dimensions for label in each.labels[:_LABELS])
    found |= {term for label in labels for term, _, _ in terms(label, language)}
    years = {period[:4] for period in select(table, {}).select("period").unique().collect().to_series()}
    return {term for term in found - neutral(language) if not term.isdecimal()} | years
