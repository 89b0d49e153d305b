"""What a browser's form brings. An upload's name is shown, and never used as a path."""

import re
import shutil
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import UploadFile

from dubito.errors import InputError
from dubito.ingest.documents.evidence import read_document, read_url
from dubito.ingest.documents.prose import split_paragraphs
from dubito.records import Paragraph
from dubito.records.base import in_words
from dubito.records.tables import Table
from dubito.tables.files.titles import with_titles
from dubito.web.limits import MAX_FILES, MAX_LIST

T = TypeVar("T")
_WRITTEN = (
    *("text", "rating", "note", "claim", "title", "url", "speaker", "publisher", "paragraphs", "address"),
    *("speech", "venue", "byline", "correction"),
)


@dataclass(frozen=True)
class Saved:
    """Uploads on disk under names of our own, each with the name that its owner knows."""

    names: dict[Path, str]

    def renamed(self, text: str) -> str:
        """A reader's message about one of the files, fit to show."""
        for path, name in self.names.items():
            text = text.replace(str(path), name).replace(path.name, name)
        return text


@dataclass(frozen=True)
class Form:
    """The fields that were filled in, and the files that were chosen. `pictures` are to be read as a claim."""

    fields: dict[str, str]
    files: list[UploadFile]
    pictures: list[UploadFile] = field(default_factory=list)

    @property
    def typed(self) -> str:
        """What a person wrote, to show it again if it cannot be applied."""
        return "\n".join(value for name, value in self.fields.items() if name in _WRITTEN)

    def read(self, shape: TypeAdapter[T], **more: Any) -> T:
        """The fields as a record."""
        try:
            return shape.validate_python(self.fields | more)
        except ValidationError as error:
            raise InputError("; ".join(in_words(fault, fault["loc"][-1:]) for fault in error.errors())) from None

    @contextmanager
    def saved(self) -> Iterator[Saved]:
        """The readers take paths, and some go by the suffix."""
        with tempfile.TemporaryDirectory(prefix="dubito-") as folder:
            saved = Saved({})
            for place, file in enumerate(self.files):
                name = PureWindowsPath(file.filename or "").name[-200:]
                suffix = re.search(r"\.[A-Za-z0-9]{1,8}\Z", name)
                # The name of a code list says which codes it is for.
                listed = re.search(r"CL_[A-Za-z0-9_]{1,60}(?=\.csv\Z)|[a-z0-9_]{1,60}(?=\.dic\Z)", name)
                stem = f"upload-{place:03}" + (f"-CL_{listed[0].removeprefix('CL_')}" if listed else "")
                path = Path(folder, f"{stem}{suffix[0].lower() if suffix else ''}")
                with path.open("wb") as copy:
                    shutil.copyfileobj(file.file, copy)
                saved.names[path] = name
            try:
                yield saved
            except InputError as error:
                raise type(error)(saved.renamed(str(error))) from None

    @property
    def pasted(self) -> list[str]:
        """Evidence typed into the form."""
        return split_paragraphs(self.fields.get("paragraphs", ""))

    @property
    def has_documents(self) -> bool:
        """Whether `documents` has any reading to do."""
        return bool(self.files) or "address" in self.fields

    def documents(self) -> tuple[list[list[Paragraph]], list[str]]:
        """The evidence in the files and at the address, and what to say of it. It is an error if none can be read."""
        documents, faults, cautions = list[list[Paragraph]](), list[str](), list[str]()
        with self.saved() as saved:
            for path, name in saved.names.items():
                with _noting(faults):
                    documents.append([_renamed(paragraph, name) for paragraph in read_document(path, cautions.append)])
        if address := self.fields.get("address"):
            with _noting(faults):
                documents.append(read_url(address, public_only=True))
        if faults and not (documents or self.pasted):
            raise InputError(saved.renamed(" ".join(faults)))
        titled = iter(with_titles([each for own in documents for each in own], [self.fields.get("table_title", "")]))
        return [[next(titled) for _ in own] for own in documents], list(map(saved.renamed, [*faults, *cautions]))


@contextmanager
def _noting(faults: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        faults.append(str(error))


def _renamed(paragraph: Paragraph, name: str) -> Paragraph:
    """A table with no title goes by its file's name."""
    renamed = paragraph.model_copy(update={"source": name})
    return renamed.titled(None) if isinstance(renamed, Table) else renamed


@asynccontextmanager
async def posted(request: Request) -> AsyncIterator[Form]:
    """The request's form, whose files are closed afterwards."""
    async with request.form(max_files=MAX_FILES, max_fields=2 * MAX_LIST) as form:
        texts = {name: value for name, value in form.items() if isinstance(value, str) and value.strip()}
        fields = {name: value.replace("\r\n", "\n") for name, value in texts.items()}
        files, pictures = (
            [file for file in form.getlist(name) if isinstance(file, UploadFile) and file.filename]
            for name in ("files", "picture")
        )
        yield Form(fields, files, pictures)


async def _posted(request: Request) -> AsyncIterator[Form]:
    async with posted(request) as form:
        request.state.typed = form.typed  # For the error page, if the case or entry is gone.
        yield form


Posted = Annotated[Form, Depends(_posted)]
