"""Word files, as they read with tracked changes accepted."""

from io import BytesIO
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

from dubito.errors import InputError
from dubito.ingest.files import check_unpacked
from dubito.ingest.prose import Document

_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Moved text and the older twin of a text box would each come twice.
_SHOWN = "not(ancestor::w:moveFrom or ancestor::w:del or ancestor::*[local-name()='Fallback'])"


def _text(paragraph: Any) -> str:
    parts = ((part.tag.rpartition("}")[2], part) for part in paragraph.xpath(f".//w:r[{_SHOWN}]/*"))
    return "".join(part.text or "" if tag == "t" else _MARKS.get(tag, "") for tag, part in parts).strip()


def _block(element: Any) -> str:
    if element.tag.endswith("}p"):
        return _text(element)
    return " | ".join(filter(None, (" ".join(map(_text, cell.xpath(".//w:p"))).strip() for cell in element.tc_lst)))


def read_word(data: bytes, name: str) -> Document:
    """The body's paragraphs. A table row is one, with its cells parted by bars."""
    import docx
    from lxml.etree import XMLSyntaxError

    file = BytesIO(data)
    check_unpacked(file, name)
    try:
        body = docx.Document(file).element.body
    except (KeyError, ValueError, BadZipFile, ZlibError, XMLSyntaxError) as error:
        raise InputError(f"{name} is not a Word file that can be opened. Save it as .docx, PDF or text.") from error
    blocks = body.xpath("(.//w:p | .//w:tr)[not(ancestor::w:p or ancestor::w:tr)]")
    return Document([text for text in map(_block, blocks) if text])
