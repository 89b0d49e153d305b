"""What a browser's form brings. An upload's name is shown, and never used as a path."""

import re
import secrets
import shutil
import tempfile
import weakref
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any, Generic, Self, TypeVar

from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import FormData, UploadFile

from dubito.errors import InputError
from dubito.ingest.documents.evidence import read_document, read_url
from dubito.ingest.documents.prose import split_paragraphs
from dubito.records import Paragraph
from dubito.records.base import in_words
from dubito.records.tables import Table
from dubito.tables.files.titles import with_titles

T = TypeVar("T")
_MOST_KEPT = 10
_WRITTEN = (
    *("text", "rating", "note", "claim", "title", "url", "speaker", "publisher", "paragraphs", "address"),
    *("speech", "venue", "byline", "correction"),
)


class Saved:
    """Uploads on disk, since the readers take paths and some go by the suffix. They go when this object does.

    `names` has the name that each one's sender knows. An error raised in a `with` block is given these names.
    """

    def __init__(self, files: Sequence[UploadFile]) -> None:
        folder, self.names = tempfile.mkdtemp(prefix="dubito-"), dict[Path, str]()
        self._delete = weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        for place, file in enumerate(files):
            name = PureWindowsPath(file.filename or "").name[-200:]
            suffix = re.search(r"\.[A-Za-z0-9]{1,8}\Z", name)
            # The name of a code list says which codes it is for.
            listed = re.search(r"CL_[A-Za-z0-9_]{1,60}(?=\.csv\Z)|[a-z0-9_]{1,60}(?=\.dic\Z)", name)
            stem = f"upload-{place:03}" + (f"-CL_{listed[0].removeprefix('CL_')}" if listed else "")
            path = Path(folder, f"{stem}{suffix[0].lower() if suffix else ''}")
            with path.open("wb") as copy:
                shutil.copyfileobj(file.file, copy)
            self.names[path] = name

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._delete()
        if isinstance(error, InputError):
            raise type(error)(self.renamed(str(error))) from None

    def renamed(self, text: str) -> str:
        """A reader's message about one of the files, fit to show."""
        for path, name in self.names.items():
            text = text.replace(str(path), name).replace(path.name, name)
        return text


class Kept(Generic[T]):
    """The last few uploads that wait from one page to the next, each for whoever sent it."""

    def __init__(self) -> None:
        self._held = dict[tuple[str, str], T]()

    def keep(self, upload: T, owner: str) -> str:
        """A token for it."""
        self._held[token := secrets.token_urlsafe(16), owner] = upload
        for old in list(self._held)[:-_MOST_KEPT]:
            self.drop(*old)
        return token

    def get(self, token: str, owner: str) -> T:
        """What the token stands for."""
        if (upload := self._held.get((token, owner))) is None:
            raise InputError("Those files are no longer here. Choose them again.")
        return upload

    def drop(self, token: str, owner: str) -> None:
        """Let its files go."""
        self._held.pop((token, owner), None)


@dataclass(frozen=True)
class Form:
    """The fields that were filled in, and the files that were chosen. `pictures` are to be read as a claim."""

    fields: dict[str, str] = field(default_factory=dict)
    files: Sequence[UploadFile] = ()
    pictures: Sequence[UploadFile] = ()

    @classmethod
    def of(cls, sent: FormData) -> Self:
        """Without what was left empty."""
        texts = {name: value for name, value in sent.items() if isinstance(value, str) and value.strip()}
        files, pictures = (
            [file for file in sent.getlist(name) if isinstance(file, UploadFile) and file.filename]
            for name in ("files", "picture")
        )
        return cls({name: value.replace("\r\n", "\n") for name, value in texts.items()}, files, pictures)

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

    @property
    def pasted(self) -> list[str]:
        """Evidence typed into the form."""
        return split_paragraphs(self.fields.get("paragraphs", ""))

    def documents(self) -> tuple[list[list[Paragraph]], list[str]]:
        """The evidence in the files and at the address, and what to say of it. It is an error if none can be read."""
        documents, faults, cautions = list[list[Paragraph]](), list[str](), list[str]()

        def read(source: Path | str) -> list[Paragraph]:
            if isinstance(source, str):
                return read_url(source)
            return [_renamed(paragraph, saved.names[source]) for paragraph in read_document(source, cautions.append)]

        with Saved(self.files) as saved:
            sources: list[Path | str] = [*saved.names, self.fields.get("address", "")]
            for source in filter(None, sources):
                try:
                    documents.append(read(source))
                except InputError as error:
                    faults.append(str(error))
            if faults and not (documents or self.pasted):
                raise InputError(" ".join(faults))
        titled = iter(with_titles([each for own in documents for each in own], [self.fields.get("table_title", "")]))
        return [[next(titled) for _ in own] for own in documents], list(map(saved.renamed, [*faults, *cautions]))


def _renamed(paragraph: Paragraph, name: str) -> Paragraph:
    """A table with no title goes by its file's name."""
    renamed = paragraph.model_copy(update={"source": name})
    return renamed.titled(None) if isinstance(renamed, Table) else renamed
