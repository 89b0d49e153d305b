"""A result on the terminal: the verdict and why, then earlier checks, questions and quotes."""

from collections.abc import Iterable, Iterator

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from dubito.check.reason import leaning
from dubito.lexicon import lexicon, say
from dubito.records import Category, Evidence, Failure, Label, Match, Question, Result, Verdict
from dubito.records.matches import WORTH_SHOWING
from dubito.records.research import Lead, Spread
from dubito.records.tables import Working
from dubito.tables.answering import is_computed
from dubito.tables.arithmetic.writing import Writer
from dubito.text.printing import printable

_STYLES = {"same": "bold", "yes": "green", "no": "red", "supports": "green", "refutes": "red", "opposite": "yellow"}


Row = tuple[Text, Text]


def _text(words: str | None, style: str = "") -> Text:
    """Users' words as they are: neither markup nor escape codes."""
    return Text(printable(words or ""), style)


def _lines(*lines: Text) -> Text:
    return Text("\n").join(line for line in lines if line)


def _indented(part: RenderableType, gap: int = 1) -> Padding:
    return Padding(part, (gap, 0, 0, 2), expand=False)


class _Page:
    """One result, in its own language and the words of the reports."""

    def __init__(self, result: Result) -> None:
        self._result, self._words = result, lexicon("report", result.language)
        self._write = Writer(result.language)

    def _say(self, key: str, **values: object) -> str:
        return say("checker", self._result.language, key, **values)

    def _term(self, table: str, word: str) -> Text:
        return Text(self._words[table][word], _STYLES.get(word, ""))

    def parts(self) -> Iterator[RenderableType]:
        result = self._result
        place = " · ".join(str(part) for part in (result.speaker, result.id) if part is not None)
        original = result.original and self._say("original", claim=result.original)
        yield _lines(_text(place, "dim"), _text(result.claim, "bold"), _text(original, "dim"))
        if result.repeats:
            places = "; ".join(each.place for each in result.repeats)
            yield _text(self._words["repeats"].format(count=len(result.repeats) + 1, places=places), "dim")
        if result.verdict:
            yield _indented(self._verdict(result.verdict))
        # When there is nothing to check, the verdict has given triage's reasons.
        if (found := result.ambiguity) and (
            not result.verdict or (found.checkable and found.category is not Category.NONE)
        ):
            said = [*found.reasons, found.underlying_claim and self._say("underlying", claim=found.underlying_claim)]
            yield from self._section(
                self._say("wording"), [(self._term("categories", found.category), _lines(*map(_text, said)))]
            )
        close = [match for match in result.matches if match.score >= WORTH_SHOWING]
        yield from self._section(
            self._words["matches"], map(self._match, close if result.ambiguity else close or result.matches[:1])
        )
        yield from self._section(self._words["questions"], map(self._question, result.questions))
        yield from self._section(self._say("evidence"), map(self._quote, result.evidence))
        yield from self._section(self._words["spread"], map(self._spread, result.spread))
        yield from self._section(self._words["plan"], (row for lead in result.plan for row in self._lead(lead)))
        for warning in result.warnings:
            yield _indented(_text(f"{self._say('note')}: {warning}", "yellow"))

    @staticmethod
    def _section(title: str, rows: Iterable[Row]) -> Iterator[RenderableType]:
        table = Table.grid(padding=(0, 2))
        table.add_column(max_width=18)
        table.add_column(overflow="fold")
        for row in rows:
            table.add_row(*row)
        if table.row_count:
            yield _indented(Text.assemble((title, "bold underline")))
            yield _indented(table, gap=0)

    def _verdict(self, verdict: Verdict) -> Text:
        if verdict.label is None or verdict.basis is None:
            banner = Text(f" {self._say('cannot_tell').upper()} ", "bold reverse")
            return _lines(banner, _text(leaning(verdict, self._result.language), "bold"), _text(verdict.reason))
        colour = "yellow" if verdict.label is Label.HALF_TRUE else "green" if verdict.label.step > 3 else "red"
        label = (f" {self._words['labels'][verdict.label].upper()} ", f"bold reverse {colour}")
        # No verdict is rounded up to certainty.
        sure = f"{self._words['confidence']} {min(verdict.confidence, 0.99):.0%}"
        sure = self._write.say("computed") if is_computed(verdict, self._result.questions) else sure
        basis = f" {self._words['bases'][verdict.basis]}, {sure}"
        finding = (f" {self._words['findings'][verdict.finding]}", "bold") if verdict.finding else ""
        return _lines(Text.assemble(label, finding, (basis, "dim")), _text(verdict.reason))

    def _match(self, match: Match) -> Row:
        facts = (match.rating or self._say("no_rating"), match.publisher, match.review_date, match.url)
        return self._term("relations", match.relation), _lines(
            _text(match.claim),
            _text(" · ".join(str(fact) for fact in facts if fact), "dim"),
            _text("; ".join(difference.text for difference in match.differences), "yellow"),
            _text(None if match.relation == "related" else match.caveat, "yellow"),
        )

    def _question(self, question: Question) -> Row:
        kind = self._words["kinds"][question.kind]
        if self._result.verdict is None:
            return Text(kind, "dim"), _text(question.text)
        asked = _text(question.text) + Text(f" ({kind})", "dim")
        if question.reply:
            return Text(), _lines(asked, _text(self._words["quotation"].format(question.reply), "bold"))
        working = question.working or Working()
        read_as = _text(working.reading and f"{self._write.say('read_as')}: {working.reading}", "dim")
        note = None if (question.note or "") in self._result.verdict.reason else question.note
        lines = [asked, _text(note, "dim"), *map(_text, working.sums), read_as]
        return self._term("answers", question.answer), _lines(*lines)

    def _spread(self, found: Spread) -> Row:
        where = " · ".join(str(fact) for fact in (found.source, found.date) if fact)
        return self._term("spread_kinds", found.kind), _lines(_text(found.text), _text(where, "dim"))

    def _lead(self, lead: Lead) -> Iterator[Row]:
        if len(self._result.questions) > 1:
            yield Text(), _text(lead.question, "bold")
        yield Text(self._words["look_for"], "dim"), Text(lead.record)
        yield Text(self._words["ask"], "dim"), Text(lead.ask)

    def _quote(self, quote: Evidence) -> Row:
        words = _text(quote.text)
        if quote.deciding:
            words.highlight_words([printable(quote.text[quote.deciding.start : quote.deciding.end])], "bold")
        notes = [f"{self._words['page']} {quote.page}"] if quote.page else []
        notes += [self._words[flag] for flag in ("after_claim", "recognised") if getattr(quote, flag)]
        where = [quote.source if quote.citation else self._words["given"], *notes]
        return self._term("stances", quote.stance), _lines(
            Text.assemble("“", words, "”"), _text(", ".join(where), "dim")
        )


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


def heading_of_checked(language: str) -> None:
    """Print the line above a speech's claims that were checked before."""
    Console().print(_text(lexicon("report", language)["checked_before"], "bold underline"), end="\n\n")


def show_first(result: Result) -> None:
    """Tell a person who is waiting what the first reading gave, on standard error."""
    label = result.verdict.label if result.verdict else None
    said = lexicon("report", result.language)["labels"][label or "none"]
    Console(stderr=True, highlight=False).print(_text(say("verdict", result.language, "first", verdict=said), "dim"))


def warn(warning: str) -> None:
    """Print a warning on standard error."""
    Console(stderr=True, highlight=False, soft_wrap=True).print(_text(warning, "yellow"))
