"""Evidence: files, folders and URLs, as paragraphs and tables. No reader fetches what a document links to."""

from collections.abc import Callable, Sequence
from pathlib import Path
from textwrap import shorten

from dubito.errors import InputError
from dubito.ingest.documents import markdown, pictures
from dubito.ingest.documents.articles import read_article
from dubito.ingest.documents.pages import PAGE_SUFFIXES, is_page
from dubito.ingest.documents.pdf.reader import read_pdf
from dubito.ingest.documents.prose import Document, read_prose
from dubito.ingest.documents.word.reader import read_word
from dubito.ingest.fetch import Fetcher, FetchError, is_url
from dubito.ingest.files import OLE, PDF, ZIP, decode, name_of, read_bytes, walk
from dubito.ingest.speech import subtitles
from dubito.ingest.speech.exports import read_export
from dubito.ingest.speech.recordings import is_recording
from dubito.limits import MAX_SCANNED_PAGES, MB
from dubito.records import Paragraph
from dubito.tables.files.titles import with_titles

_PROSE = (".txt", ".text", *markdown.SUFFIXES)
_TABLES = (".csv", ".tsv", ".tab", ".json", ".jsonstat", ".dic", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (".pdf", ".docx", *PAGE_SUFFIXES, *_PROSE, *_TABLES, *pictures.SUFFIXES, *subtitles.SUFFIXES)
VERSION = 6
"""Goes up when a reader would get other text out of the same file, so that the library reads its files again."""

_REMEDY = "Give PDF, Word (.docx), HTML, Markdown, text, subtitles, a picture, CSV, a workbook or JSON-stat."
_SERVED = {"html": ".html", "csv": ".csv", "tab-separated": ".tsv", "json": ".json", "spreadsheet": ".xlsx"}
_SERVED |= {"markdown": ".md"}


def _tables(data: bytes, name: str, path: Path | None) -> Document:
    from dubito.ingest.documents.sheets import is_code_list, read_sheets

    if path and is_code_list(path, data):
        return Document([], code_list=True)
    return read_sheets(data, name, path)


def _parse(data: bytes, name: str, suffix: str, path: Path | None = None, *, wary: bool = True) -> Document:
    """A page that its user chose is read `wary` of its missing style sheets, since they can save it again."""
    if data.lstrip()[:8].startswith(PDF) or (suffix == ".pdf" and not is_page(data)):
        return read_pdf(data, name)
    if pictures.SIGNATURE.match(data) or (suffix in pictures.SUFFIXES and not is_page(data)):
        return pictures.read_picture(data, name)
    if exported := read_export(data, name):
        return exported
    if suffix in _TABLES and not is_page(data):
        return _tables(data, name, path)
    if data.startswith(ZIP) or (suffix == ".docx" and not data.startswith(OLE)):
        return read_word(data, name)
    if data.startswith((OLE, b"{\\rtf")):
        raise InputError(f"{name} is in an older Office format or needs a password. {_REMEDY}")
    if suffix in PAGE_SUFFIXES or (suffix not in _PROSE and is_page(data)):
        return read_article(data, name, path and path.parent, wary=wary)
    return _from_text(decode(data, name), name, suffix)


def _from_text(text: str, name: str, suffix: str) -> Document:
    if suffix in markdown.SUFFIXES:
        return markdown.read_markdown(text, name)
    timed = suffix in subtitles.SUFFIXES or subtitles.is_subtitles(text)
    return subtitles.read_subtitles(text, name) if timed and text.strip() else read_prose(text)


def _from_file(path: str | Path) -> Document:
    if is_recording(path):
        raise InputError(f"{path} is a recording. Save what `dubito text` prints for it, and give that file.")
    return _parse(read_bytes(path), name_of(path), Path(path).suffix.lower(), Path(path))


def _from_web(url: str, fetcher: Fetcher) -> Document:
    try:
        data, kind = fetcher.get(url)
    except FetchError as error:
        raise InputError(
            f"Cannot fetch {url}: {error}. Check the address, or save the page and give the file."
        ) from None
    return _served(data, kind, url)


def _served(data: bytes, kind: str, url: str, *, wary: bool = True) -> Document:
    return _parse(data, url, next((suffix for word, suffix in _SERVED.items() if word in kind), ""), wary=wary)


def read_served(data: bytes, kind: str, url: str) -> list[Paragraph]:
    """The paragraphs of a reply that has the content type `kind`."""
    return _paragraphs(_served(data, kind, url, wary=False), url)


def _no_text(name: str) -> str:
    return f"{name} has no text. {_REMEDY}"


def cautions(document: Document, name: str) -> list[str]:
    """What its user should know of how a document was read."""
    if document.heard:
        return [f"The words of {name} were recognised by machine. Check names and figures against the recording."]
    found = []
    if document.recognised:
        found.append(f"{name} was read by text recognition. Check its figures against the picture.")
    if document.covered:
        found.append(f"{name} has a shape or picture over text, so those paragraphs are left out. Save it as a PDF.")
    if document.unsure:
        quoted = _some([f"“{shorten(text, 60, placeholder=' …')}”" for text in document.unsure])
        found.append(f"{name} lacks a style sheet that may hide {quoted}, so that is left out. Save the page complete.")
    if document.unread:
        many = len(document.unread) > MAX_SCANNED_PAGES
        remedy = f"Split it into files of {MAX_SCANNED_PAGES} such pages at most." if many else "Look at them yourself."
        found.append(f"{name} has scanned pages that could not be read ({_some(document.unread)}). {remedy}")
    return found


def _paragraphs(document: Document, source: str) -> list[Paragraph]:
    """Tables are numbered after the text."""
    if document.empty:
        raise InputError(_no_text(source))
    tables = [
        table.model_copy(update={"source": source, "paragraph": i, "date": document.date}).titled(None)
        for i, table in enumerate(document.tables, len(document.texts))
    ]
    texts = [
        Paragraph(
            source=source,
            paragraph=i,
            text=text,
            page=document.pages[i] if document.pages else None,
            date=document.date,
            recognised=i in document.recognised,
        )
        for i, text in enumerate(document.texts)
    ]
    return [*texts, *tables]


def find_files(path: str | Path) -> list[Path]:
    """The file itself, or the documents under a folder."""
    return list(filter(_is_evidence, walk(Path(path)))) if Path(path).is_dir() else [Path(path)]


def _is_evidence(path: Path) -> bool:
    """Of JSON only JSON-stat is. A file that cannot be opened is kept, for its reader to say why."""
    if path.suffix.lower() != ".json":
        return path.suffix.lower() in SUFFIXES
    try:
        with path.open("rb") as file:
            head = file.read(MB)
    except OSError:
        return True
    return b'"dimension"' in head or b'"dataset"' in head


def open_document(location: str | Path) -> Document:
    """A file, a URL or standard input. One with no text is an error."""
    document = _from_web(str(location), Fetcher()) if is_url(location) else _from_file(location)
    if document.empty:
        raise InputError(_no_text(name_of(location)))
    return document


def read_document(path: str | Path, warn: Callable[[str], object] = len) -> list[Paragraph]:
    """The paragraphs and tables of a file. One with neither is an error."""
    document = _from_file(path)
    for caution in cautions(document, str(path)):
        warn(caution)
    return _paragraphs(document, str(path))


def read_url(url: str) -> list[Paragraph]:
    """The paragraphs of a page or document on the public web, for an address that a stranger may have given."""
    return _paragraphs(_from_web(url, Fetcher(public_only=True)), url)


def read_evidence(locations: Sequence[str | Path], titles: Sequence[str] = ()) -> tuple[list[Paragraph], list[str]]:
    """All paragraphs, and warnings for what had no text or was skipped in a folder.

    A location that was named and cannot be read is an error.
    """
    documents: dict[str, Document] = {}
    warnings: list[str] = []
    for location in locations:
        if is_url(location):
            documents[str(location)] = _from_web(str(location), Fetcher())
        elif Path(location).is_dir():
            warnings += _read_folder(Path(location), documents)
        else:
            documents[str(location)] = _from_file(location)
    for name, document in documents.items():
        warnings += [_no_text(name)] if document.empty else cautions(document, name)
    read = (_paragraphs(document, name) for name, document in documents.items() if not document.empty)
    return with_titles([paragraph for paragraphs in read for paragraph in paragraphs], titles), warnings


def _read_folder(folder: Path, documents: dict[str, Document]) -> list[str]:
    paths, warnings = walk(folder), []
    for path in paths:
        try:
            if _is_evidence(path):
                documents[str(path)] = _from_file(path)
        except InputError as error:
            warnings.append(f"Skipped: {error}")
    if others := [path.name for path in paths if not _is_evidence(path)]:
        warnings.append(f"Skipped in {folder}: {_some(others)}. {_REMEDY}")
    return warnings if paths else [f"{folder} is empty. {_REMEDY}"]


def _some(items: Sequence[object]) -> str:
    return ", ".join(map(str, items[:5])) + (f" and {len(items) - 5} more" if len(items) > 5 else "")
