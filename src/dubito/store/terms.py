"""The terms under which a text is indexed. They are stored, so a change here needs a migration that reindexes."""

from dubito.text.words import words

_LONGEST_TERM = 40


def terms(text: str) -> list[str]:
    """The terms of `text`, in order and with repeats. None holds a space."""
    return [word[:_LONGEST_TERM] for word in words(text)]
