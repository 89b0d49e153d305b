"""The tools. An assistant reads their docstrings and the descriptions of their arguments."""

from collections.abc import Sequence
from copy import copy
from typing import Annotated

from pydantic import Field

from dubito.checker import Checker
from dubito.errors import InputError
from dubito.ingest.documents.evidence import read_served
from dubito.lookup import Collection
from dubito.mcp.reach import Reach
from dubito.records import MAX_CLAIM_LENGTH, Paragraph, Result
from dubito.records.evidence import GIVEN
from dubito.records.research import Quotation
from dubito.records.tables import Table
from dubito.tables.files.titles import with_titles
from dubito.text.quotations import locate

_LONGEST_TEXT, _MOST_SOURCES, _MOST_FILES, _AROUND = 2_000_000, 20, 500, 400
_PLACE = "A file that list_files gives or, if the user allowed it, a web address."

Claim = Annotated[str, Field(description="The claim, as it was said or written.")]
Speaker = Annotated[str | None, Field(description="Who said it.")]
Date = Annotated[str | None, Field(description="When it was said, such as 2024-03-31.")]
Language = Annotated[str | None, Field(description="Such as en or it. Detected when absent.")]
Source = Annotated[str | None, Field(description=_PLACE)]
Passage = Annotated[str, Field(max_length=MAX_CLAIM_LENGTH)]


class Tools:
    """None of them writes to the store, reads the desk's library or asks an outside source."""

    def __init__(self, checker: Checker, reach: Reach) -> None:
        self._checker, self._reach = checker, reach

    def find_earlier_checks(
        self, claim: Claim, speaker: Speaker = None, date: Date = None, language: Language = None
    ) -> Result:
        """Find who has checked a claim already, in the desk's archive. Only a `same` match is the same claim."""
        return self._checker.match(claim, speaker=speaker, date=date, language=language)

    def triage(self, claim: Claim, speaker: Speaker = None, date: Date = None, language: Language = None) -> Result:
        """Say whether a claim can be checked as worded, and what it lacks if not."""
        return self._checker.triage(claim, speaker=speaker, date=date, language=language)

    def decompose(
        self,
        claim: Claim,
        speaker: Speaker = None,
        date: Date = None,
        language: Language = None,
        count: Annotated[int | None, Field(description="How many questions.")] = None,
    ) -> Result:
        """Break a claim into the yes/no questions that would settle it. Research these."""
        return self._reading([], []).decompose(claim, speaker=speaker, date=date, language=language, count=count)

    def check(
        self,
        claim: Claim,
        evidence: Annotated[Sequence[Passage], Field(description="Paragraphs, word for word.", max_length=1000)] = (),
        sources: Annotated[Sequence[str], Field(description=_PLACE, max_length=_MOST_SOURCES)] = (),
        speaker: Speaker = None,
        date: Date = None,
        language: Language = None,
    ) -> Result:
        """Check a claim against the archive and the evidence given. A null label means that they do not settle it."""
        warnings: list[str] = []
        documents = [each for source in sources for each in self._reach.read(source, warnings)]
        checker = self._reading(documents, warnings)
        return checker.check(claim, evidence=list(evidence), speaker=speaker, date=date, language=language)

    def compute(
        self,
        claim: Claim,
        source: Source = None,
        csv: Annotated[str | None, Field(description="Or the table itself.", max_length=_LONGEST_TEXT)] = None,
        title: Annotated[str | None, Field(description="What the table counts, if it does not say.")] = None,
        date: Date = None,
        language: Language = None,
    ) -> Result:
        """Compute a claim about figures from a table. Each question's `working` has the cells and the sums."""
        warnings: list[str] = []
        tables = [each for each in self._one(source, csv, "text/csv", warnings) if isinstance(each, Table)]
        if not tables:
            raise InputError("There is no table of figures in that. Give one with a header row, or use check.")
        checker = self._reading(with_titles(tables, [title] if title else []), warnings, "archive")
        return checker.check(claim, date=date, language=language)

    def verify_quotation(
        self,
        quotation: Annotated[Passage, Field(description="Mark words that are left out with an ellipsis.")],
        source: Source = None,
        text: Annotated[str | None, Field(description="Or the source's text.", max_length=_LONGEST_TEXT)] = None,
    ) -> Quotation:
        """Say whether a quotation is really in a source. Read `before` and `after`: they may change its meaning."""
        if not any(map(str.isalnum, quotation)):
            raise InputError("The quotation is empty. Give its words.")
        warnings: list[str] = []
        read = self._one(source, text, "text/plain", warnings)
        prose = [each for each in read if not isinstance(each, Table)]
        if len(prose) < len(read):
            warnings.append("Its tables of figures were not searched. Use compute for those.")
        whole = "\n\n".join(each.text for each in prose)
        if not (found := locate(quotation, whole)):
            return Quotation(found=False, match="absent", source=source or GIVEN, warnings=warnings)
        likeness, span = found
        return Quotation(
            found=likeness != "similar",
            match=likeness,
            source=source or GIVEN,
            text=whole[span.start : span.end],
            before=whole[max(span.start - _AROUND, 0) : span.start],
            after=whole[span.end : span.end + _AROUND],
            warnings=warnings,
            **_holding(prose, span.start).model_dump(include={"paragraph", "page", "date"}),
        )

    def list_files(self, containing: Annotated[str, Field(description="Part of a path.")] = "") -> list[str]:
        """List the documents and tables that the user lets Dubito read, 500 at most."""
        return [path for path in map(str, self._reach.files()) if containing.lower() in path.lower()][:_MOST_FILES]

    def _one(self, source: str | None, text: str | None, kind: str, warnings: list[str]) -> list[Paragraph]:
        if bool(source) == bool(text):
            raise InputError("Give either a source or its text.")
        return self._reach.read(source, warnings) if source else read_served(str(text).encode(), kind, GIVEN)

    def _reading(self, documents: Sequence[Paragraph], warnings: list[str], *closed: Collection) -> Checker:
        """The checker for one call."""
        checker = copy(self._checker)
        checker.documents, checker.skipped, checker.closed = list(documents), warnings, ("library", *closed)
        return checker


def _holding(paragraphs: Sequence[Paragraph], at: int) -> Paragraph:
    """The one that has a character of the paragraphs' text, joined by blank lines."""
    for paragraph in paragraphs:
        if (at := at - len(paragraph.text) - 2) < 0:
            break
    return paragraph
