"""A table of figures, and the working of an answer that was computed from one."""

import datetime as dt
import re
from typing import Literal, Self
from urllib.parse import unquote

from pydantic import ConfigDict, Field

from dubito.records.base import Record
from dubito.records.evidence import Paragraph

Operation = Literal["level", "change", "ratio", "share", "sum", "mean", "comparison", "rank", "record", "run"]

_LABELS_DESCRIBED, _LONGEST_TITLE = 40, 300


class Dimension(Record):
    """One way in which a table's figures differ, other than time. `codes` and `countries` run beside `labels`."""

    name: str
    labels: tuple[str, ...]
    codes: tuple[str, ...] = ()
    countries: tuple[str, ...] = Field(default=(), description="The gazetteer's key, or empty for what is no country.")
    groups: tuple[int, ...] = Field(default=(), description="The labels that the file says are made up of others.")
    indents: tuple[int, ...] = Field(default=(), description="The spaces that each label is set in by, if they differ.")
    absent: tuple[str, ...] = Field(default=(), description="Labels of its code list that have no figures here.")
    follows: bool = Field(default=False, description="Another dimension settles it, as a town does its county.")


class Table(Paragraph):
    """A table counts as one paragraph of its document. `text` describes it for search, and is never read as prose.

    `cells` is Parquet, one row a cell that is not blank: `d0`, `d1`… (places in each dimension's labels), period,
    value (its first number), text (the cell as shown, unless that is a bare number), flag, row and column.
    """

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    title: str = ""
    sheet: str | None = None
    notes: tuple[str, ...] = Field(default=(), description="Each is understood, or stops the answers it bears on.")
    elsewhere: tuple[str, ...] = Field(default=(), description="Sentences of its file that may be notes on it too.")
    remote: tuple[str, ...] = Field(default=(), description="Its file's other sentences, for the model to look over.")
    around: tuple[str, ...] = Field(default=(), description="Other words of its document, which may name its place.")
    forms: tuple[str, ...] = Field(default=(), description="Its cells' and flags' spellings, with 0 for the figure.")
    hidden: tuple[str, ...] = Field(default=(), description="The numbers and letters of hidden rows and columns.")
    dimensions: tuple[Dimension, ...]
    retrieved: dt.date | None = None
    cells: bytes

    @property
    def name(self) -> str:
        """The title or, with none, the words of the file's name."""
        stem = re.sub(r"\.\w{1,5}( \(\d+\))?$", "", unquote(re.split(r"[/\\]", self.source)[-1]))
        return self.title or " ".join(re.split(r"[-_\s]+", stem))

    def titled(self, title: str | None) -> Self:
        """The table with its description. `title` is its user's, and puts the table's own among `around`."""
        given = " ".join((title or "").split())[:_LONGEST_TITLE]
        around = (self.title, *self.around) if given and self.title else self.around
        table = self.model_copy(update={"title": given or self.title, "around": around})
        listings = (
            f"{each.name}: {', '.join(filter(None, each.labels[:_LABELS_DESCRIBED]))}".lstrip("-: ")[:1000]
            for each in sorted(self.dimensions, key=lambda dimension: len(dimension.labels))
        )
        return table.model_copy(update={"text": ". ".join([table.name, *listings])})


class Cell(Record):
    """A figure and where it stands."""

    source: str
    sheet: str | None = None
    row: int = Field(description="From 1. In JSON, the place among the values.")
    column: str | None = Field(default=None, description="In letters, as a spreadsheet has it.")
    series: str
    period: str
    value: float
    flag: str | None = None
    shown: str | None = Field(default=None, description="As the table has it, if it is only a bound, such as <5.")

    @property
    def citation(self) -> str | None:
        """Its source, as a quote's is named."""
        return Paragraph(source=self.source, paragraph=0, text="").citation


class Mark(Record):
    """A point of the chart. It is `claimed` if the statement is about it."""

    label: str
    value: float
    claimed: bool = False


class Check(Record):
    """A context check. It is shown as an implied question, and has a `weight` unless it only informs."""

    text: str
    answer: Literal["yes", "no"]
    note: str
    weight: float
    cells: list[Cell] = []
    sums: list[str] = []

    @property
    def reverses(self) -> bool:
        """Whether it turns the claim's impression round."""
        return bool(self.weight) and (self.answer == "yes") != (self.weight > 0)


class Correction(Record):
    """How a person says that a table is to be read. A part left null stays the machine's."""

    unit: str | None = Field(default=None, max_length=60, description="Such as %, £, tonnes or people.")
    scale: float | None = Field(default=None, ge=1e-6, le=1e15, description="1000 for a table in thousands.")
    totals: list[str] | None = Field(default=None, max_length=200, description="The rows that add others up.")
    notes_read: bool = Field(default=False, description="The notes and marks change nothing for this question.")


class Choice(Record):
    """What a person wants a question computed from. A part left null stays the machine's."""

    series: str | None = Field(default=None, max_length=2_000, description="One of the working's `choices`.")
    start: str | None = Field(default=None, max_length=20, description="A period, such as 2019, 2019-Q3 or 2019-07.")
    end: str | None = Field(default=None, max_length=20)


class Pick(Choice):
    """A person's choice for one question, with their corrections of how its tables are read."""

    corrections: dict[str, Correction] = Field(default={}, description="By the source of each table.")


class Excerpt(Record):
    """The part of a table around the cells used, as it was read. The first row and column are its headings."""

    title: str
    rows: list[list[str]]
    used: list[tuple[int, int]] = Field(description="Places in `rows`, from 0.")
    notes: list[str] = []
    whole: bool = True


class Working(Record):
    """How an answer follows from a table. With no `operation`, nothing was computed."""

    operation: Operation | None = None
    series: str | None = None
    source: str | None = None
    unit: str | None = None
    scale: float | None = Field(default=None, description="What a cell is multiplied by, such as 1000.")
    reading: str | None = Field(default=None, description="What is counted, its unit and period, and what is left out.")
    rows: dict[str, bool] = Field(default={}, description="The rows ranked or added, and whether each is a total.")
    excerpt: Excerpt | None = None
    start: str | None = None
    end: str | None = None
    cells: list[Cell] = []
    sums: list[str] = Field(default=[], description="The arithmetic, written out.")
    chart: list[Mark] = Field(default=[], description="The series by period, or the things compared.")
    over_time: bool = True
    checks: list[Check] = []
    choices: list[str] = Field(default=[], description="Series that a person may pick instead.")
    pick: Pick | None = Field(default=None, description="What a person had picked.")
    retrieved: dt.date | None = Field(default=None, description="When an outside source gave the table.")
