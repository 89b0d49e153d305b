"""A result on the terminal: the verdict and why, then earlier checks, questions and quotes."""

import re
from collections.abc import Iterable, Iterator

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from dubito.lexicon import lexicon, say
from dubito.records import Category, Evidence, Failure, Label, Match, Question, Result, Verdict

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_STYLES = {"same": "bold", "yes": "green", "no": "red", "supports": "green", "refutes": "red", "opposite": "yellow"}
_WORTH_SHOWING = 0.1

Row = tuple[Text, Text]


def _text(words: str, style: str = "") -> Text:
    """Users' words as they are: neither markup nor escape codes."""
    return Text(_CONTROL.sub("\ufffd", " ".join(words.split())), style)


def _lines(*lines: Text | None) -> Text:
    return Text("\n").join(line for line in lines if line)


class _Page:
    """One result, in its own language."""

    def __init__(self, result: Result) -> None:
        self._result = result

    def _say(self, key: str, **values: object) -> str:
        return say("checker", self._result.language, key, **values)

    def _term(self, word: str) -> Text:
        return Text(lexicon("checker", self._result.language)["terms"].get(word, word), _STYLES.get(word, ""))

    def parts(self) -> Iterator[RenderableType]:
        result = self._result
        yield _text(f"{'' if result.id is None else f'{result.id}: '}{result.claim}", "bold")
        if result.place:
            yield _text(self._where(result.place.source, result.place.paragraph, result.place.page), "dim")
        if result.verdict:
            yield Padding(self._verdict(result.verdict), (1, 0, 0, 2), expand=False)
        if (found := result.ambiguity) and (found.category is not Category.NONE or not result.verdict):
            underlying = found.underlying_claim and self._say("underlying", claim=found.underlying_claim)
            said = [*(found.reasons if found.checkable or not result.verdict else []), underlying or ""]
            yield from self._section("wording", [(Text(), _lines(self._term(found.category), *map(_text, said)))])
        close = [m for m in result.matches if m.score >= _WORTH_SHOWING] or (
            [] if result.ambiguity else result.matches[:1]
        )
        yield from self._section("matches", map(self._match, close))
        yield from self._section("questions", map(self._question, result.questions))
        yield from self._section("quotes", map(self._quote, result.evidence))
        for warning in result.warnings:
            yield Padding(_text(f"{self._say('note')}: {warning}", "yellow"), (1, 0, 0, 2), expand=False)

    def _section(self, title: str, rows: Iterable[Row]) -> Iterator[RenderableType]:
        table = Table.grid(padding=(0, 2))
        table.add_column(no_wrap=True)
        table.add_column(overflow="fold")
        for row in rows:
            table.add_row(*row)
        if table.row_count:
            yield Padding(Text(self._say(title), "bold underline"), (1, 0, 0, 2), expand=False)
            yield Padding(table, (0, 0, 0, 2), expand=False)

    def _verdict(self, verdict: Verdict) -> Text:
        if verdict.label is None or verdict.basis is None:
            return _lines(Text(f" {self._say('cannot_tell')} ", "bold reverse"), _text(verdict.reason))
        colour = "yellow" if verdict.label is Label.HALF_TRUE else "green" if verdict.label.step > 3 else "red"
        label = self._term(verdict.label).plain.replace("-", " ").upper()
        # Rounded down, so that no verdict is shown as certain.
        basis = self._say(verdict.basis, confidence=min(verdict.confidence, 0.99))
        return _lines(
            Text.assemble((f" {label} ", f"bold reverse {colour}"), (f" {basis}", "dim")), _text(verdict.reason)
        )

    def _match(self, match: Match) -> Row:
        facts = (match.rating or self._say("no_rating"), match.publisher, match.review_date, match.url)
        return self._term(match.relation), _lines(
            _text(match.claim),
            _text(" · ".join(str(fact) for fact in facts if fact), "dim"),
            _text("; ".join(difference.text for difference in match.differences), "yellow"),
            _text(match.caveat or "", "yellow"),
        )

    def _question(self, question: Question) -> Row:
        asked = _text(question.text) + Text(f" ({self._term(question.kind).plain})", "dim")
        if self._result.verdict is None:
            return Text("•"), asked
        return self._term(question.answer), _lines(asked, _text(question.note or "", "dim"))

    def _where(self, source: str, paragraph: int, page: int | None) -> str:
        return self._say("page" if page else "paragraph", source=source, paragraph=paragraph, page=page)

    def _quote(self, quote: Evidence) -> Row:
        words = _text(quote.text)
        if quote.deciding:
            words.highlight_words([_text(quote.text[quote.deciding.start : quote.deciding.end]).plain], "bold")
        where = [
            self._where(quote.source, quote.paragraph, quote.page),
            *[self._say("after_claim")] * quote.after_claim,
        ]
        return self._term(quote.stance), _lines(Text.assemble("“", words, "”"), _text(" · ".join(where), "dim"))


def show(result: Result | Failure) -> None:
    """Print a result, or the error of a bad row."""
    console = Console(highlight=False)
    console.width = min(console.width, 110)
    if isinstance(result, Failure):
        console.print(_text(f"{'Error' if result.id is None else f'Error in {result.id}'}: {result.error}", "red"))
    else:
        for part in _Page(result).parts():
            console.print(part)
    console.print()


def warn(warning: str) -> None:
    """Print a warning on standard error."""
    Console(stderr=True, highlight=False, soft_wrap=True).print(_text(warning, "yellow"))
